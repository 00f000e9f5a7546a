package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import workbook.testkit.SeededValues;

class SeededValuesTest {
    @Test
    void acceptsAnExactConversion() {
        checkConversion(timeout -> Duration.ofNanos(timeout.toNanos()));
    }

    @Test
    void catchesTruncationAndOverflow() {
        assertThatThrownBy(() -> checkConversion(timeout -> Duration.ofMillis(timeout.toMillis())))
                .hasMessageStartingWith("With timeout = 0.000000002 s (seed ");
        assertThatThrownBy(() -> checkConversion(timeout -> {
                    int truncatedNanos = (int) timeout.toNanos();
                    return Duration.ofNanos(truncatedNanos);
                }))
                .hasMessageStartingWith("With timeout = 2.147483648 s");
        assertThatThrownBy(() -> checkConversion(timeout -> Duration.ofNanos((long) (double) timeout.toNanos())))
                .hasMessageStartingWith("With timeout = ");
    }

    @Test
    void catchesACapacityThatIsRoundedToAPowerOfTwo() {
        assertThatThrownBy(() -> SeededValues.checkSizes(
                        "capacity",
                        1,
                        100,
                        capacity -> assertThat(Integer.highestOneBit(capacity)).isEqualTo(capacity)))
                .hasMessageStartingWith("With capacity = 3 ");
    }

    @Test
    void generatesReproducibleValuesWithinTheBounds() {
        assertThat(SeededValues.generateSizes(5, 200))
                .isEqualTo(SeededValues.generateSizes(5, 200))
                .startsWith(5)
                .contains(127, 128, 129)
                .endsWith(200)
                .isSorted();
    }

    private static void checkConversion(UnaryOperator<Duration> conversion) {
        SeededValues.checkDurations(
                "timeout", timeout -> assertThat(conversion.apply(timeout)).isEqualTo(timeout));
    }
}
