package workbook.calls.demo;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import workbook.kit.threads.NamedThreadFactory;

/**
 * Makes two threads acquire two locks in opposite orders, and runs the JVM's deadlock detection. It uses
 * {@link ReentrantLock} because a wait for a monitor cannot be interrupted, so the threads could not be stopped
 * afterwards.
 */
public final class DeadlockDemo {
    private static final List<String> THREAD_NAMES = List.of("kill-job", "finish-task");

    private final CountDownLatch firstLocksAcquired = new CountDownLatch(2);
    private final NamedThreadFactory threads = new NamedThreadFactory("tracker");

    private DeadlockDemo() {}

    /** Returns a line for each thread that the JVM found deadlocked. */
    public static List<String> triggerDeadlock() throws InterruptedException {
        DeadlockDemo demo = new DeadlockDemo();
        Lock jobTracker = new ReentrantLock();
        Lock taskTracker = new ReentrantLock();
        try {
            demo.startThread(THREAD_NAMES.get(0), jobTracker, taskTracker);
            demo.startThread(THREAD_NAMES.get(1), taskTracker, jobTracker);
            List<String> found = findDeadlockedThreads();
            while (found.isEmpty()) {
                Thread.sleep(1);
                found = findDeadlockedThreads();
            }
            return found;
        } finally {
            demo.threads.interruptAll();
            demo.threads.joinAll();
        }
    }

    private void startThread(String name, Lock firstLock, Lock secondLock) {
        Thread thread = threads.newThread(() -> acquireBothLocks(firstLock, secondLock));
        thread.setName(name);
        thread.start();
    }

    private void acquireBothLocks(Lock firstLock, Lock secondLock) {
        firstLock.lock();
        try {
            // The latch forces an interleaving that is otherwise rare, which is why tests often miss such a bug.
            firstLocksAcquired.countDown();
            firstLocksAcquired.await();
            secondLock.lockInterruptibly();
            secondLock.unlock();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } finally {
            firstLock.unlock();
        }
    }

    private static List<String> findDeadlockedThreads() {
        ThreadMXBean jvm = ManagementFactory.getThreadMXBean();
        long[] ids = jvm.findDeadlockedThreads();
        return Arrays.stream(ids == null ? new ThreadInfo[0] : jvm.getThreadInfo(ids))
                .filter(thread -> THREAD_NAMES.contains(thread.getThreadName()))
                .map(thread -> thread.getThreadName() + " waits for a lock held by " + thread.getLockOwnerName())
                .sorted()
                .toList();
    }
}
