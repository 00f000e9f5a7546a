package workbook.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.ExceptionAssertions.assertSameThrown;
import static workbook.testkit.ExceptionAssertions.assertThrows;
import static workbook.testkit.ExceptionAssertions.captureThrowable;
import static workbook.testkit.Interleavings.assertTrue;
import static workbook.testkit.Interleavings.runInParallel;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.platform.commons.support.ReflectionSupport;
import workbook.calls.api.JobId;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.SlotLimiter;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskRunner;
import workbook.kit.InvalidInputException;
import workbook.kit.threads.NamedThreadFactory;
import workbook.testkit.AsyncCall;
import workbook.testkit.Await;
import workbook.testkit.Cycles;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Interleavings;
import workbook.testkit.ModelChecked;
import workbook.testkit.SeededValues;
import workbook.testkit.Step;

@Exercise
@Tag("01")
@Tag("1.4")
class ThreadedTaskTrackerTest {
    /** Lincheck detects races only on objects that threads reach through a static volatile field like this one. */
    private static volatile SlotPool sharedPool = new SlotPool(0);

    private static volatile boolean waiterHoldsSlot;

    private final NamedThreadFactory callers = new NamedThreadFactory("caller");
    private final NamedThreadFactory taskThreads = new NamedThreadFactory("task");
    private final CompletableFuture<Boolean> releaseSignal = new CompletableFuture<>();

    @AfterEach
    void stopThreads() {
        releaseSignal.complete(true);
        callers.interruptAll();
        callers.joinAll();
        taskThreads.interruptAll();
        taskThreads.joinAll();
    }

    @Nested
    @Step(number = 1, title = "Count slots under a lock")
    class SlotCounting {
        @Test
        void grantsAtMostSlotCountSlots() {
            SlotPool pool = new SlotPool(2);

            assertThat(List.of(pool.tryAcquire(), pool.tryAcquire(), pool.tryAcquire()))
                    .as("Rule 7: a pool of two has no third slot")
                    .containsExactly(true, true, false);
        }

        @Test
        void grantsAReleasedSlotAgain() {
            SlotPool pool = new SlotPool(1);
            pool.tryAcquire();
            pool.tryAcquire();
            pool.release();

            assertThat(List.of(pool.tryAcquire(), pool.tryAcquire()))
                    .as("tryAcquire succeeded once and failed once, so release leaves exactly one slot free")
                    .containsExactly(true, false);
        }

        @Test
        void grantsExactlySlotCountSlotsInEveryCycle() {
            SeededValues.checkSizes("slotCount", 0, 1100, slotCount -> {
                SlotPool pool = new SlotPool(slotCount);
                new SlotPool(1).tryAcquire();
                Cycles.checkCycles("cycle", _ -> {
                    assertThat(IntStream.range(0, slotCount + 2)
                                    .filter(_ -> pool.tryAcquire())
                                    .count())
                            .as("Rule 7: the number of slots that tryAcquire grants while all are free")
                            .isEqualTo((long) slotCount);
                    IntStream.range(0, slotCount).forEach(_ -> pool.release());
                });
            });
        }

        @Test
        @ModelChecked
        void countsEveryPairOfConcurrentCalls() throws Throwable {
            Interleavings.forEachPair(() -> createPool(3, 1))
                    .addCall("tryAcquire", SlotPool::tryAcquire)
                    .addCommand("release", SlotPool::release)
                    .checkInvariant(
                            "Rule 7: with 1 of 3 slots free, each call must be atomic. A write to freeSlots without"
                                    + " the lock causes a lost update.",
                            30,
                            pool -> "free slots: " + acquireAll(pool));
        }
    }

    @Nested
    @Step(number = 2, title = "Wait for a slot")
    class BlockingAcquire {
        private final SlotPool pool = new SlotPool(2);

        @Test
        void acquiresAFreeSlotWithoutBlocking() throws Exception {
            pool.acquire();
            pool.acquire();

            assertThat(pool.tryAcquire()).as("Both slots are acquired").isFalse();
        }

        @Test
        void wakesOneWaiterPerReleasedSlot() throws Exception {
            AsyncCall<?> first = startBlockedWaiter();
            AsyncCall<?> second = startBlockedWaiter();

            // If the pool synchronizes on itself, neither waiter can run between these two calls.
            synchronized (pool) {
                pool.release();
                pool.release();
            }

            first.awaitResult("release wakes a thread that is blocked in acquire");
            second.awaitResult("release wakes a thread that is blocked in acquire");
            assertThat(pool.tryAcquire())
                    .as("Rule 7: the two waiters now hold the two slots")
                    .isFalse();
        }

        @Test
        void stopsWaitingWhenInterrupted() {
            AsyncCall<?> waiter = startBlockedWaiter();

            waiter.interrupt();

            assertThrows(
                    "An interrupt ends the wait for a slot",
                    InterruptedException.class,
                    () -> waiter.awaitResult("an interrupt ends the wait for a slot"));
            pool.release();
            assertThat(acquireAll(pool))
                    .as("Rule 7: an interrupted acquire changes no count, so one release leaves one slot free")
                    .isOne();
        }

