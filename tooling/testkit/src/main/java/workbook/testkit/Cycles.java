package workbook.testkit;

import org.junit.jupiter.api.function.ThrowingConsumer;

/** Repeats a life cycle on one object, to expose state that the previous cycle did not reset. */
public final class Cycles {
    private static final int DEFAULT_CYCLE_COUNT = 3;

    private Cycles() {}

    /** Runs {@code cycle} with the numbers 1, 2 and 3. {@code cycleName} is a noun, such as "restart". */
    public static void checkCycles(String cycleName, ThrowingConsumer<Integer> cycle) {
        checkCycles(cycleName, DEFAULT_CYCLE_COUNT, cycle);
    }

    public static void checkCycles(String cycleName, int cycleCount, ThrowingConsumer<Integer> cycle) {
        for (int index = 0; index < cycleCount; index++) {
            int number = index + 1;
            FailureContext.runCase(
                    () -> "In " + cycleName + " " + number + " of " + cycleCount
                            + (number == 1 ? ":" : " on the same object, after each earlier one passed:"),
                    () -> cycle.accept(number));
        }
    }
}
