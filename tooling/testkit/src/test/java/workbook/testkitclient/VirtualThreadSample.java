package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.testkit.Await;
import workbook.testkit.Exercise;
import workbook.testkit.Interleavings;

/** Correct and faulty uses of virtual threads, which {@link ExerciseExtensionTest} runs. */
@Exercise
@Tag("9.1")
class VirtualThreadSample {
    private static volatile int[] counter;

    @Nested
    class Passing {
        @Test
        void joinsAThread() throws InterruptedException {
            AtomicBoolean virtual = new AtomicBoolean();
            Thread.startVirtualThread(() -> virtual.set(Thread.currentThread().isVirtual()))
                    .join();
            assertThat(virtual).isTrue();
        }

        @Test
        void waitsForATimedWaitThatOutlastsTheDeadlockTimeout() throws Exception {
            try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
                assertThat(executor.submit(() -> new Semaphore(0).tryAcquire(1500, TimeUnit.MILLISECONDS))
                                .get())
                        .isFalse();
            }
        }

        @Test
        void incrementsUnderALock() {
            Interleavings.checkInvariant("no update is lost", 50, () -> {
                counter = new int[1];
                Thread first = Thread.ofVirtual().name("first").start(VirtualThreadSample::increment);
                Thread second = Thread.startVirtualThread(VirtualThreadSample::increment);
                first.join();
                second.join();
                Interleavings.assertTrue(counter[0] == 2, "an increment was lost");
            });
        }

        @Test
        void incrementsOnAnExecutor() {
            Interleavings.checkInvariant("no update is lost", 20, () -> {
                counter = new int[1];
                try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
                    executor.execute(VirtualThreadSample::increment);
                    executor.execute(VirtualThreadSample::increment);
                }
                Interleavings.assertTrue(counter[0] == 2, "an increment was lost");
            });
        }

        @Test
        void createsVirtualThreadsAgainAfterAModelCheck() {
            assertThat(Thread.ofVirtual().unstarted(() -> {}).isVirtual()).isTrue();
        }
    }

    @Nested
    class Failing {
        @Test
        void leaksAThread() {
            Executors.newVirtualThreadPerTaskExecutor().execute(VirtualThreadSample::awaitInterrupt);
        }

        @Test
        @SuppressWarnings("StaticGuardedByInstance") // The write is never reached.
        void deadlocks() throws InterruptedException {
            Object lock = new Object();
            synchronized (lock) {
                Thread.ofVirtual()
                        .name("worker")
                        .start(() -> {
                            synchronized (lock) {
                                counter = new int[1];
                            }
                        })
                        .join();
            }
        }

        @Test
        @SuppressWarnings("AlwaysThrows") // The exception is the sample's purpose.
        void throwsAnException() {
            Thread.startVirtualThread(() -> Duration.parse("ten"));
            Await.waitUntil("the thread replies", () -> false);
        }

        @Test
        void losesAnUpdate() {
            Interleavings.checkInvariant("no update is lost", 100, () -> {
                counter = new int[1];
                Thread thread = Thread.startVirtualThread(() -> counter[0]++);
                counter[0]++;
                thread.join();
                Interleavings.assertTrue(counter[0] == 2, "an increment was lost");
            });
        }
    }

    private static synchronized void increment() {
        counter[0]++;
    }

    private static void awaitInterrupt() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
