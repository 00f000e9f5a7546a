package workbook.kit.host;

import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Blocks a host's threads while the host is paused. Otherwise a check costs one volatile read. Thread-safe. */
final class PauseLatch {
    private volatile @Nullable CountDownLatch latch;

    synchronized void pause() {
        if (latch == null) {
            latch = new CountDownLatch(1);
        }
    }

    synchronized void resume() {
        CountDownLatch currentLatch = latch;
        latch = null;
        if (currentLatch != null) {
            currentLatch.countDown();
        }
    }

    boolean isPaused() {
        return latch != null;
    }

    /** Blocks while paused. Returns false if the thread is interrupted, which happens when the host closes. */
    boolean awaitResume() {
        CountDownLatch currentLatch = latch;
        if (currentLatch != null) {
            try {
                currentLatch.await();
            } catch (InterruptedException e) {
                return false;
            }
        }
        return true;
    }
}
