package workbook.dispatch.shutdown;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.ExceptionAssertions.assertThrows;
import static workbook.testkit.ExceptionAssertions.captureThrowable;
import static workbook.testkit.Interleavings.assertTrue;
import static workbook.testkit.Interleavings.runInParallel;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.dispatch.ErrorPolicy;
import workbook.dispatch.ErrorPolicy.ErrorAction;
import workbook.dispatch.Event;
import workbook.dispatch.fixtures.BlockingPoint;
import workbook.dispatch.fixtures.Failures;
import workbook.dispatch.fixtures.TextEvent;
import workbook.dispatch.fixtures.Timeouts;
import workbook.testkit.AsyncCall;
import workbook.testkit.Await;
import workbook.testkit.Cycles;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Interleavings;
import workbook.testkit.ModelChecked;
import workbook.testkit.Step;

@Exercise
@Tag("02")
@Tag("2.5")
class ShutdownTest {
    private static final Duration LONG_TIMEOUT = Duration.ofHours(1);

    /** Static and volatile, so that Lincheck treats it as shared between threads. */
    private static volatile DrainableDispatcher sharedDispatcher;

    private final List<String> handled = new CopyOnWriteArrayList<>();
    private final BlockingPoint blockingPoint = new BlockingPoint();
    private final ManualDispatcher delegate = createDelegate();
    private final DrainableDispatcher dispatcher = new DrainingDispatcher(this::handle, delegate::withHandler);
    private volatile Runnable handlerAction = () -> {};

    /** Override this to run the tests on another delegate. The model-checked tests do not call it. */
    ManualDispatcher createDelegate() {
        return new ManualDispatcher();
    }

    @AfterEach
    void releaseBlockedThreads() {
        blockingPoint.release();
    }

    private void handle(Event<?> event) {
        switch (TextEvent.getText(event)) {
            case "slow" -> blockingPoint.awaitReleaseUninterruptibly();
            case "bad" -> throw new IllegalStateException("a bug in the handler");
            case "parent" -> postEvent("child");
            case "grandparent" -> postEvent("parent");
            case "action" -> handlerAction.run();
            default -> {}
        }
        handled.add(TextEvent.getText(event));
    }

    private void postEvent(String text) {
        dispatcher.post(new TextEvent(text));
    }

    private AsyncCall<Boolean> beginDrain() {
        return AsyncCall.supplyAsync("drainAndStop", () -> dispatcher.drainAndStop(LONG_TIMEOUT))
                .awaitWaitingOrDone();
    }

    private void beginSlowEvent() {
        postEvent("slow");
        AsyncCall.runAsync("dispatcher", delegate::handleNextEvent);
        blockingPoint.awaitBlockedThread("the slow event reaches the handler");
    }

    private static ManualDispatcher createSharedDispatcher() {
        ManualDispatcher manualDispatcher = new ManualDispatcher();
        sharedDispatcher = new DrainingDispatcher(event -> {}, manualDispatcher::withHandler);
        return manualDispatcher;
    }

    private static void tryPostToSharedDispatcher() {
        try {
            sharedDispatcher.post(new TextEvent("b"));
        } catch (RejectedExecutionException rejected) {
            // The producer gets an exception, so the event is not lost silently.
        }
    }

    @Nested
    @Step(number = 1, title = "Count the pending events")
    class PendingCount {
        @Test
        void countsAnEventFromPostUntilHandled() {
            postEvent("a");
            postEvent("b");
            assertThat(dispatcher.getPendingCount()).as("two events are queued").isEqualTo(2);

            delegate.handleNextEvent();

            assertThat(handled).as("deliverEvent passes the event to handler").containsExactly("a");
            assertThat(dispatcher.getPendingCount())
                    .as("one of two was handled")
                    .isEqualTo(1);
        }

        @Test
        void countsAnEventWhileItsHandlerRuns() throws Exception {
            beginSlowEvent();

            AsyncCall.runAsync("producer", () -> postEvent("b"))
                    .awaitResult("post() returns while the handler is busy");

            assertThat(dispatcher.getPendingCount())
                    .as("Rule 9: an event is still pending while its handler runs")
                    .isEqualTo(2);
        }