        @Test
        void usesNeitherSleepNorSemaphore() {
            DesignRules.of(SlotPool.class)
                    .forbidSleep()
                    .forbidCalls(
                            "Use Semaphore in production code. This exercise requires you to implement one.",
                            "java\\.util\\.concurrent\\.Semaphore\\..+");
        }

        @Test
        void rechecksTheConditionAfterWakeUp() {
            AsyncCall<?> waiter = startBlockedWaiter();
            boolean acquiredFirst;
            // If the pool synchronizes on itself, the waiter cannot run between these two calls.
            synchronized (pool) {
                pool.release();
                acquiredFirst = pool.tryAcquire();
            }

            assertThat(acquiredFirst && !waiter.awaitWaitingOrDone().isPending())
                    .as("Rule 7: another thread acquired the slot first, but the waiter acquired it too")
                    .isFalse();
        }

        @Test
        void grantsEachReleasedSlotToExactlyOneWaiter() {
            List<AsyncCall<?>> waiters = List.of(startBlockedWaiter(), startBlockedWaiter(), startBlockedWaiter());

            Cycles.checkCycles("release", number -> {
                pool.release();

                Await.waitUntil(
                        "release wakes a thread that is blocked in acquire",
                        () -> waiters.stream().filter(AsyncCall::isPending).count() <= 3 - number);
                assertThat(waiters.stream()
                                .filter(waiter -> !waiter.awaitWaitingOrDone().isPending())
                                .count())
                        .as("Rule 7: the number of waiters that have acquired a slot, after %d were released", number)
                        .isEqualTo((long) number);
            });
        }

        @Test
        void waitsWithNoTimeout() {
            SlotPool fullPool = createPool(1, 0);
            CompletableFuture<Thread> waiterThread = new CompletableFuture<>();
            AsyncCall.runAsync(callers, () -> {
                waiterThread.complete(Thread.currentThread());
                fullPool.acquire();
            });
            Thread thread = waiterThread.join();

            Await.waitUntil("acquire blocks", () -> {
                Thread.State state = thread.getState();
                assertThat(state)
                        .as("Rule 7: do not poll with a timed wait. Wait until release notifies")
                        .isNotEqualTo(Thread.State.TIMED_WAITING);
                return state == Thread.State.WAITING;
            });
        }

        @Test
        void wakesTheOtherWaitersAfterOneIsInterrupted() throws Exception {
            List<AsyncCall<?>> waiters = List.of(startBlockedWaiter(), startBlockedWaiter(), startBlockedWaiter());
            waiters.getFirst().interrupt();
            assertThrows(
                    "An interrupt ends the wait for a slot",
                    InterruptedException.class,
                    () -> waiters.getFirst().awaitResult("an interrupt ends the wait for a slot"));

            pool.release();
            pool.release();

            waiters.get(1).awaitResult("release wakes a waiter after another one was interrupted (rule 7)");
            waiters.get(2).awaitResult("release wakes a waiter after another one was interrupted (rule 7)");
            pool.release();
            assertThat(acquireAll(pool))
                    .as("Rule 7: no thread waits any more, so the released slot is free")
                    .isOne();
        }

        @Test
        @ModelChecked
        void grantsTheSlotToOneThreadAtATime() {
            Interleavings.checkInvariant(
                    "Rule 7: checking for a free slot, waiting for it and acquiring it must be atomic. A slot can be"
                            + " released just before a thread waits for it, or acquired just after the thread wakes.",
                    150,
                    () -> {
                        sharedPool = createPool(1, 0);
                        waiterHoldsSlot = false;
                        runInParallel(
                                () -> {
                                    sharedPool.acquire();
                                    waiterHoldsSlot = true;
                                },
                                () -> {
                                    sharedPool.release();
                                    if (sharedPool.tryAcquire()) {
                                        assertTrue(!waiterHoldsSlot, "Both threads hold the only slot.");
                                        sharedPool.release();
                                    }
                                });
                        assertTrue(acquireAll(sharedPool) == 0, "The waiting thread should now hold the only slot.");
                    });
        }

        @Test
        void synchronizesEveryAccessToSharedFields() {
            DataRaces.of(SlotPool.class)
                    .calledByAnyThread("tryAcquire", "acquire", "release")
                    .assertNone("Rule 7: the pool is thread-safe.");
        }

