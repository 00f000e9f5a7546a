package workbook.dispatch;

/** An unbounded FIFO queue for multiple producer threads and a single consumer thread. */
public interface EventQueue {
    /** Never blocks. */
    void add(Event<?> event);

    /**
     * Removes and returns the oldest event, and blocks while the queue is empty. Only a call that blocks checks for an
     * interrupt, and even that call returns normally if an event arrives before its thread resumes.
     */
    Event<?> take() throws InterruptedException;

    /** Returns the number of queued events. Thread-safe. */
    int size();
}