        @Test
        void decrementsTheCountWhenTheHandlerThrows() {
            postEvent("bad");

            assertThrows(
                    "Rule 3: the exception propagates to the delegate's error policy",
                    IllegalStateException.class,
                    delegate::handleNextEvent);
            assertThat(dispatcher.getPendingCount())
                    .as("An event is no longer pending after its handler throws")
                    .isZero();
        }

        @Test
        @DisplayName("YARN-3878: a failed post leaves the pending count unchanged")
        void doesNotCountAFailedPost() {
            RuntimeException interrupted = new IllegalStateException("interrupted before the event was queued");
            delegate.setBeforePostAction(() -> {
                throw interrupted;
            });

            assertRethrows("The exception from delegate.post propagates", interrupted, () -> postEvent("a"));
            assertThat(dispatcher.getPendingCount())
                    .as("Rule 9: a drain would wait for an event that was never queued")
                    .isZero();
        }

        @Test
        @ModelChecked
        void keepsTheCountExactInEveryInterleaving() {
            Interleavings.checkInvariant("Rule 9: the count is exact, and never negative", 60, () -> {
                ManualDispatcher manualDispatcher = createSharedDispatcher();
                runInParallel(() -> sharedDispatcher.post(new TextEvent("a")), () -> {
                    sharedDispatcher.post(new TextEvent("b"));
                    manualDispatcher.handleNextEvent();
                    manualDispatcher.handleNextEvent();
                    assertTrue(
                            sharedDispatcher.getPendingCount() >= 0, "the count was decremented before the increment");
                });
                assertTrue(
                        sharedDispatcher.getPendingCount() == manualDispatcher.getQueueSize(),
                        "an update of the count was lost");
            });
        }

        @Test
        void delegatesStartAndStop() throws InterruptedException {
            dispatcher.start();
            assertThat(dispatcher.awaitTermination(Duration.ZERO))
                    .as("start() starts the delegate")
                    .isFalse();

            dispatcher.stop();

            assertThat(dispatcher.awaitTermination(Duration.ZERO))
                    .as("stop() stops the delegate")
                    .isTrue();
        }

        @Test
        void keepsTheCountExactAfterAnyException() {
            Event<?> event = new TextEvent("action");
            dispatcher.post(event);
            for (Throwable failure : Failures.createFailures()) {
                handlerAction = () -> Failures.throwUnchecked(failure);
                delegate.setBeforePostAction(handlerAction);
                assertRethrows("The exception from delegate.post propagates", failure, () -> dispatcher.post(event));
                assertThat(dispatcher.getPendingCount())
                        .as("Rule 9: a post that throws %s is not counted", failure)
                        .isOne();

                delegate.setBeforePostAction(() -> {});
                dispatcher.post(event);
                assertThat(dispatcher.getPendingCount())
                        .as("Rule 9: each post of the same event is counted")
                        .isEqualTo(2);

                assertRethrows(
                        "Rule 3: the exception propagates to the delegate's error policy",
                        failure,
                        delegate::handleNextEvent);
                assertThat(dispatcher.getPendingCount())
                        .as("An event is no longer pending after its handler throws %s", failure)
                        .isOne();
            }
        }

        @Test
        void countsAnEventThatAHandlerPosts() {
            postEvent("grandparent");
            for (int expectedCount : List.of(1, 1, 0)) {
                delegate.handleNextEvent();

                assertThat(dispatcher.getPendingCount())
                        .as("Rule 9: the pending count after handling %s", handled)
                        .isEqualTo(expectedCount);
            }
        }

        @Test
        @ModelChecked
        void losesNoUpdateWhenAPostFailsWhileAnEventIsHandled() {
            Interleavings.checkInvariant("Rule 9: every update of the count needs the same lock", 60, () -> {
                ManualDispatcher manualDispatcher = createSharedDispatcher();
                sharedDispatcher.post(new TextEvent("a"));
                manualDispatcher.setBeforePostAction(() -> {
                    throw new RejectedExecutionException();
                });
                runInParallel(manualDispatcher::handleNextEvent, ShutdownTest::tryPostToSharedDispatcher);
                assertTrue(sharedDispatcher.getPendingCount() == 0, "an update of the count was lost");
            });
        }
    }

