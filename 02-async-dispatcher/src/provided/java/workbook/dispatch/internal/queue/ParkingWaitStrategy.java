package workbook.dispatch.internal.queue;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Blocks the single consumer thread with {@link LockSupport#park}. */
final class ParkingWaitStrategy implements WaitStrategy {
    private final AtomicBoolean signalled = new AtomicBoolean();
    private volatile @Nullable Thread waiter;

    @Override
    public void await() throws InterruptedException {
        waiter = Thread.currentThread();
        while (!signalled.getAndSet(false)) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            LockSupport.park(this);
        }
    }

    @Override
    public void signal() {
        signalled.set(true);
        LockSupport.unpark(waiter);
    }
}
