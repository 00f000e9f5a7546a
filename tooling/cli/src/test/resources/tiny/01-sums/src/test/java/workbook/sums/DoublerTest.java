package workbook.sums;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.testkit.Exercise;
import workbook.testkit.Seeds;
import workbook.testkit.Step;

@Exercise
@Tag("01")
@Tag("1.2")
class DoublerTest {
    @Nested
    @Step(number = 1, title = "Double")
    class Doubling {
        @Test
        void doubles() {
            assertThat(Wiring.doubler().applyAsInt((int) Seeds.getFirstSeed())).isEqualTo(2 * Seeds.getFirstSeed());
        }
    }
}