    @Nested
    @Step(number = 2, title = "Drain, with a timeout")
    class Draining {
        @Test
        void stopsAnIdleDispatcherImmediately() throws Exception {
            AsyncCall<Boolean> drain =
                    AsyncCall.supplyAsync("drainAndStop", () -> dispatcher.drainAndStop(LONG_TIMEOUT));

            assertThat(drain.awaitResult("drainAndStop returns if no event is pending"))
                    .as("No event is pending, so drainAndStop returns true")
                    .isTrue();
            assertThat(delegate.isStopped()).as("the delegate is stopped").isTrue();
        }

        @Test
        @DisplayName("YARN-1121: events that are queued at the stop are still handled")
        void handlesQueuedEventsBeforeStopping() throws Exception {
            postEvent("a");
            postEvent("b");
            AsyncCall<Boolean> drain = beginDrain();

            delegate.handleNextEvent();
            delegate.handleNextEvent();

            assertThat(handled).as("Rule 9: drain first, then stop").containsExactly("a", "b");
            assertThat(drain.awaitResult("drainAndStop returns after the last event"))
                    .as("No event is pending, so drainAndStop returns true")
                    .isTrue();
            assertThat(delegate.isStopped()).as("the delegate is stopped").isTrue();
        }

        @Test
        void continuesDrainingAfterASpuriousWakeUp() throws Exception {
            postEvent("a");
            AsyncCall<Boolean> drain = beginDrain();

            drain.wakeSpuriously(dispatcher);

            assertThat(delegate.isStopped())
                    .as("Rule 9: wait() can return spuriously, so check the count again in a loop")
                    .isFalse();
            delegate.handleNextEvent();
            assertThat(drain.awaitResult("drainAndStop returns after the last event"))
                    .as("No event is pending, so drainAndStop returns true")
                    .isTrue();
        }

        @Test
        @DisplayName("YARN-3878: a post that fails during a drain does not leave it waiting on an empty queue")
        void wakesTheDrainAfterAFailedPost() throws Exception {
            delegate.setBeforePostAction(() -> {
                blockingPoint.awaitRelease();
                throw new IllegalStateException("interrupted before the event was queued");
            });
            AsyncCall.runAsync("producer", () -> postEvent("a"));
            blockingPoint.awaitBlockedThread("the event reaches delegate.post");
            List<AsyncCall<Boolean>> drains = Stream.generate(
                            () -> AsyncCall.supplyAsync("drainAndStop", () -> dispatcher.drainAndStop(LONG_TIMEOUT))
                                    .awaitNotRunnable())
                    .limit(2)
                    .toList();

            blockingPoint.release();

            for (AsyncCall<Boolean> drain : drains) {
                assertThat(drain.awaitResult("every waiting drainAndStop returns after the failed post"))
                        .as("No event is pending, so drainAndStop returns true")
                        .isTrue();
            }
        }

        @Test
        @DisplayName("YARN-3999: a blocked handler delays the stop only until the timeout")
        void stopsDrainingAtTheTimeout() throws Exception {
            beginSlowEvent();

            for (Duration timeout : Timeouts.SHORT) {
                AsyncCall<Boolean> drain =
                        Timeouts.startTimedCall("drainAndStop", timeout, () -> dispatcher.drainAndStop(timeout));

                assertThat(drain.awaitResult("drainAndStop times out after " + timeout.toMillis() + " ms (rule 10)"))
                        .as("An event is still pending, so drainAndStop returns false")
                        .isFalse();
                assertThat(delegate.isStopped())
                        .as("Rule 10: the delegate is stopped even after a timeout")
                        .isTrue();
            }
            assertThat(dispatcher.getPendingCount())
                    .as("The slow event is still pending")
                    .isOne();
            assertThat(delegate.wasTerminationAwaited())
                    .as("drainAndStop does not wait for the delegate's thread")
                    .isFalse();
        }

