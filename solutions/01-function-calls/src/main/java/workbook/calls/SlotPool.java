package workbook.calls;

import workbook.calls.spi.SlotLimiter;

/**
 * Exercise 1.4, steps 1 and 2: a thread-safe count of free slots (rule 7). It is a counting semaphore, so implement it
 * without {@code java.util.concurrent.Semaphore}.
 */
public final class SlotPool implements SlotLimiter {
    // @part fields
    private int freeSlots;
    // @end

    public SlotPool(int slotCount) {
        this.freeSlots = slotCount;
    }

    /** Acquires a slot and returns true if one is free; otherwise returns false without blocking. */
    public boolean tryAcquire() {
        // @todo try-acquire 1 acquire a slot if one is free
        // @say Another thread may run between any two of your reads and writes.
        synchronized (this) {
            if (freeSlots == 0) {
                return false;
            }
            freeSlots--;
            return true;
        }
        // @end
    }

    @Override
    public void release() {
        // @todo release 1 release a slot
        // @say Step 2 will add one more line here.
        synchronized (this) {
            freeSlots++;
            notifyAll();
        }
        // @end
    }

    /** Acquires a slot. Blocks interruptibly while none is free, with no sleep, busy-waiting or timed wait. */
    @Override
    public void acquire() throws InterruptedException {
        // @todo take 2 wait for a slot
        // @say See Object.wait and Object.notifyAll.
        synchronized (this) {
            while (!tryAcquire()) {
                wait();
            }
        }
        // @end
    }
}