        @Test
        void wakesBothWaitersIfNeitherRunsBetweenTwoReleases() throws Exception {
            List<AsyncCall<?>> waiters = List.of(startBlockedWaiter(), startBlockedWaiter());
            List<Object> fieldValues = Stream.of(SlotPool.class.getDeclaredFields())
                    .filter(field -> !field.getType().isPrimitive())
                    .flatMap(field -> ReflectionSupport.tryToReadFieldValue(field, pool).toOptional().stream())
                    .toList();

            runWithLocksHeld(fieldValues, () -> {
                pool.release();
                pool.release();
            });

            for (AsyncCall<?> waiter : waiters) {
                waiter.awaitResult("each release wakes a waiter, even if a slot is already free (rule 7)");
            }
        }

        /** Runs {@code action} while holding each of {@code locks}, as a {@link ReentrantLock} or as a monitor. */
        private static void runWithLocksHeld(List<Object> locks, Runnable action) {
            if (locks.isEmpty()) {
                action.run();
                return;
            }
            List<Object> remainingLocks = locks.subList(1, locks.size());
            if (locks.getFirst() instanceof ReentrantLock lock && lock.tryLock()) {
                try {
                    runWithLocksHeld(remainingLocks, action);
                } finally {
                    lock.unlock();
                }
            } else {
                synchronized (locks.getFirst()) {
                    runWithLocksHeld(remainingLocks, action);
                }
            }
        }

        private AsyncCall<?> startBlockedWaiter() {
            pool.tryAcquire();
            pool.tryAcquire();
            AsyncCall<?> waiter = AsyncCall.runAsync(callers, pool::acquire);
            assertThat(waiter.awaitWaitingOrDone().isPending())
                    .as("Rule 7: acquire blocks while no slot is free")
                    .isTrue();
            return waiter;
        }
    }

    @Nested
    @Step(number = 3, title = "Start a thread in a slot")
    class ThreadStart {
        private final CountingSlotLimiter slots = new CountingSlotLimiter(1);
        private final List<Thread> createdThreads = new CopyOnWriteArrayList<>();
        private final ThreadedTaskTracker tracker =
                new ThreadedTaskTracker(createSucceedingRunner(), slots, runnable -> {
                    Thread thread = taskThreads.newThread(runnable);
                    thread.setUncaughtExceptionHandler((failedThread, expected) -> {});
                    createdThreads.add(thread);
                    return thread;
                });

        @Test
        void runsTheTaskOnAThreadFromTheFactory() throws Exception {
            List<Thread> executingThreads = new CopyOnWriteArrayList<>();

            Thread returned = tracker.startInSlot(() -> executingThreads.add(Thread.currentThread()));
            returned.join();

            assertThat(createdThreads)
                    .as("The thread comes from the factory, and is returned")
                    .containsExactly(returned);
            assertThat(executingThreads)
                    .as("task runs on the new thread. Thread.start() does that, and Thread.run() does not")
                    .containsExactly(returned);
        }

        @Test
        void holdsTheSlotUntilTheTaskEnds() throws Exception {
            Thread thread = tracker.startInSlot(releaseSignal::join);
            assertThat(slots.getFreeSlotCount())
                    .as("Rule 7: the slot is held while task runs")
                    .isZero();

            releaseSignal.complete(true);
            thread.join();
            assertThat(slots.getFreeSlotCount())
                    .as("Rule 7: the slot is released exactly once when task ends")
                    .isOne();
        }

        @Test
        void createsNoThreadUntilASlotIsFree() throws Exception {
            slots.acquire();
            AsyncCall<Thread> caller = AsyncCall.supplyAsync(callers, () -> tracker.startInSlot(() -> {}));

            assertThat(caller.awaitWaitingOrDone().isPending() && createdThreads.isEmpty())
                    .as("Rule 7: the caller acquires the slot, or 1,000 waiting tasks create 1,000 threads")
                    .isTrue();
            slots.release();
            caller.awaitResult("startInSlot returns once a slot is free");
        }

        @Test
        void releasesTheSlotWhenTheTaskThrows() throws Exception {
            tracker.startInSlot(() -> {
                        throw new StackOverflowError();
                    })
                    .join();

            assertThat(slots.getFreeSlotCount())
                    .as("Rule 7: the slot is released even if task throws")
                    .isOne();
        }

        @Test
        void releasesTheSlotWhenThreadStartThrows() {
            for (Throwable startFailure : List.of(
                    new Error("unable to create native thread"),
                    new RejectedExecutionException(),
                    new IllegalThreadStateException())) {
                assertReleasesSlot(_ -> newUnstartableThread(startFailure), startFailure);
            }
        }