        @Test
        void measuresTheTimeoutWithAMonotonicClock() {
            DesignRules.of(DrainingDispatcher.class)
                    .forbidCalls(
                            "The wall clock can jump. Measure a timeout with System.nanoTime().",
                            "java\\.lang\\.System\\.currentTimeMillis|java\\.time\\.\\w+\\.now");
        }

        @Test
        void stopsTheDispatcherWhenTheDrainIsInterrupted() {
            postEvent("a");
            AsyncCall<Boolean> drain = beginDrain();

            drain.interrupt();

            assertThrows(
                    "InterruptedException propagates to the caller",
                    InterruptedException.class,
                    () -> drain.awaitResult("an interrupt ends the drain"));
            assertThat(delegate.isStopped())
                    .as("Rule 10: the delegate is stopped even after an interrupt")
                    .isTrue();
        }

        @Test
        void wakesEveryDrainWithALongTimeoutAfterTheLastHandlerThrows() {
            postEvent("a");
            delegate.handleNextEvent();
            postEvent("bad");
            Map<Duration, AsyncCall<Boolean>> drains = new HashMap<>();
            for (Duration timeout : Timeouts.LONG) {
                AsyncCall<Boolean> drain =
                        AsyncCall.supplyAsync("drainAndStop", () -> dispatcher.drainAndStop(timeout));
                drains.put(timeout, drain);
                drain.awaitWaitingOrDone().wakeSpuriously(dispatcher);
                assertThat(drain.isPending())
                        .as("Rule 9: an event is pending, so drainAndStop must wait. Does %s overflow?", timeout)
                        .isTrue();
            }

            assertThrows("Rule 3: the exception propagates", IllegalStateException.class, delegate::handleNextEvent);

            drains.forEach((timeout, drain) -> assertDoesNotThrow(
                    "drainAndStop accepts a timeout of " + timeout,
                    () -> assertThat(drain.awaitResult(
                                    "every waiting drainAndStop returns after the last handler throws"))
                            .as("No event is pending, so drainAndStop returns true")
                            .isTrue()));
        }

        @Test
        void returnsTrueWithAnyTimeoutIfNoEventIsPending() throws Exception {
            for (Duration timeout : Timeouts.SHORT) {
                assertThat(dispatcher.drainAndStop(timeout))
                        .as("No event is pending, so drainAndStop with a timeout of %s returns true", timeout)
                        .isTrue();
                assertThat(delegate.isStopped()).as("the delegate is stopped").isTrue();
            }
            assertThat(delegate.wasTerminationAwaited())
                    .as("drainAndStop does not wait for the delegate's thread")
                    .isFalse();
        }

        @Test
        void keepsItsDeadlineAcrossWakeUps() throws Exception {
            Duration timeout = Duration.ofMillis(25);
            // Step 3 tests whether the handler's post is accepted.
            handlerAction = () -> captureThrowable(() -> postEvent("action"));
            postEvent("action");
            postEvent("action");
            AsyncCall<Boolean> drain =
                    Timeouts.startTimedCall("drainAndStop", timeout, () -> dispatcher.drainAndStop(timeout));

            Await.waitUntil("drainAndStop times out after 25 ms in total, however often it wakes up (rule 10)", () -> {
                if (delegate.getQueueSize() > 1) {
                    delegate.handleNextEvent();
                }
                synchronized (dispatcher) {
                    dispatcher.notifyAll();
                }
                return !drain.isPending();
            });

            assertThat(drain.awaitResult("drainAndStop returns"))
                    .as("Rule 9: an event is still pending, so drainAndStop returns false")
                    .isFalse();
        }

