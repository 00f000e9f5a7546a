package workbook.dispatch;

import java.time.Duration;

/**
 * An event queue and one thread, the dispatcher thread, that passes the events to a handler one at a time, in FIFO
 * order. Thread-safe.
 */
public interface Dispatcher extends EventSink {
    /** Starts the thread. Call it once. Events that were posted earlier are handled first. */
    void start();

    /**
     * Requests termination, interrupts the thread, and returns without waiting. Events that are still queued, or are
     * posted later, are never handled. It is safe to call twice, before {@link #start}, or from a handler.
     */
    void stop();

    /** Waits up to {@code timeout} until the thread is not alive. Returns false if it still is. */
    boolean awaitTermination(Duration timeout) throws InterruptedException;
}
