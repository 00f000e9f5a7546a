package workbook.kit.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;
import workbook.kit.time.Cancellable;
import workbook.kit.time.Scheduler;

class WorkerLocalQueuesTest {
    /** Lincheck treats an object as shared only if it is reachable from a static field. */
    private static volatile LocalQueueFixture sharedFixture;

    /** One local queue whose sweeps the test runs explicitly. Tasks moved to the shared queue run immediately. */
    private static final class LocalQueueFixture implements Scheduler {
        final Queue<Runnable> scheduledSweeps = new ConcurrentLinkedQueue<>();
        final AtomicInteger runCount = new AtomicInteger();
        final Runnable task = runCount::incrementAndGet;
        final WorkerLocalQueues.LocalQueue localQueue = new WorkerLocalQueues(this, Runnable::run).createQueue();

        @Override
        public Cancellable schedule(Duration delay, Runnable sweep) {
            scheduledSweeps.add(sweep);
            return () -> {};
        }

        void runNextSweep() {
            scheduledSweeps.remove().run();
        }

        void runNextLocalTask() {
            Runnable localTask = localQueue.pollTask();
            if (localTask != null) {
                localTask.run();
            }
        }
    }

    private final LocalQueueFixture fixture = new LocalQueueFixture();

    @Test
    void preservesFifoOrderWhenLocalQueueOverflows() {
        List<Integer> executed = new ArrayList<>();
        List<Integer> numbers = IntStream.range(0, 3_000).boxed().toList();
        numbers.forEach(number -> fixture.localQueue.addTask(() -> executed.add(number)));
        assertThat(executed).isNotEmpty().hasSizeLessThan(numbers.size());

        fixture.runNextLocalTask();
        fixture.localQueue.drainToSharedQueue();

        assertThat(executed).isEqualTo(numbers);
        assertThat(fixture.localQueue.pollTask()).isNull();
    }

    @Test
    void sweepDrainsStalledQueueAndIsNotRescheduled() {
        assertThat(fixture.scheduledSweeps).isEmpty();
        fixture.localQueue.addTask(fixture.task);
        fixture.localQueue.addTask(fixture.task);
        assertThat(fixture.runCount).hasValue(0);
        fixture.runNextSweep();

        assertThat(fixture.runCount).hasValue(2);
        assertThat(fixture.localQueue.pollTask()).isNull();
        assertThat(fixture.scheduledSweeps).isEmpty();
    }

    @Test
    void sweepSkipsQueueWhoseConsumerMakesProgress() {
        fixture.localQueue.addTask(fixture.task);
        for (int iteration = 0; iteration < 10; iteration++) {
            assertThat(fixture.localQueue.pollTask()).isSameAs(fixture.task);
            fixture.localQueue.addTask(fixture.task);
            assertThat(fixture.scheduledSweeps).hasSize(1);
            fixture.runNextSweep();
        }
    }

    @Test
    void runsEachTaskOnceWhenSweepRacesWithConsumer() {
        Lincheck.runConcurrentTest(200, () -> {
            sharedFixture = new LocalQueueFixture();
            sharedFixture.localQueue.addTask(sharedFixture.task);
            Thread sweepThread = new Thread(() -> sharedFixture.runNextSweep());
            sweepThread.start();
            sharedFixture.runNextLocalTask();
            sharedFixture.localQueue.addTask(sharedFixture.task);
            joinThread(sweepThread);
            while (!sharedFixture.scheduledSweeps.isEmpty()) {
                sharedFixture.runNextSweep();
            }
            if (sharedFixture.runCount.get() != 2) {
                throw new AssertionError("a task was lost or ran twice");
            }
        });
    }

    private static void joinThread(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