        @Test
        void losesNoWakeUpJustBeforeTheWait() throws Exception {
            ManualDispatcher manualDispatcher = new ManualDispatcher();
            DrainableDispatcher newDispatcher = new DrainingDispatcher(_ -> {}, manualDispatcher::withHandler);
            newDispatcher.post(new TextEvent("a"));
            AsyncCall<Boolean> drain;
            // If the dispatcher synchronizes on itself, the drain cannot wait before the event is handled.
            synchronized (newDispatcher) {
                drain = AsyncCall.supplyAsync("drainAndStop", () -> newDispatcher.drainAndStop(LONG_TIMEOUT))
                        .awaitNotRunnable();
                manualDispatcher.handleNextEvent();
            }

            assertThat(drain.awaitResult("drainAndStop returns. It must check the count and wait under one lock"))
                    .as("No event is pending, so drainAndStop returns true")
                    .isTrue();
        }

        @Test
        void waitsForAPostThatIsStillInsideTheDelegate() throws Exception {
            delegate.setBeforePostAction(blockingPoint::awaitRelease);
            AsyncCall<Boolean> producer = AsyncCall.runAsync("producer", () -> postEvent("a"));
            blockingPoint.awaitBlockedThread("the event reaches delegate.post");
            AsyncCall<Boolean> drain = AsyncCall.supplyAsync(
                            "drainAndStop", () -> dispatcher.drainAndStop(LONG_TIMEOUT))
                    .awaitNotRunnable();

            blockingPoint.release();
            producer.awaitResult("post() returns");
            delegate.handleNextEvent();

            assertThat(handled)
                    .as("Rule 9: the event was accepted before the drain started, so it is handled")
                    .containsExactly("a");
            drain.awaitResult("drainAndStop returns after the last event");
        }

        @Test
        void doesNotWaitIfANegativeTimeoutOverflows() throws Exception {
            postEvent("a");

            for (Duration timeout : List.of(Duration.ofDays(-365_000), Duration.ofSeconds(Long.MIN_VALUE))) {
                AsyncCall<Boolean> drain =
                        AsyncCall.supplyAsync("drainAndStop", () -> dispatcher.drainAndStop(timeout));

                assertThat(drain.awaitResult("drainAndStop returns for the negative timeout " + timeout))
                        .as("An event is still pending, so drainAndStop returns false")
                        .isFalse();
            }
        }
    }

    @Nested
    @Step(number = 3, title = "Reject new events during a drain")
    class Rejection {
        @Test
        void rejectsAPostDuringOrAfterTheDrain() throws Exception {
            postEvent("a");
            postEvent("b");
            delegate.handleNextEvent();
            AsyncCall<Boolean> drain = beginDrain();

            assertRejectsPost("during a drain");
            delegate.handleNextEvent();

            assertThat(drain.awaitResult("drainAndStop returns, because a rejected event is not counted"))
                    .as("No event is pending, so drainAndStop returns true")
                    .isTrue();
            assertRejectsPost("after a drain");
            assertThat(delegate.getQueueSize())
                    .as("Rule 9: a rejected event is not queued")
                    .isZero();
        }

        @Test
        void rejectsOtherThreadsWhileAHandlerRuns() throws Exception {
            beginSlowEvent();
            AsyncCall<Boolean> drain = beginDrain();

            assertThrows(
                    "Rule 9: only the thread that runs the handler may post during a drain",
                    RejectedExecutionException.class,
                    () -> postEvent("external"));

            blockingPoint.release();
            assertThat(drain.awaitResult("drainAndStop returns after the last event"))
                    .as("No event is pending, so drainAndStop returns true")
                    .isTrue();
        }

        @Test
        void handlesEventsPostedByAHandlerDuringTheDrain() throws Exception {
            postEvent("parent");
            AsyncCall<Boolean> drain = beginDrain();

            assertDoesNotThrow("Rule 9: an event that the handler posts is drained too", delegate::handleNextEvent);
            delegate.handleNextEvent();

            assertThat(handled)
                    .as("Rule 9: an event that the handler posts is handled")
                    .containsExactly("parent", "child");
            assertThat(drain.awaitResult("drainAndStop returns after the last event"))
                    .as("No event is pending, so drainAndStop returns true")
                    .isTrue();
        }

