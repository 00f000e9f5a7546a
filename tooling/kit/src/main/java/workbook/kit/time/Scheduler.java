package workbook.kit.time;

import java.time.Duration;

/** Runs short tasks after a delay. Thread-safe. */
@FunctionalInterface
public interface Scheduler {
    /** Runs {@code task} once, asynchronously, after at least {@code delay}. */
    Cancellable schedule(Duration delay, Runnable task);
}
