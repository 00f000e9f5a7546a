package workbook.testkit;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * Waits for a condition that another thread makes true. In an {@link Exercise}, the wait fails with a thread dump as
 * soon as all other threads are blocked, so the condition must not depend on elapsed time alone.
 */
public final class Await {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    private Await() {}

    /**
     * Blocks until {@code condition} is true. {@code description} completes the sentence "Timed out waiting until ...".
     */
    public static void waitUntil(String description, Callable<Boolean> condition) {
        ConditionFactory wait = Awaitility.await(description)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1));
        ConditionFactory withTimeout = RunningTest.getCurrent().isPresent() || Watchdog.DEBUGGING
                ? wait.forever()
                : wait.atMost(DEFAULT_TIMEOUT);
        RunningTest.runPollingLoop(
                description,
                () -> withTimeout.until(() -> {
                    if (Thread.interrupted()) {
                        throw new InterruptedException("The test has ended");
                    }
                    return condition.call();
                }));
    }

    public static void waitForLatch(CountDownLatch latch, String description) {
        waitUntil(description, () -> latch.getCount() == 0);
    }
}
