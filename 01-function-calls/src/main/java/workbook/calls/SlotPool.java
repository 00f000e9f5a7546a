package workbook.calls;

import workbook.calls.spi.SlotLimiter;
import workbook.kit.Todo;

/**
 * Exercise 1.4, steps 1 and 2: a thread-safe count of free slots (rule 7). It is a counting semaphore, so implement it
 * without {@code java.util.concurrent.Semaphore}.
 */
public final class SlotPool implements SlotLimiter {
    private int freeSlots;

    public SlotPool(int slotCount) {
        this.freeSlots = slotCount;
    }

    /** Acquires a slot and returns true if one is free; otherwise returns false without blocking. */
    public boolean tryAcquire() {
        // TODO 1.4, step 1: Another thread may run between any two of your reads and writes. About 7 lines.
        throw new Todo("1.4", "acquire a slot if one is free");
    }

    @Override
    public void release() {
        // TODO 1.4, step 1: Step 2 will add one more line here. About 4 lines.
        throw new Todo("1.4", "release a slot");
    }

    /** Acquires a slot. Blocks interruptibly while none is free, with no sleep, busy-waiting or timed wait. */
    @Override
    public void acquire() throws InterruptedException {
        // TODO 1.4, step 2: See Object.wait and Object.notifyAll. About 5 lines.
        throw new Todo("1.4", "wait for a slot");
    }
}
