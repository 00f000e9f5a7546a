package workbook.sums;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.testkit.Exercise;
import workbook.testkit.Step;

@Exercise
@Tag("01")
@Tag("1.3")
class RepeaterTest {
    @Nested
    @Step(number = 1, title = "Apply twice")
    class Twice {
        @Test
        void quadruples() {
            assertThat(new Repeater().twice(Wiring.doubler(), 3)).isEqualTo(12);
        }
    }
}