        @Test
        void releasesOnlyAnAcquiredSlotWhicheverCallThrows() {
            FailureInjector.checkEachCall(injector -> {
                CountingSlotLimiter limiter = new CountingSlotLimiter(1);
                ThreadFactory factory = runnable -> new Thread(runnable) {
                    @Override
                    public void start() {
                        injector.onCall("Thread.start");
                        super.start();
                    }
                };
                ThreadedTaskTracker failingTracker = new ThreadedTaskTracker(
                        createSucceedingRunner(),
                        injector.wrap(SlotLimiter.class, limiter, "acquire"),
                        injector.wrap(ThreadFactory.class, factory));
                AtomicInteger runCount = new AtomicInteger();

                injector.assertPropagates(
                        "A failure to acquire a slot, or to create or start the thread, propagates to the caller",
                        () -> failingTracker
                                .startInSlot(runCount::incrementAndGet)
                                .join());

                assertThat(limiter.getFreeSlotCount())
                        .as("Rule 7: a slot is released exactly once if it was acquired, and otherwise not at all")
                        .isOne();
                assertThat(runCount.get())
                        .as("task runs once if its thread starts, and otherwise not at all")
                        .isEqualTo(injector.findInjectedFailure().isPresent() ? 0 : 1);
            });
        }

        @Test
        void releasesTheSlotWhenTheThreadFactoryReturnsNull() {
            ThreadedTaskTracker failingTracker = new ThreadedTaskTracker(createSucceedingRunner(), slots, _ -> null);

            assertThrows(
                    "A ThreadFactory returns null if it cannot create a thread",
                    RuntimeException.class,
                    () -> failingTracker.startInSlot(() -> {}));
            assertThat(slots.getFreeSlotCount())
                    .as("Rule 7: the slot is released if there is no thread")
                    .isOne();
        }

        @Test
        void releasesTheSlotOnceHoweverTheTaskEnds() throws Exception {
            List<Runnable> taskEndings = List.of(
                    () -> Thread.currentThread().interrupt(),
                    () -> {
                        throw new IllegalStateException();
                    },
                    () -> {});
            for (Runnable task : taskEndings) {
                tracker.startInSlot(task).join();

                assertThat(slots.getFreeSlotCount())
                        .as("Rule 7: the slot is released once, whether task is interrupted, throws or returns")
                        .isOne();
            }
        }

        private void assertReleasesSlot(ThreadFactory failingFactory, Throwable expected) {
            ThreadedTaskTracker failingTracker =
                    new ThreadedTaskTracker(createSucceedingRunner(), slots, failingFactory);

            assertRethrows(
                    "A failure to create or start the thread propagates to the caller",
                    expected,
                    () -> failingTracker.startInSlot(() -> {}));
            assertThat(slots.getFreeSlotCount())
                    .as("Rule 7: a thread that never started cannot release its slot, so startInSlot must")
                    .isOne();
        }
    }

    @Nested
    @Step(number = 4, title = "Run tasks concurrently")
    class ConcurrentExecution {
        private final List<TaskAssignment> tasks = IntStream.range(0, 3)
                .mapToObj(task -> new TaskAssignment(
                        new JobId(1).getStageId(0).getTaskId(task).getAttemptId(0), List.of()))
                .toList();

        @Test
        void returnsAResultForEachTask() throws Exception {
            AttemptResult failure =
                    new AttemptResult.Failed(tasks.get(1).attempt(), new IOException("the disk is full"));
            TaskRunner secondFails = task -> task.equals(tasks.get(1)) ? failure : createSuccessResult(task);

            assertThat(new ThreadedTaskTracker(secondFails, new CountingSlotLimiter(1), taskThreads).runAll(tasks))
                    .as("Rule 8: runAll returns one result per assignment, in the same order")
                    .containsExactly(createSuccessResult(tasks.get(0)), failure, createSuccessResult(tasks.get(2)));
        }

        @Test
        void returnsResultsInAssignmentOrder() throws Exception {
            AsyncCall<List<AttemptResult>> caller = runWithOneSlowTask(0, createSucceedingRunner());
            releaseSignal.complete(true);

            assertThat(caller.awaitResult("runAll returns once its tasks have ended"))
                    .as("Rule 8: results are in assignment order, not completion order")
                    .containsExactlyElementsOf(tasks.stream()
                            .map(ThreadedTaskTrackerTest::createSuccessResult)
                            .toList());
        }

        @Test
        void waitsForItsSlowestTask() {
            assertThat(runWithOneSlowTask(1, createSucceedingRunner())
                            .awaitWaitingOrDone()
                            .isPending())
                    .as("Rule 8: runAll ended while a task was still running. Join every thread")
                    .isTrue();
        }

        @Test
        void propagatesExceptionAfterAllTasksEnd() {
            InvalidInputException invalidInput = new InvalidInputException("The input is not valid UTF-8 text.");
            AsyncCall<List<AttemptResult>> caller = runWithOneSlowTask(2, task -> {
                throw invalidInput;
            });

            assertThat(caller.awaitWaitingOrDone().isPending())
                    .as("Rule 8: a task that is still running would write into a job that has been aborted")
                    .isTrue();
            releaseSignal.complete(true);
            assertRethrows(
                    "Rule 8: an exception that runner throws on a task's thread propagates to the caller",
                    invalidInput,
                    () -> caller.awaitResult("runAll ends once its tasks have ended"));
        }

