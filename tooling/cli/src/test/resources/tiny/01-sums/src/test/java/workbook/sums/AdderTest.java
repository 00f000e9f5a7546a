package workbook.sums;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.testkit.Exercise;
import workbook.testkit.Step;

@Exercise
@Tag("01")
@Tag("1.1")
class AdderTest {
    @Nested
    @Step(number = 1, title = "Add two")
    class Two {
        @Test
        void addsTwoNumbers() {
            assertThat(new Adder().add(2, 3)).isEqualTo(5);
        }

        @Test
        void addsZero() {
            assertThat(new Adder().add(Adder.ZERO, 3)).isEqualTo(3);
        }
    }

    @Nested
    @Step(number = 2, title = "Add many")
    class Many {
        @Test
        void startsFromZero() {
            assertThat(new Adder().sum(List.of())).as("The sum of nothing").isZero();
        }

        @Test
        void addsAList() {
            assertThat(new Adder().sum(List.of(1, 2, 3))).isEqualTo(6);
        }
    }
}
