package workbook.kit.host;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import workbook.kit.time.Cancellable;
import workbook.kit.time.Scheduler;

/** A {@link Scheduler} backed by one lazily started thread. Thread-safe. */
final class TimerThread implements Scheduler {
    private static final Duration PLACEHOLDER_DELAY = Duration.ofMillis(100);

    private final ScheduledThreadPoolExecutor timers;
    private volatile Future<?> placeholderTimer = CompletableFuture.completedFuture(null);

    TimerThread(ThreadFactory threadFactory) {
        timers = new ScheduledThreadPoolExecutor(1, threadFactory, new ThreadPoolExecutor.DiscardPolicy());
        timers.setRemoveOnCancelPolicy(true);
        timers.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    @Override
    public Cancellable schedule(Duration delay, Runnable task) {
        // The executor wakes its thread whenever a new timer becomes the earliest. A no-op placeholder at the head of
        // the queue avoids that for timeouts that are repeatedly set and cancelled, as in an ask.
        if (delay.compareTo(PLACEHOLDER_DELAY) > 0 && placeholderTimer.isDone()) {
            placeholderTimer = startTimer(PLACEHOLDER_DELAY, () -> {});
        }
        Future<?> timer = startTimer(delay, task);
        return () -> timer.cancel(false);
    }

    /** Discards pending and later timers. */
    void stop() {
        timers.shutdown();
    }

    private Future<?> startTimer(Duration delay, Runnable task) {
        return timers.schedule(task, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
    }
}