        @Test
        void addsASecondExceptionAsSuppressed() {
            InvalidInputException firstFailure = new InvalidInputException("a.txt is not valid UTF-8 text.");
            InvalidInputException secondFailure = new InvalidInputException("b.txt is not valid UTF-8 text.");
            TaskRunner failingRunner = task -> {
                throw task.equals(tasks.getFirst()) ? firstFailure : secondFailure;
            };
            ThreadedTaskTracker tracker =
                    new ThreadedTaskTracker(failingRunner, new CountingSlotLimiter(2), taskThreads);

            Throwable thrown = captureThrowable(() -> tracker.runAll(tasks.subList(0, 2)));

            assertThat(thrown).as("Rule 8: runAll throws what the runner threw").isIn(firstFailure, secondFailure);
            assertThat(Stream.concat(Stream.of(thrown), Stream.of(thrown.getSuppressed())))
                    .as("Rule 8: of two exceptions, one is thrown and the other is added to it as suppressed")
                    .containsExactlyInAnyOrder(firstFailure, secondFailure);
        }

        @Test
        void joinsTheStartedThreadsWhenALaterOneCannotStart() {
            Error startFailure = new Error("unable to create native thread");
            AtomicInteger threadCount = new AtomicInteger();
            ThreadFactory limitedFactory = runnable -> threadCount.incrementAndGet() == 1
                    ? taskThreads.newThread(runnable)
                    : newUnstartableThread(startFailure);
            ThreadedTaskTracker tracker =
                    new ThreadedTaskTracker(this::runUntilReleased, new CountingSlotLimiter(3), limitedFactory);

            AsyncCall<List<AttemptResult>> caller = AsyncCall.supplyAsync(callers, () -> tracker.runAll(tasks));

            assertThat(caller.awaitWaitingOrDone().isPending())
                    .as("Rule 8: when startInSlot throws, runAll first joins the threads that it has started")
                    .isTrue();
            releaseSignal.complete(true);
            assertRethrows(
                    "Rule 8: the failure of Thread.start() propagates to the caller",
                    startFailure,
                    () -> caller.awaitResult("runAll ends once the started task has ended"));
        }

        @Test
        void throwsImmediatelyWhenInterrupted() {
            AsyncCall<List<AttemptResult>> caller = runWithOneSlowTask(0, createSucceedingRunner());

            caller.interrupt();

            assertThrows(
                    "An interrupt ends runAll",
                    InterruptedException.class,
                    () -> caller.awaitResult("an interrupt ends runAll"));
        }

        @Test
        void runsEveryTaskInASlot() throws Exception {
            CountingSlotLimiter slots = new CountingSlotLimiter(1);
            List<Integer> freeSlotCounts = new CopyOnWriteArrayList<>();
            TaskRunner recordingRunner = task -> {
                freeSlotCounts.add(slots.getFreeSlotCount());
                return createSuccessResult(task);
            };

            new ThreadedTaskTracker(recordingRunner, slots, taskThreads).runAll(tasks);

            assertThat(freeSlotCounts)
                    .as("Rule 7: the number of free slots, out of 1, while each task ran")
                    .containsExactly(0, 0, 0);
            DesignRules.of(ThreadedTaskTracker.class).forbidSleep();
            DesignRules.of(ThreadedTaskTracker.class, SlotPool.class).forbidDependenciesOnOtherExercises();
        }

        @Test
        void losesNoExceptionOfAnyKind() {
            for (int rotation = 0; rotation < 3; rotation++) {
                List<Throwable> failures = Arrays.asList(
                        new InterruptedException(), new StackOverflowError(), new IllegalStateException());
                Collections.rotate(failures, rotation);
                TaskRunner failingRunner = task -> throwFromRunner(failures.get(tasks.indexOf(task)));
                ThreadedTaskTracker tracker =
                        new ThreadedTaskTracker(failingRunner, new CountingSlotLimiter(1), taskThreads);

                assertThrowsAll(failures, () -> tracker.runAll(tasks));
            }
        }

        @Test
        void keepsTheAttemptsExceptionsWhenALaterThreadCannotStart() {
            for (Throwable startFailure : List.of(new RejectedExecutionException(), new StackOverflowError())) {
                RuntimeException runnerFailure = new IllegalStateException("a bug in the runner");
                CompletableFuture<Boolean> runnerSignal = new CompletableFuture<>();
                AtomicInteger threadCount = new AtomicInteger();
                ThreadFactory secondFails = runnable -> threadCount.incrementAndGet() == 2
                        ? newUnstartableThread(startFailure)
                        : taskThreads.newThread(runnable);
                TaskRunner failingRunner = _ -> {
                    runnerSignal.join();
                    throw runnerFailure;
                };
                ThreadedTaskTracker tracker =
                        new ThreadedTaskTracker(failingRunner, new CountingSlotLimiter(3), secondFails);
                AsyncCall<?> caller = AsyncCall.supplyAsync(callers, () -> tracker.runAll(tasks))
                        .awaitWaitingOrDone();

                runnerSignal.complete(true);

                assertThrowsAll(List.of(startFailure, runnerFailure), () -> caller.awaitResult("runAll ends"));
                assertThat(threadCount.get())
                        .as("No later attempt is started after startInSlot throws")
                        .isEqualTo(2);
            }
        }

