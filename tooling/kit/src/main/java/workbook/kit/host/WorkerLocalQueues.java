package workbook.kit.host;

import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jctools.queues.atomic.SpmcAtomicArrayQueue;
import org.jspecify.annotations.Nullable;
import workbook.kit.time.Scheduler;

/**
 * Per-thread task queues, which let a worker run the tasks that it submits without waking another thread. The worker's
 * current task may run for long, or block on one of those tasks. A periodic sweep therefore moves tasks to the shared
 * queue if their local queue has not been polled since the previous sweep. Thread-safe.
 */
final class WorkerLocalQueues {
    /** The duration of hundreds of typical tasks, and a small multiple of a thread's wake-up latency. */
    private static final Duration SWEEP_INTERVAL = Duration.ofNanos(200_000);

    private static final int CAPACITY = 1024;

    private final List<LocalQueue> queues = new CopyOnWriteArrayList<>();
    private final AtomicBoolean sweepScheduled = new AtomicBoolean();
    private final Scheduler sweeper;
    private final Consumer<Runnable> sharedQueue;

    /** {@code sweeper} must run its tasks sequentially. {@code sharedQueue} makes a task available to all workers. */
    WorkerLocalQueues(Scheduler sweeper, Consumer<Runnable> sharedQueue) {
        this.sweeper = sweeper;
        this.sharedQueue = sharedQueue;
    }

    LocalQueue createQueue() {
        LocalQueue queue = new LocalQueue();
        queues.add(queue);
        return queue;
    }

    private void scheduleSweep() {
        if (!sweepScheduled.get() && sweepScheduled.compareAndSet(false, true)) {
            sweeper.schedule(SWEEP_INTERVAL, this::sweepQueues);
        }
    }

    private void sweepQueues() {
        // Clear the flag first, so that a task added during this sweep schedules the next one.
        sweepScheduled.set(false);
        queues.forEach(LocalQueue::drainIfStalled);
    }

    /** One thread's FIFO task queue: single producer, multiple consumers. */
    final class LocalQueue {
        private final SpmcAtomicArrayQueue<Runnable> tasks = new SpmcAtomicArrayQueue<>(CAPACITY);
        private long consumerIndexAtLastSweep;

        void addTask(Runnable task) {
            while (!tasks.offer(task)) {
                drainToSharedQueue();
            }
            // Publish the task before reading sweepScheduled. Otherwise the final sweep could miss it.
            VarHandle.fullFence();
            scheduleSweep();
        }

        @Nullable
        Runnable pollTask() {
            return tasks.poll();
        }

        /** Moves the currently queued tasks to the shared queue. */
        void drainToSharedQueue() {
            long end = tasks.currentProducerIndex();
            Runnable task;
            while (tasks.currentConsumerIndex() < end && (task = tasks.poll()) != null) {
                sharedQueue.accept(task);
            }
        }

        private void drainIfStalled() {
            if (tasks.currentConsumerIndex() == consumerIndexAtLastSweep) {
                drainToSharedQueue();
            } else {
                scheduleSweep();
            }
            consumerIndexAtLastSweep = tasks.currentConsumerIndex();
        }
    }
}
