package workbook.races;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.testkit.Exercise;
import workbook.testkit.Interleavings;
import workbook.testkit.Step;

@Exercise
@Tag("02")
@Tag("2.1")
class CounterTest {
    static volatile Counter counter;

    @Nested
    @Step(number = 1, title = "Lose nothing")
    class Racing {
        @Test
        void countsBothThreads() {
            Interleavings.checkInvariant("No update is lost.", 50, () -> {
                counter = new Counter();
                Interleavings.runInParallel(() -> counter.increment(), () -> counter.increment());
                Interleavings.assertTrue(counter.count() == 2, "one was lost");
            });
        }
    }
}