        @Test
        @ModelChecked
        void rejectsOrCountsEveryConcurrentPost() {
            Interleavings.checkInvariant("Rule 9: an event is either rejected or counted by the drain", 60, () -> {
                ManualDispatcher manualDispatcher = createSharedDispatcher();
                boolean[] drained = new boolean[1];
                runInParallel(
                        () -> drained[0] = sharedDispatcher.drainAndStop(Duration.ZERO),
                        ShutdownTest::tryPostToSharedDispatcher);
                assertTrue(
                        !drained[0] || manualDispatcher.getQueueSize() == 0,
                        "drainAndStop returned true, but an accepted event is still queued");
            });
        }

        @Test
        void rejectsAPostAfterTheDrainTimesOut() throws Exception {
            postEvent("a");

            dispatcher.drainAndStop(Duration.ZERO);

            assertRejectsPost("after a drain has timed out");
        }

        @Test
        void rejectsAPostAfterTheDrainIsInterrupted() {
            postEvent("a");
            AsyncCall<Boolean> drain = beginDrain();

            drain.interrupt();

            assertThrows(
                    "An interrupt ends the drain",
                    InterruptedException.class,
                    () -> drain.awaitResult("the drain ends"));
            assertRejectsPost("after an interrupted drain");
        }

        @Test
        void rejectsAPostAfterDrainingAnIdleDispatcher() throws Exception {
            dispatcher.drainAndStop(LONG_TIMEOUT);

            assertRejectsPost("after a drain with no pending event");
        }

        @Test
        void rejectsAPostAfterAHandlerHasThrown() throws Exception {
            postEvent("bad");
            postEvent("grandparent");
            AsyncCall<Boolean> drain = beginDrain();

            assertThrows("Rule 3: the exception propagates", IllegalStateException.class, delegate::handleNextEvent);
            assertRejectsPost("during a drain, after a handler has thrown,");

            Cycles.checkCycles(
                    "event",
                    _ -> assertDoesNotThrow(
                            "Rule 9: an event that the handler posts is drained too", delegate::handleNextEvent));
            assertThat(drain.awaitResult("drainAndStop returns after the last event"))
                    .as("No event is pending, so drainAndStop returns true")
                    .isTrue();
            assertThat(handled)
                    .as("Rule 9: a chain of events is drained")
                    .containsExactly("grandparent", "parent", "child");
        }

        @Test
        void acceptsPostsFromAHandlerThatStartedBeforeTheDrain() {
            handlerAction = () -> {
                beginDrain();
                postEvent("a");
                postEvent("b");
            };
            postEvent("action");

            assertDoesNotThrow("Rule 9: the running handler may post any number of events", delegate::handleNextEvent);

            delegate.handleNextEvent();
            delegate.handleNextEvent();
            assertThat(handled)
                    .as("Rule 9: the handler's events are drained too")
                    .containsExactly("action", "a", "b");
        }

        @Test
        void rejectsAThreadThatTheHandlerStarts() throws Exception {
            handlerAction = () -> assertThrows(
                    "Rule 9: a thread that the handler starts may not post during a drain, whatever its name",
                    RejectedExecutionException.class,
                    () -> AsyncCall.runAsync(Thread.currentThread().getName(), () -> postEvent("a"))
                            .awaitResult("post() returns or throws"));
            postEvent("action");
            AsyncCall<Boolean> drain = beginDrain();

            delegate.handleNextEvent();

            drain.awaitResult("drainAndStop returns after the last event");
        }

        @Test
        void rejectsTheHandlerOfAnotherDispatcher() throws Exception {
            ManualDispatcher otherDelegate = new ManualDispatcher();
            new DrainingDispatcher(
                            _ -> assertRejectsPost("from another dispatcher's handler after a drain"),
                            otherDelegate::withHandler)
                    .post(new TextEvent("a"));

            dispatcher.drainAndStop(Duration.ZERO);

            otherDelegate.handleNextEvent();
        }

