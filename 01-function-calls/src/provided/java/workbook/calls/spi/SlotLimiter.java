package workbook.calls.spi;

/** Limits the number of attempts that run concurrently on a node. Thread-safe. */
public interface SlotLimiter {
    /** Acquires a slot, and blocks while none is free. */
    void acquire() throws InterruptedException;

    /** Releases a slot, which can have been acquired by another thread. */
    void release();
}
