package workbook.kit.host;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import workbook.kit.threads.NamedThreadFactory;
import workbook.kit.time.Scheduler;

/**
 * A thread pool for short tasks, such as mailbox runs. Thread-safe.
 *
 * <p>It has one shared FIFO queue, so a task that resubmits itself runs after all queued tasks. (A {@code ForkJoinPool}
 * worker prefers its local tasks and can starve external ones.) Waking a thread costs more than a typical task, so an
 * idle worker spins briefly, and no thread is woken while a worker spins.
 *
 * <p>Migrating to another core also costs more than a typical task, so tasks submitted by a running task go to the
 * worker's local queue (see {@link WorkerLocalQueues}). When the task returns, the worker runs the first local task if
 * the shared queue is empty, and moves the remaining local tasks to the shared queue.
 */
final class FifoThreadPool implements Executor {
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicInteger spinningCount = new AtomicInteger();
    private final AtomicInteger sleepingCount = new AtomicInteger();
    private final Semaphore wakeUpPermits = new Semaphore(0);

    @SuppressWarnings("ThreadLocalUsage") // Per instance: each pool has its own local queues.
    private final ThreadLocal<WorkerLocalQueues.@Nullable LocalQueue> currentQueue = new ThreadLocal<>();

    private final WorkerLocalQueues localQueues;
    private final WorkerLocalQueues.LocalQueue batchQueue;
    private final AtomicInteger unstartedCount;
    private final int size;
    private final int spinCount;
    private final ThreadFactory threadFactory;
    private final PauseLatch pauseLatch;
    private volatile boolean stopped;

    /** {@code spinCount} is the number of times an idle worker polls the shared queue before it blocks. */
    FifoThreadPool(int size, int spinCount, ThreadFactory threadFactory, Scheduler sweeper, PauseLatch pauseLatch) {
        this.localQueues = new WorkerLocalQueues(sweeper, this::enqueueShared);
        this.batchQueue = localQueues.createQueue();
        this.size = size;
        this.spinCount = spinCount;
        this.unstartedCount = new AtomicInteger(size);
        this.threadFactory = threadFactory;
        this.pauseLatch = pauseLatch;
    }

    @Override
    public void execute(Runnable task) {
        WorkerLocalQueues.LocalQueue queue = currentQueue.get();
        if (queue == null) {
            enqueueShared(task);
        } else {
            queue.addTask(task);
        }
    }

    /**
     * Runs {@code batch} on the calling thread and defers the tasks that it submits until it returns, so an actor that
     * receives many messages in one batch needs one wake-up. Only one thread, outside the pool, may call this method.
     */
    void runBatch(Runnable batch) {
        currentQueue.set(batchQueue);
        try {
            batch.run();
        } finally {
            currentQueue.set(null);
            batchQueue.drainToSharedQueue();
        }
    }

    /** Discards queued and later tasks. Each worker terminates after its current task. */
    synchronized void stop() {
        stopped = true;
        tasks.clear();
        wakeUpPermits.release(size);
    }

    private void enqueueShared(Runnable task) {
        if (stopped) {
            return;
        }
        tasks.add(task);
        wakeWorkerIfNeeded();
    }

    private void wakeWorkerIfNeeded() {
        if (spinningCount.get() > 0 || tasks.isEmpty()) {
            return;
        }
        if (decrementIfPositive(sleepingCount)) {
            wakeUpPermits.release();
        } else if (decrementIfPositive(unstartedCount)) {
            startThread();
        }
    }

    private static boolean decrementIfPositive(AtomicInteger count) {
        return count.get() > 0 && count.getAndUpdate(n -> Math.max(0, n - 1)) > 0;
    }

    private synchronized void startThread() {
        if (!stopped) {
            threadFactory.newThread(this::runWorker).start();
        }
    }

    private void runWorker() {
        WorkerLocalQueues.LocalQueue queue = localQueues.createQueue();
        currentQueue.set(queue);
        while (!stopped) {
            Runnable task = tasks.isEmpty() ? queue.pollTask() : null;
            queue.drainToSharedQueue();
            if (task == null) {
                task = takeSharedTask();
            }
            // Clear any interrupt left by the previous task. stop() sets stopped before the host interrupts.
            Thread.interrupted();
            if (task != null && pauseLatch.awaitResume() && !stopped) {
                NamedThreadFactory.runAndReportUncaught(task);
            }
        }
    }

    private @Nullable Runnable takeSharedTask() {
        Runnable task = tasks.poll();
        if (task == null) {
            return spinOrSleep();
        }
        // Tasks submitted during a spin woke no worker, so propagate the wake-up.
        wakeWorkerIfNeeded();
        return task;
    }

    private @Nullable Runnable spinOrSleep() {
        spinningCount.incrementAndGet();
        Runnable task = null;
        for (int spin = 0; spin < spinCount && task == null; spin++) {
            Thread.onSpinWait();
            task = tasks.poll();
        }
        if (task == null) {
            sleepingCount.incrementAndGet();
        }
        // A concurrent submitter may have skipped its wake-up, so recheck the queue after the decrement.
        spinningCount.decrementAndGet();
        wakeWorkerIfNeeded();
        if (task == null) {
            wakeUpPermits.acquireUninterruptibly();
        }
        return task;
    }
}
