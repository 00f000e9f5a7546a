package workbook.kit.threads;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Creates daemon threads named {@code prefix-1}, {@code prefix-2}, and so on, and can join them. Thread-safe. */
public final class NamedThreadFactory implements ThreadFactory {
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(10);

    private final String prefix;
    private final AtomicInteger threadCount = new AtomicInteger();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    public NamedThreadFactory(String prefix) {
        this.prefix = prefix;
    }

    /** Runs {@code task}, and passes any exception to {@link #reportUncaught} without terminating the thread. */
    public static void runAndReportUncaught(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            reportUncaught(e);
        }
    }

    /** Passes {@code failure} to the current thread's uncaught exception handler. */
    public static void reportUncaught(Throwable failure) {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }

    @Override
    public Thread newThread(Runnable body) {
        threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
        Thread thread = new Thread(body, prefix + "-" + threadCount.incrementAndGet());
        thread.setDaemon(true);
        threads.add(thread);
        return thread;
    }

    /** Interrupts all threads of this factory except the current thread. */
    public void interruptAll() {
        threads.stream().filter(thread -> thread != Thread.currentThread()).forEach(Thread::interrupt);
    }

    /** Joins all threads except the current thread. Times out after 10 s, so a blocked task cannot prevent shutdown. */
    public void joinAll() {
        long deadline = System.nanoTime() + JOIN_TIMEOUT.toNanos();
        try {
            for (Thread thread : threads) {
                if (thread != Thread.currentThread()) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