        @Test
        void waitsUntilEveryThreadHasTerminated() {
            for (int slowIndex = 0; slowIndex < tasks.size(); slowIndex++) {
                for (Throwable failure : Arrays.asList(
                        null, new InterruptedException(), new StackOverflowError(), new IllegalStateException())) {
                    assertWaitsForThread(slowIndex, failure);
                }
            }
        }

        /** Every attempt throws the same {@code failure} unless it is null, and one thread outlives its attempt. */
        private void assertWaitsForThread(int slowIndex, Throwable failure) {
            CompletableFuture<Boolean> exitSignal = new CompletableFuture<>();
            CountDownLatch bodiesEnded = new CountDownLatch(tasks.size());
            List<Thread> threads = new CopyOnWriteArrayList<>();
            ThreadFactory factory = runnable -> {
                boolean exitsSlowly = threads.size() == slowIndex;
                threads.add(taskThreads.newThread(() -> {
                    runnable.run();
                    bodiesEnded.countDown();
                    if (exitsSlowly) {
                        CompletableFuture.anyOf(exitSignal, releaseSignal).join();
                    }
                }));
                return threads.getLast();
            };
            TaskRunner runner = task -> failure == null ? createSuccessResult(task) : throwFromRunner(failure);
            ThreadedTaskTracker tracker = new ThreadedTaskTracker(runner, new CountingSlotLimiter(3), factory);
            AsyncCall<?> caller = AsyncCall.supplyAsync(callers, () -> tracker.runAll(tasks));
            Await.waitForLatch(bodiesEnded, "every attempt runs on its own thread");
            Await.waitUntil(
                    "the other threads terminate",
                    () -> threads.stream().filter(Thread::isAlive).count() == 1);

            assertThat(caller.awaitWaitingOrDone().isPending())
                    .as(
                            "Rule 8: runner threw %s, and runAll ended while thread %d was alive. Join every thread",
                            failure == null ? "nothing" : failure, slowIndex)
                    .isTrue();
            exitSignal.complete(true);
            assertSameThrown(
                    "Rule 8: runAll rethrows the runner's exception, even if several attempts throw the same instance",
                    failure,
                    captureThrowable(() -> caller.awaitResult("runAll ends once its threads have terminated")));
        }

        @Test
        void throwsImmediatelyWhenInterruptedWhileWaitingForASlot() {
            CountingSlotLimiter slots = new CountingSlotLimiter(1);
            ThreadedTaskTracker tracker = new ThreadedTaskTracker(this::runUntilReleased, slots, taskThreads);
            AsyncCall<?> caller =
                    AsyncCall.supplyAsync(callers, () -> tracker.runAll(tasks)).awaitWaitingOrDone();

            caller.interrupt();

            assertThrows(
                    "An interrupt ends any wait in runAll",
                    InterruptedException.class,
                    () -> caller.awaitResult("an interrupt ends runAll"));
            assertThat(slots.getFreeSlotCount())
                    .as("Rule 7: the first attempt still holds the only slot")
                    .isZero();
        }

        @Test
        void startsTheAttemptsInOrderInEveryCall() {
            List<TaskAssignment> startOrder = new CopyOnWriteArrayList<>();
            TaskRunner recordingRunner = task -> {
                startOrder.add(task);
                return createSuccessResult(task);
            };
            ThreadedTaskTracker tracker =
                    new ThreadedTaskTracker(recordingRunner, new CountingSlotLimiter(1), taskThreads);

            for (List<TaskAssignment> assignments :
                    List.of(tasks.reversed(), List.<TaskAssignment>of(), tasks.subList(1, 2), tasks)) {
                startOrder.clear();

                assertDoesNotThrow(
                        "runAll accepts any number of assignments",
                        () -> assertThat(tracker.runAll(assignments))
                                .as("Rule 8: runAll returns the results of this call only, in the order of assignments")
                                .isEqualTo(assignments.stream()
                                        .map(ThreadedTaskTrackerTest::createSuccessResult)
                                        .toList()));
                assertThat(startOrder)
                        .as("Each attempt is started once, in order")
                        .isEqualTo(assignments);
            }
        }

        @Test
        void runsAsManyAttemptsAsThereAreSlots() {
            int slotCount = 17;
            CountDownLatch started = new CountDownLatch(slotCount);
            TaskRunner runner = task -> {
                started.countDown();
                return runUntilReleased(task);
            };
            List<TaskAssignment> assignments = IntStream.range(0, slotCount)
                    .mapToObj(number ->
                            new TaskAssignment(tasks.getFirst().attempt().task().getAttemptId(number), List.of()))
                    .toList();

            AsyncCall.supplyAsync(
                    callers,
                    () -> new ThreadedTaskTracker(runner, new CountingSlotLimiter(slotCount), taskThreads)
                            .runAll(assignments));

            Await.waitForLatch(started, "17 attempts run concurrently in 17 slots (rule 7)");
        }

