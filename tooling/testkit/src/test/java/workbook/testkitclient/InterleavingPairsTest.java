package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import workbook.testkit.Interleavings;
import workbook.testkit.ModelChecked;

class InterleavingPairsTest {
    @Test
    @ModelChecked
    void acceptsAtomicOperations() {
        assertThatCode(() -> checkPairs(tracker -> tracker.finish("a"))).doesNotThrowAnyException();
    }

    @Test
    @ModelChecked
    void reportsSplitCriticalSectionWithLinesOfBothThreads() {
        assertThatThrownBy(() -> checkPairs(tracker -> tracker.finishNonAtomically("a")))
                .hasMessageContainingAll(
                        "Rule 1",
                        "Thread 1 calls finish while Thread 2 calls finish",
                        "Expected: finished: 1",
                        "Actual: finished: 2",
                        "Thread 1  AttemptTracker:",
                        "Thread 2  AttemptTracker:")
                .hasMessageNotContaining("InterleavingPairs:");
    }

    private static void checkPairs(ThrowingConsumer<AttemptTracker> finish) throws Throwable {
        Interleavings.forEachPair(AttemptTracker::new)
                .addCommand("finish", finish)
                .addCall("kill", tracker -> tracker.kill("a"))
                .addQuery("getFinishedCount", AttemptTracker::getFinishedCount)
                .checkInvariant("Rule 1", 50, tracker -> "finished: " + tracker.getFinishedCount());
    }
}
