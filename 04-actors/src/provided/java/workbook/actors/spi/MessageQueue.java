package workbook.actors.spi;

import org.jspecify.annotations.Nullable;

/** The unbounded, non-blocking queue of a mailbox. */
public interface MessageQueue<T> {
    /** Appends {@code message}. Thread-safe. */
    void enqueue(T message);

    /** Removes and returns the next message, or null if there is none. Calls must not be concurrent. */
    @Nullable
    T poll();

    /** Returns whether {@link #poll} would return null. Thread-safe, so the result may already be stale. */
    boolean isEmpty();
}