        @Test
        void keepsConcurrentCallsIndependent() throws Exception {
            TaskRunner runner =
                    task -> task.equals(tasks.getFirst()) ? runUntilReleased(task) : createSuccessResult(task);
            ThreadedTaskTracker tracker = new ThreadedTaskTracker(runner, new CountingSlotLimiter(2), taskThreads);
            AsyncCall<List<AttemptResult>> slowCaller = AsyncCall.supplyAsync(
                            callers, () -> tracker.runAll(tasks.subList(0, 1)))
                    .awaitWaitingOrDone();

            assertThat(AsyncCall.supplyAsync(callers, () -> tracker.runAll(tasks.subList(1, 2)))
                            .awaitResult("runAll returns while another thread's runAll waits"))
                    .as("The tracker is thread-safe, so each call returns its own results")
                    .containsExactly(createSuccessResult(tasks.get(1)));
            releaseSignal.complete(true);
            assertThat(slowCaller.awaitResult("runAll returns once its tasks have ended"))
                    .as("The tracker is thread-safe, so each call returns its own results")
                    .containsExactly(createSuccessResult(tasks.getFirst()));
        }

        @Test
        void losesNoExceptionWhenInterruptedWhileWaitingForASlot() {
            assertInterruptKeepsExceptions(1, List.of());
        }

        @Test
        void losesNoExceptionWhenInterruptedWhileJoining() {
            assertInterruptKeepsExceptions(3, List.of());
        }

        @Test
        void losesNoExceptionWhenInterruptedAfterAThreadCannotStart() {
            assertInterruptKeepsExceptions(3, List.of(new RejectedExecutionException()));
        }

        @Test
        void joinsEveryStartedThreadWhenTheThirdCannotStart() {
            assertJoinsAfterStartFailure(0);
            assertJoinsAfterStartFailure(1);
        }

        /** Of attempts 0 and 1, the one at {@code slowIndex} blocks, and the other ends before a start throws. */
        private void assertJoinsAfterStartFailure(int slowIndex) {
            RuntimeException startFailure = new RejectedExecutionException();
            CompletableFuture<Boolean> exitSignal = new CompletableFuture<>();
            CountDownLatch fastThreadEnded = new CountDownLatch(1);
            List<Thread> threads = new CopyOnWriteArrayList<>();
            ThreadFactory thirdFails = runnable -> {
                if (threads.size() < 2) {
                    threads.add(taskThreads.newThread(runnable));
                    return threads.getLast();
                }
                Thread fastThread = threads.get(1 - slowIndex);
                Await.waitUntil("the fast attempt's thread terminates", () -> !fastThread.isAlive());
                fastThreadEnded.countDown();
                return newUnstartableThread(startFailure);
            };
            TaskRunner runner = task -> {
                if (task.equals(tasks.get(slowIndex))) {
                    CompletableFuture.anyOf(exitSignal, releaseSignal).join();
                }
                return createSuccessResult(task);
            };
            ThreadedTaskTracker tracker = new ThreadedTaskTracker(runner, new CountingSlotLimiter(3), thirdFails);
            AsyncCall<?> caller = AsyncCall.supplyAsync(callers, () -> tracker.runAll(tasks));
            Await.waitForLatch(fastThreadEnded, "each attempt starts as soon as a slot is free");

            assertThat(caller.awaitWaitingOrDone().isPending())
                    .as("Rule 8: startInSlot threw, and runAll ended while thread %d was alive", slowIndex)
                    .isTrue();
            exitSignal.complete(true);
            assertRethrows(
                    "Rule 8: the failure of Thread.start() propagates to the caller",
                    startFailure,
                    () -> caller.awaitResult("runAll ends once the started threads have terminated"));
        }

