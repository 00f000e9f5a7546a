package workbook.dispatch.internal.queue;

import java.util.concurrent.Semaphore;

/** A wait strategy without spurious wake-ups, so that Lincheck can detect a lost wake-up. */
final class SemaphoreWaitStrategy implements WaitStrategy {
    private final Semaphore signals = new Semaphore(0);

    @Override
    public void await() throws InterruptedException {
        signals.acquire();
    }

    @Override
    public void signal() {
        signals.release();
    }
}
