package workbook.dispatch.internal.queue;

/**
 * Blocks and wakes a queue's single consumer. It is an interface because the model checker lets a parked thread wake
 * spuriously, which hides a lost wake-up; tests use a semaphore instead.
 */
public interface WaitStrategy {
    /** Blocks until {@link #signal} is called, unless it was called since the last wait. May return spuriously. */
    void await() throws InterruptedException;

    /** Wakes the consumer. Thread-safe. */
    void signal();
}