        /** Attempt 0 throws, attempt 1 blocks, and the start of attempt 2 throws {@code startFailures}, if any. */
        private void assertInterruptKeepsExceptions(int slotCount, List<Throwable> startFailures) {
            Throwable runnerFailure = new IllegalStateException("a bug in the runner");
            List<Thread> threads = new CopyOnWriteArrayList<>();
            ThreadFactory factory = runnable -> {
                boolean fails = threads.size() == 2 && !startFailures.isEmpty();
                threads.add(fails ? newUnstartableThread(startFailures.getFirst()) : taskThreads.newThread(runnable));
                return threads.getLast();
            };
            TaskRunner runner =
                    task -> task.equals(tasks.getFirst()) ? throwFromRunner(runnerFailure) : runUntilReleased(task);
            CountingSlotLimiter slots = new CountingSlotLimiter(slotCount);
            AsyncCall<?> caller =
                    AsyncCall.supplyAsync(callers, () -> new ThreadedTaskTracker(runner, slots, factory).runAll(tasks));
            Await.waitUntil(
                    "attempt 0 ends, and each attempt starts as soon as a slot is free",
                    () -> threads.size() >= Math.min(slotCount + 1, 3)
                            && !threads.getFirst().isAlive());
            caller.awaitWaitingOrDone();

            caller.interrupt();

            Throwable thrown = assertThrows(
                    "An interrupt ends any wait in runAll",
                    Exception.class,
                    () -> caller.awaitResult("an interrupt ends runAll"));
            assertThat(flattenSuppressed(thrown).toList())
                    .as("Rule 8: each exception from before the interrupt is thrown or suppressed")
                    .contains(runnerFailure)
                    .containsAll(startFailures);
            assertThat(slots.getFreeSlotCount())
                    .as("Rule 7: an interrupt of the caller releases no slot of a running attempt")
                    .isLessThan(slotCount);
        }

        private static AttemptResult throwFromRunner(Throwable failure) throws InterruptedException {
            switch (failure) {
                case InterruptedException interrupt -> throw interrupt;
                case Error error -> throw error;
                case Throwable other -> throw (RuntimeException) other;
            }
        }

        /** Returns {@code thrown} and its suppressed exceptions, at any depth. */
        private static Stream<Throwable> flattenSuppressed(Throwable thrown) {
            return Stream.concat(
                    Stream.of(thrown),
                    Stream.of(thrown.getSuppressed()).flatMap(ConcurrentExecution::flattenSuppressed));
        }

        private AttemptResult runUntilReleased(TaskAssignment task) {
            releaseSignal.join();
            return createSuccessResult(task);
        }

        private static void assertThrowsAll(List<Throwable> expected, Executable call) {
            Throwable thrown = captureThrowable(call);
            assertThat(thrown).as("Rule 8: runAll loses no exception").isNotNull();
            assertThat(Stream.concat(Stream.of(thrown), Stream.of(thrown.getSuppressed())))
                    .as("Rule 8: one exception is thrown, and each other one is added to it as suppressed")
                    .containsExactlyInAnyOrderElementsOf(expected);
        }

        /** Returns after the two fast tasks have ended, while the slow task holds a slot and waits for the signal. */
        private AsyncCall<List<AttemptResult>> runWithOneSlowTask(int slowTaskIndex, TaskRunner fastRunner) {
            List<Thread> fastThreads = new CopyOnWriteArrayList<>();
            CountDownLatch slowTaskStarted = new CountDownLatch(1);
            TaskRunner runner = task -> {
                if (task.equals(tasks.get(slowTaskIndex))) {
                    slowTaskStarted.countDown();
                    releaseSignal.join();
                    return createSuccessResult(task);
                }
                fastThreads.add(Thread.currentThread());
                return fastRunner.run(task);
            };
            ThreadedTaskTracker tracker = new ThreadedTaskTracker(runner, new CountingSlotLimiter(2), taskThreads);
            AsyncCall<List<AttemptResult>> caller = AsyncCall.supplyAsync(callers, () -> tracker.runAll(tasks));
            Await.waitForLatch(slowTaskStarted, "every task is started");
            Await.waitUntil(
                    "two fast tasks end while a slow one runs. Start all the threads before you join any",
                    () -> fastThreads.size() == 2 && fastThreads.stream().noneMatch(Thread::isAlive));
            return caller;
        }
    }

    private static SlotPool createPool(int slotCount, int freeSlotCount) {
        SlotPool pool = new SlotPool(slotCount);
        for (int index = freeSlotCount; index < slotCount; index++) {
            pool.tryAcquire();
        }
        return pool;
    }

    /** Acquires the free slots, up to 10, and returns their number. */
    private static int acquireAll(SlotPool pool) {
        int count = 0;
        while (count < 10 && pool.tryAcquire()) {
            count++;
        }
        return count;
    }

    private static Thread newUnstartableThread(Throwable startFailure) {
        return new Thread() {
            @Override
            public void start() {
                if (startFailure instanceof Error error) {
                    throw error;
                }
                throw (RuntimeException) startFailure;
            }
        };
    }

    private static TaskRunner createSucceedingRunner() {
        return ThreadedTaskTrackerTest::createSuccessResult;
    }

    private static AttemptResult createSuccessResult(TaskAssignment task) {
        return new AttemptResult.Succeeded(task.attempt());
    }

    /** A {@link SlotLimiter} that exposes its number of free slots. */
    private static final class CountingSlotLimiter implements SlotLimiter {
        private final Semaphore permits;

        CountingSlotLimiter(int slots) {
            this.permits = new Semaphore(slots);
        }

        @Override
        public void acquire() throws InterruptedException {
            permits.acquire();
        }

        @Override
        public void release() {
            permits.release();
        }

        int getFreeSlotCount() {
            return permits.availablePermits();
        }
    }
}
