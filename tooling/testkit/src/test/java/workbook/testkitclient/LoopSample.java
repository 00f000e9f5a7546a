package workbook.testkitclient;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.testkit.Exercise;
import workbook.testkit.Interleavings;

/** Model-checked loops and recursions that exceed Lincheck's default bounds, for {@link ExerciseExtensionTest}. */
@Exercise
@Tag("9.1")
class LoopSample {
    private static volatile int[] counters;

    @Nested
    class Passing {
        @Test
        void runsFiniteLoops() {
            Interleavings.checkInvariant("every iteration counts", 2, () -> {
                counters = new int[2];
                Interleavings.runInParallel(() -> countByLoop(0, 64), () -> countByLoop(1, 10_000));
                Interleavings.assertTrue(counters[0] == 64 && counters[1] == 10_000, "an iteration was lost");
            });
        }

        @Test
        void runsFiniteRecursions() {
            Interleavings.checkInvariant("every call counts", 10, () -> {
                counters = new int[2];
                Interleavings.runInParallel(() -> countByRecursion(0, 21), () -> countByRecursion(1, 400));
                Interleavings.assertTrue(counters[0] == 21 && counters[1] == 400, "a call was lost");
            });
        }
    }

    @Nested
    class Failing {
        @Test
        void spinsForever() {
            Interleavings.checkInvariant("both threads end", 10, () -> {
                counters = new int[2];
                Interleavings.runInParallel(() -> spinUntilSet(0), () -> counters[1]++);
            });
        }

        @Test
        void loopsForever() {
            Interleavings.checkInvariant("the loop ends", 10, () -> {
                counters = new int[2];
                while (counters[0] == 0) {
                    counters[1]++;
                }
            });
        }

        @Test
        void recursesForever() {
            Interleavings.checkInvariant("the recursion ends", 10, () -> {
                counters = new int[1];
                countByRecursion(0, -1);
            });
        }

        @Test
        void losesAnUpdateInALongLoop() {
            Interleavings.checkInvariant("no update is lost", 100, () -> {
                counters = new int[1];
                Interleavings.runInParallel(() -> countByLoop(0, 64), () -> counters[0]++);
                Interleavings.assertTrue(counters[0] == 65, "an increment was lost");
            });
        }
    }

    private static void countByLoop(int index, int iterationCount) {
        for (int i = 0; i < iterationCount; i++) {
            counters[index]++;
        }
    }

    private static void countByRecursion(int index, int depth) {
        if (depth != 0) {
            counters[index]++;
            countByRecursion(index, depth - 1);
        }
    }

    private static void spinUntilSet(int index) {
        while (counters[index] == 0) {
            Thread.onSpinWait();
        }
    }
}
