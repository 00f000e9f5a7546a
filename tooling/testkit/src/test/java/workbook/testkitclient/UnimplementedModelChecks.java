package workbook.testkitclient;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.kit.Todo;
import workbook.testkit.Exercise;
import workbook.testkit.Interleavings;

/**
 * Model checks that each throw a {@code Todo}, then one that passes. {@link ExerciseExtensionTest} runs them in order.
 */
@Exercise
@Tag("9.1")
class UnimplementedModelChecks {
    private static volatile int[] counter;

    @Test
    void throwsTodoOnTwoThreads() {
        Interleavings.checkInvariant(
                "Rule 1", 20, () -> Interleavings.runInParallel(() -> throwTodo("first"), () -> throwTodo("first")));
    }

    @Test
    void throwsTodoOnTestThread() {
        Interleavings.checkInvariant("Rule 2", 20, () -> throwTodo("second"));
    }

    @Test
    void throwsTodoOnNewThread() {
        Interleavings.checkInvariant("Rule 3", 20, () -> {
            Thread thread = new Thread(() -> throwTodo("third"));
            thread.start();
            thread.join();
        });
    }

    @Test
    void catchesAndSuppressesTodo() {
        Interleavings.checkInvariant("Rule 4", 20, () -> {
            counter = new int[1];
            try {
                throwTodo("fourth");
            } catch (Todo suppressed) {
                counter[0]++;
            }
        });
    }

    @Test
    void passesAfterFailedModelChecks() {
        Interleavings.checkInvariant("Rule 5", 20, () -> {
            counter = new int[2];
            Interleavings.runInParallel(() -> counter[0]++, () -> counter[1]++);
            Interleavings.assertTrue(counter[0] == counter[1], "each thread counts once");
        });
    }

    private static void throwTodo(String task) {
        throw new Todo("9.1", task);
    }
}