        @Test
        void countsTheHandler_sPostsDuringTheDrain() throws Exception {
            RuntimeException rejection = new RejectedExecutionException("thrown by the delegate");
            handlerAction = () -> {
                postEvent("a");
                delegate.setBeforePostAction(() -> {
                    throw rejection;
                });
                postEvent("b");
            };
            postEvent("action");
            AsyncCall<Boolean> drain = beginDrain();

            assertRethrows("The exception from delegate.post propagates", rejection, delegate::handleNextEvent);

            assertThat(dispatcher.getPendingCount())
                    .as("Rule 9: the handler posted two events during the drain, and delegate accepted one")
                    .isOne();
            delegate.handleNextEvent();
            drain.awaitResult("drainAndStop returns after the last event");
        }

        @Test
        void synchronizesEveryAccessToSharedFields() {
            DataRaces.of(DrainingDispatcher.class)
                    .calledByAnyThread("post", "getPendingCount", "drainAndStop")
                    .assertNone("Rule 9: the dispatcher is thread-safe.");
        }

        private void assertRejectsPost(String situation) {
            int pendingCount = dispatcher.getPendingCount();
            assertThrows(
                    "Rule 9: a post " + situation + " is rejected, unless the running handler makes it",
                    RejectedExecutionException.class,
                    () -> postEvent("late"));
            assertThat(dispatcher.getPendingCount())
                    .as("Rule 9: a rejected post does not change the count")
                    .isEqualTo(pendingCount);
        }
    }

    @Nested
    @Step(number = 4, title = "Exit without a deadlock")
    class Exiting {
        private final RuntimeException handlerError = new IllegalStateException("a bug in the handler");
        private final List<Throwable> exitCauses = new CopyOnWriteArrayList<>();

        @Test
        void stopsTheDispatcherAndExitsOnError() {
            ErrorAction errorAction = new ExitOnError(exitCauses::add).onError(new TextEvent("bad"), handlerError);

            assertThat(errorAction)
                    .as("Nothing may be handled while the JVM exits")
                    .isEqualTo(ErrorAction.STOP);
            Await.waitUntil("exit is called", () -> !exitCauses.isEmpty());
            assertThat(exitCauses).as("exit is called once, with the error").containsExactly(handlerError);
        }

        @Test
        @DisplayName("YARN-2917: exit waits for a shutdown hook that waits for the dispatcher's thread")
        void exitRunsOnAnotherThread() throws Exception {
            ErrorPolicy policy = new ExitOnError(error -> {
                blockingPoint.awaitRelease();
                exitCauses.add(error);
            });

            AsyncCall.supplyAsync("dispatcher", () -> policy.onError(new TextEvent("bad"), handlerError))
                    .awaitResult("onError returns while exit is still waiting for this thread to end (rule 10)");

            blockingPoint.release();
            Await.waitUntil("exit returns", () -> !exitCauses.isEmpty());
        }

        @Test
        void exitsOnEveryKindOfError() {
            for (Throwable failure : Failures.createFailures()) {
                CompletableFuture<Throwable> exitCause = new CompletableFuture<>();

                assertThat(new ExitOnError(exitCause::complete).onError(new TextEvent("bad"), failure))
                        .as("Every error is fatal, including %s", failure)
                        .isEqualTo(ErrorAction.STOP);
                Await.waitUntil("exit is called for " + failure, exitCause::isDone);
                assertThat(exitCause.join())
                        .as("exit receives the error unchanged")
                        .isSameAs(failure);
            }
        }

        @Test
        void doesNotWaitForExitEvenWithATimeout() {
            ErrorPolicy policy = new ExitOnError(_ -> blockingPoint.awaitRelease());
            Thread caller = Thread.ofPlatform()
                    .name("dispatcher")
                    .start(() -> policy.onError(new TextEvent("bad"), handlerError));

            Await.waitUntil("onError returns", () -> {
                assertThat(caller.getState())
                        .as("Rule 10: exit waits for this thread, so onError must not wait for it, even with a timeout")
                        .isNotEqualTo(Thread.State.TIMED_WAITING);
                return !caller.isAlive();
            });
        }

        @Test
        void neverCallsSleep() {
            DesignRules.of(DrainingDispatcher.class, ExitOnError.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidSleep();
        }
    }
}
