package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.kit.Todo;
import workbook.testkit.Await;
import workbook.testkit.Exercise;
import workbook.testkit.Interleavings;
import workbook.testkit.Step;

/** An exercise with one test for each kind of failure. {@link ExerciseExtensionTest} runs them individually. */
@Exercise
@Tag("9.1")
class SampleExercise {
    private static volatile int[] counter;

    private final ExecutorService pool = Executors.newSingleThreadExecutor();

    @AfterEach
    void shutDownPool() {
        pool.shutdown();
    }

    @Nested
    @Step(number = 2, title = "Failing tests")
    class FailingStep {
        @Test
        void throwsOwnTodo() {
            throw new Todo("9.1", "count the words");
        }

        @Test
        void throwsOtherExerciseTodoInFuture() {
            var _ = CompletableFuture.runAsync(
                    () -> {
                        throw new Todo("8.2", "start the thread");
                    },
                    pool);
            new Semaphore(0).acquireUninterruptibly();
        }

        @Test
        void throwsOnBackgroundThread() {
            pool.execute(() -> Integer.parseInt("ten"));
            Await.waitUntil("the pool responds", () -> false);
        }

        @Test
        void failsAssertion() {
            assertThat(1 + 1).as("Rule 1: sums").isEqualTo(3);
        }

        @Test
        @SuppressWarnings("DirectInvocationOnMock") // The call simulates the code under test.
        void failsMockVerification() {
            ExecutorService workers = mock(ExecutorService.class);
            workers.shutdownNow();
            verify(workers).shutdown();
        }

        @Test
        void expectsNoException() {
            assertThatCode(() -> Integer.parseInt("ten")).doesNotThrowAnyException();
        }

        @Test
        void throwsAssertionErrorWithCause() {
            throw new AssertionError("Rule 4: digits only", new NumberFormatException("ten"));
        }

        @Test
        void abortsWithAssumption() {
            Assumptions.abort("assumption failed");
        }

        @Test
        void awaitsUnreleasedLatch() {
            Await.waitForLatch(new CountDownLatch(1), "the task starts");
        }

        @Test
        void deadlocksTwoThreads() {
            Object first = new Object();
            Object second = new Object();
            CountDownLatch outerLocksHeld = new CountDownLatch(2);
            new Thread(() -> acquireNestedLocks(first, second, outerLocksHeld), "tracker").start();
            acquireNestedLocks(second, first, outerLocksHeld);
        }

        @Test
        void leaksThread() {
            Executors.newSingleThreadExecutor(task -> new Thread(task, "leaked"))
                    .execute(() -> {});
        }

        @Test
        void acquiresLocksInOppositeOrders() {
            Interleavings.checkInvariant("Rule 3: one lock order", 100, () -> {
                counter = new int[1];
                CountDownLatch releasedLatch = new CountDownLatch(0);
                Interleavings.runInParallel(
                        () -> acquireNestedLocks(counter, pool, releasedLatch),
                        () -> acquireNestedLocks(pool, counter, releasedLatch));
            });
        }

        @Test
        void throwsOnModelCheckedThread() {
            Interleavings.checkInvariant("Rule 4: digits only", 10, () -> {
                Thread thread = new Thread(() -> counter = new int[Integer.parseInt("ten")]);
                thread.start();
                thread.join();
            });
        }

        @Test
        void losesAnUpdate() {
            Interleavings.checkInvariant("Rule 2: no update is lost", 100, () -> {
                counter = new int[1];
                Interleavings.runInParallel(() -> counter[0]++, () -> counter[0]++);
                Interleavings.assertTrue(counter[0] == 2, "an increment was lost");
            });
        }
    }

    @Nested
    @Step(number = 1, title = "Passing tests")
    class PassingStep {
        @Test
        void waitsForThePool() {
            CountDownLatch taskCompleted = new CountDownLatch(1);
            pool.execute(taskCompleted::countDown);
            Await.waitForLatch(taskCompleted, "the task runs");
        }

        @Test
        @Disabled("ExerciseExtensionTest expects this test to be skipped")
        void isSkipped() {
            throw new Todo("9.1", "nothing");
        }

        @Test
        void usesAMock() {
            Runnable task = mock(Runnable.class);
            pool.execute(task);
            pool.shutdown();
            Await.waitUntil("the pool ends", pool::isTerminated);
            verify(task).run();
        }

        @Test
        void keepsEveryUpdate() {
            Interleavings.checkInvariant("Rule 2: no update is lost", 100, () -> {
                counter = new int[1];
                Interleavings.runInParallel(SampleExercise::incrementCounter, SampleExercise::incrementCounter);
                Interleavings.assertTrue(counter[0] == 2, "an increment was lost");
            });
        }
    }

    private static synchronized void incrementCounter() {
        counter[0]++;
    }

    private static void acquireNestedLocks(Object outer, Object inner, CountDownLatch outerLocksHeld) {
        synchronized (outer) {
            outerLocksHeld.countDown();
            while (outerLocksHeld.getCount() > 0) {
                Thread.onSpinWait();
            }
            synchronized (inner) {
                outerLocksHeld.countDown();
            }
        }
    }
}
