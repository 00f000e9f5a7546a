package workbook.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.dispatch.ErrorPolicy.ErrorAction;
import workbook.dispatch.fixtures.BlockingPoint;
import workbook.dispatch.fixtures.DelayedWakeUpQueue;
import workbook.dispatch.fixtures.EmptyEventQueue;
import workbook.dispatch.fixtures.Failures;
import workbook.dispatch.fixtures.TextEvent;
import workbook.dispatch.fixtures.Timeouts;
import workbook.dispatch.internal.queue.MpscEventQueue;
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
@Tag("2.2")
public class AsyncDispatcherTest {
    private static final Duration LONG_TIMEOUT = Duration.ofHours(1);

    /** Static and volatile, so that Lincheck treats it as shared between threads. */
    private static volatile Dispatcher sharedDispatcher;

    private record HandlerFailure(Event<?> event, Throwable error, Thread thread) {}

    private final List<String> handled = new CopyOnWriteArrayList<>();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final List<HandlerFailure> failures = new CopyOnWriteArrayList<>();
    private final BlockingPoint blockingPoint = new BlockingPoint();
    private Dispatcher dispatcher;
    private volatile Consumer<String> handlerAction = text -> {};
    private volatile ErrorAction errorAction = ErrorAction.CONTINUE;

    /** Override this to run the contract tests on another dispatcher, which may ignore {@code queue}. */
    protected Dispatcher createDispatcher(EventQueue queue, EventHandler<Event<?>> handler, ErrorPolicy policy) {
        return new AsyncDispatcher(queue, handler, policy);
    }

    @BeforeEach
    void setUpDispatcher() {
        dispatcher = createDispatcher(new MpscEventQueue(), this::handle, this::onError);
    }

    @AfterEach
    void stopDispatcher() {
        blockingPoint.release();
        dispatcher.stop();
        Await.waitUntil(
                "stop() interrupts the blocked thread, which then terminates (rule 4)",
                () -> threads.stream().noneMatch(Thread::isAlive));
    }

    private void handle(Event<?> event) {
        threads.add(Thread.currentThread());
        handlerAction.accept(TextEvent.getText(event));
        handled.add(TextEvent.getText(event));
    }

    private ErrorAction onError(Event<?> event, Throwable error) {
        failures.add(new HandlerFailure(event, error, Thread.currentThread()));
        return errorAction;
    }

    private void runOnEvent(String trigger, Runnable action) {
        handlerAction = text -> {
            if (text.equals(trigger)) {
                action.run();
            }
        };
    }

    private void postEvents(String... texts) {
        for (String text : texts) {
            dispatcher.post(new TextEvent(text));
        }
    }

    private void awaitHandled(int count, String description) {
        Await.waitUntil(description, () -> handled.size() >= count);
    }

    private void awaitThreadEnd(String description) {
        Await.waitUntil(
                description, () -> !threads.isEmpty() && threads.stream().noneMatch(Thread::isAlive));
    }

    @Nested
    @Step(number = 1, title = "Handle events on one thread")
    class EventHandling {
        @Test
        void runsTheHandlerOffThePostingThread() {
            dispatcher.start();
            postEvents("a");

            awaitHandled(1, "the event is handled");
            assertThat(threads)
                    .as("Rule 2: post only enqueues, and the handler runs on the dispatcher thread")
                    .doesNotContain(Thread.currentThread());
        }

        @Test
        void preservesOrderOfEventsPostedBeforeStart() {
            postEvents("a", "b", "c");
            assertThat(handled).as("Rule 2: nothing is handled before start()").isEmpty();

            dispatcher.start();

            awaitHandled(3, "the events from before start() are handled");
            assertThat(handled).as("Rule 2: events are handled in FIFO order").containsExactly("a", "b", "c");
        }

        @Test
        void enqueuesEventsPostedByAHandlerLast() {
            runOnEvent("a", () -> postEvents("follow-up"));
            postEvents("a", "b");

            dispatcher.start();

            awaitHandled(3, "both events and the follow-up are handled");
            assertThat(handled)
                    .as("Rule 2: post only enqueues, even inside a handler")
                    .containsExactly("a", "b", "follow-up");
        }

        @Test
        void postDoesNotBlockOnASlowHandler() throws Exception {
            runOnEvent("slow", blockingPoint::awaitRelease);
            dispatcher.start();
            postEvents("slow");
            blockingPoint.awaitBlockedThread("the first event reaches the handler");

            AsyncCall.runAsync("producer", () -> postEvents("next"))
                    .awaitResult("post() returns while the handler is busy");

            assertThat(handled).as("Rule 2: one event at a time").isEmpty();
            blockingPoint.release();
            awaitHandled(2, "both events are handled");
            assertThat(handled).as("Rule 2: events are handled in FIFO order").containsExactly("slow", "next");
        }

        @Test
        void handlesEventsOfThreeProducersOnceInOrderOnOneThread() {
            List<String> producers = List.of("a", "b", "c");
            dispatcher.start();

            producers.forEach(producer -> AsyncCall.runAsync(
                    producer, () -> createNumberedTexts(producer).forEach(text -> postEvents(text))));

            awaitHandled(300, "all 300 events are handled");
            assertThat(threads).as("Rule 2: one thread handles every event").hasSize(1);
            for (String producer : producers) {
                assertThat(handled.stream().filter(text -> text.startsWith(producer)))
                        .as("Rule 2: each producer's events are handled in FIFO order")
                        .containsExactlyElementsOf(createNumberedTexts(producer));
            }
        }

        @Test
        void stopWakesAnIdleThreadAndEndsIt() {
            dispatcher.start();
            postEvents("a");
            awaitHandled(1, "the event is handled");
            Await.waitUntil(
                    "the idle thread blocks in take()",
                    () -> threads.stream().noneMatch(thread -> thread.getState() == Thread.State.RUNNABLE));

            dispatcher.stop();

            awaitThreadEnd("stop() interrupts the blocked thread, which then terminates (rule 4)");
            assertThat(handled).as("Rule 2: each event is handled once").containsExactly("a");
            assertThat(failures)
                    .as("Rule 3: the policy receives only what a handler throws, not the interrupt of take()")
                    .isEmpty();
        }

        @Test
        void handlesEveryPostOfTheSameEvent() {
            Event<?> event = new TextEvent("a");
            IntStream.range(0, 1100).forEach(_ -> dispatcher.post(event));
            postEvents("last");

            dispatcher.start();

            Await.waitUntil("the last event is handled", () -> handled.contains("last"));
            assertThat(handled.size())
                    .as("Rule 2: every post is handled, even of an equal event")
                    .isEqualTo(1101);
        }

        @Test
        void synchronizesEveryAccessToSharedFields() {
            DataRaces.of(AsyncDispatcher.class)
                    .calledByAnyThread("post", "stop", "awaitTermination")
                    .assertNone("Rule 4: stop() is visible to the dispatcher thread.");
        }

        private static List<String> createNumberedTexts(String producer) {
            return IntStream.range(0, 100).mapToObj(number -> producer + number).toList();
        }
    }

    @Nested
    @Step(number = 2, title = "Pass errors to the policy")
    class ErrorHandling {
        private final RuntimeException handlerError = new IllegalStateException("a bug in the handler");

        @Test
        void passesEventAndErrorToThePolicyOnTheSameThread() {
            runOnEvent("bad", () -> {
                throw handlerError;
            });
            postEvents("bad");

            dispatcher.start();

            Await.waitUntil("policy.onError receives the exception (rule 3)", () -> !failures.isEmpty());
            assertThat(failures)
                    .as("Rule 3: policy.onError receives the event and its exception, on the dispatcher thread")
                    .containsExactly(new HandlerFailure(
                            new TextEvent("bad"),
                            handlerError,
                            threads.iterator().next()));
        }

        @Test
        void handlesTheNextEventAfterContinue() {
            runOnEvent("bad", () -> {
                throw handlerError;
            });
            postEvents("a", "bad", "b");

            dispatcher.start();

            awaitHandled(2, "the loop continues after CONTINUE (rule 3)");
            assertThat(handled)
                    .as("Rule 3: after CONTINUE, the next event is handled")
                    .containsExactly("a", "b");
            assertThat(failures)
                    .as("Rule 3: policy.onError is called once per error")
                    .hasSize(1);
        }

        @Test
        void handlesNoEventAfterStop() {
            errorAction = ErrorAction.STOP;
            runOnEvent("bad", () -> {
                throw handlerError;
            });
            postEvents("a", "bad", "b");

            dispatcher.start();

            awaitThreadEnd("the thread terminates when policy.onError returns STOP (rule 3)");
            assertThat(handled).as("Rule 3: nothing is handled after STOP").containsExactly("a");
        }

        @Test
        void passesAnErrorSubclassToThePolicy() {
            Error overflow = new StackOverflowError("thrown on purpose: catch (Exception e) does not catch an Error");
            runOnEvent("bad", () -> {
                throw overflow;
            });
            postEvents("bad", "b");

            dispatcher.start();

            awaitHandled(1, "the loop continues after an Error (rule 3)");
            assertThat(failures)
                    .as("Rule 3: policy.onError receives an Error too")
                    .extracting(HandlerFailure::error)
                    .containsExactly(overflow);
        }

        @Test
        void passesEveryKindOfErrorToThePolicy() {
            List<Throwable> errors = new ArrayList<>(Failures.createFailures());
            errors.addAll(List.of(
                    new OutOfMemoryError("thrown by the handler"),
                    new AssertionError(),
                    errors.getFirst(),
                    errors.getFirst()));
            handlerAction = text -> {
                if (!text.equals("last")) {
                    Failures.throwUnchecked(errors.get(Integer.parseInt(text)));
                }
            };
            IntStream.range(0, errors.size()).forEach(index -> postEvents(String.valueOf(index)));
            postEvents("last");

            dispatcher.start();

            awaitHandled(1, "the loop continues after each error for which the policy returns CONTINUE (rule 3)");
            assertThat(failures)
                    .as("Rule 3: policy.onError receives each error once, unchanged")
                    .extracting(HandlerFailure::error)
                    .containsExactlyElementsOf(errors);
        }

        @Test
        void appliesThePolicy_sActionForEachError() {
            handlerAction = text -> {
                errorAction = text.equals("fatal") ? ErrorAction.STOP : ErrorAction.CONTINUE;
                throw new StackOverflowError(text);
            };
            postEvents("bad", "fatal", "queued");

            dispatcher.start();

            awaitThreadEnd("the thread terminates when policy.onError returns STOP for a later error (rule 3)");
            assertDoesNotThrow("post only enqueues, even after STOP", () -> postEvents("late"));
            assertThat(failures)
                    .as("Rule 3: the events that reached the policy, which returned CONTINUE and then STOP")
                    .extracting(failure -> TextEvent.getText(failure.event()))
                    .containsExactly("bad", "fatal");
        }

        @Test
        void staysStoppedIfThePolicyThenReturnsContinue() {
            runOnEvent("bad", () -> {
                dispatcher.stop();
                throw handlerError;
            });
            postEvents("bad", "queued");

            dispatcher.start();

            awaitThreadEnd("the thread ends after stop(), even if the policy then returns CONTINUE (rule 4)");
            assertThat(handled).as("Rule 4: CONTINUE does not undo stop()").isEmpty();
            assertThat(failures)
                    .as("Rule 3: an error reaches the policy even after stop()")
                    .hasSize(1);
        }

        @Test
        void acceptsPostAndStopWhileThePolicyRuns() throws Exception {
            dispatcher = createDispatcher(new MpscEventQueue(), AsyncDispatcherTest.this::handle, (_, _) -> {
                blockingPoint.awaitRelease();
                return ErrorAction.CONTINUE;
            });
            runOnEvent("bad", () -> {
                throw handlerError;
            });
            postEvents("bad");
            dispatcher.start();
            blockingPoint.awaitBlockedThread("policy.onError receives the exception (rule 3)");

            AsyncCall.runAsync("stopper", () -> {
                        postEvents("queued");
                        dispatcher.stop();
                    })
                    .awaitResult("post() and stop() return while policy.onError blocks");

            awaitThreadEnd("stop() interrupts policy.onError, and the thread ends (rule 4)");
            assertThat(handled).as("Rule 4: nothing is handled after stop()").isEmpty();
        }
    }

    @Nested
    @Step(number = 3, title = "Stop and await termination")
    class Stopping {
        @Test
        void awaitTerminationWaitsForTheRunningHandler() throws Exception {
            runOnEvent("slow", blockingPoint::awaitReleaseUninterruptibly);
            postEvents("slow");
            dispatcher.start();
            blockingPoint.awaitBlockedThread("the event reaches the handler");
            AsyncCall.runAsync("stopper", dispatcher::stop)
                    .awaitResult("stop() returns without waiting for the handler");
            assertThat(dispatcher.awaitTermination(Duration.ofMillis(1)))
                    .as("awaitTermination returns false after stop() while the handler still runs")
                    .isFalse();

            AsyncCall<Boolean> waiter = AsyncCall.supplyAsync("waiter", () -> dispatcher.awaitTermination(LONG_TIMEOUT))
                    .awaitWaitingOrDone();
            blockingPoint.release();

            assertThat(waiter.awaitResult("awaitTermination returns once the thread has terminated"))
                    .as("awaitTermination returns true once the thread has terminated")
                    .isTrue();
            assertThat(handled).as("awaitTermination waits for the handler").containsExactly("slow");
        }

        @Test
        void awaitTerminationTimesOutEvenWithZeroTimeout() throws Exception {
            dispatcher.start();

            for (Duration timeout : Timeouts.SHORT) {
                AsyncCall<Boolean> waiter = Timeouts.startTimedCall(
                        "awaitTermination", timeout, () -> dispatcher.awaitTermination(timeout));

                assertThat(waiter.awaitResult(
                                "awaitTermination times out after " + timeout.toMillis() + " ms (rule 10)"))
                        .as("awaitTermination returns false while the thread is alive")
                        .isFalse();
            }
            postEvents("a");
            awaitHandled(1, "an event is handled after awaitTermination has timed out");
        }

        @Test
        void stopEndsTheThreadEvenIfTheHandlerSwallowsTheInterrupt() {
            runOnEvent("slow", blockingPoint::awaitRelease);
            postEvents("slow", "queued");
            dispatcher.start();
            blockingPoint.awaitBlockedThread("the event reaches the handler");

            dispatcher.stop();
            postEvents("late");

            awaitThreadEnd("stop() interrupts the handler, and the thread ends (rule 4)");
            assertThat(handled).as("Rule 4: nothing is handled after stop()").containsExactly("slow");
        }

        @Test
        void anEventPostedAfterStopIsNotHandledByAWaitingThread() {
            assertHandlesNothingAfter(() -> {
                dispatcher.stop();
                postEvents("late");
            });
        }

        @Test
        void anEventStillQueuedAtStopIsNotHandledByAWaitingThread() {
            assertHandlesNothingAfter(() -> {
                postEvents("queued");
                dispatcher.stop();
            });
        }

        /** Runs {@code postAndStop} while the dispatcher's thread is suspended inside {@code take()}. */
        private void assertHandlesNothingAfter(Runnable postAndStop) {
            DelayedWakeUpQueue queue = new DelayedWakeUpQueue();
            dispatcher = createDispatcher(queue, AsyncDispatcherTest.this::handle, AsyncDispatcherTest.this::onError);
            try {
                postEvents("first");
                dispatcher.start();
                awaitHandled(1, "the first event is handled");
                Await.waitUntil(
                        "the thread waits in take()", () -> threads.stream().allMatch(Stopping::isWaiting));

                postAndStop.run();
            } finally {
                queue.resumeConsumer();
            }

            awaitThreadEnd("the thread ends after stop() (rule 4)");
            assertThat(handled)
                    .as("Rule 4: take() returned an event after stop(), and that event must not be handled")
                    .containsExactly("first");
        }

        @Test
        void continuesAfterAnUnrelatedInterrupt() {
            runOnEvent("a", () -> Thread.currentThread().interrupt());
            dispatcher.start();
            postEvents("a");
            awaitHandled(1, "the first event is handled");
            Await.waitUntil(
                    "the thread blocks again, with its interrupt status cleared (rule 4)",
                    () -> threads.stream()
                            .allMatch(thread -> !thread.isAlive() || (!thread.isInterrupted() && isWaiting(thread))));

            postEvents("b");

            awaitHandled(2, "the loop continues after an interrupt that did not come from stop() (rule 4)");
            Cycles.checkCycles("interrupt", number -> {
                threads.forEach(Thread::interrupt);
                postEvents("a", "b");
                awaitHandled(2 + 2 * number, "no event is lost to an interrupt that did not come from stop() (rule 4)");
            });
            assertThat(handled)
                    .as("Rule 2: each event is handled once and in order, despite the interrupts")
                    .containsExactly("a", "b", "a", "b", "a", "b", "a", "b");
            assertThat(failures)
                    .as("Rule 4: an interrupt that did not come from stop() is ignored, not passed to the policy")
                    .isEmpty();
        }

        @Test
        void allowsAHandlerToStopItsOwnDispatcher() {
            runOnEvent("last", dispatcher::stop);
            postEvents("last", "queued");

            dispatcher.start();

            awaitThreadEnd("the thread ends after its handler called stop() (rule 4)");
            assertThat(handled).as("Rule 4: nothing is handled after stop()").containsExactly("last");
        }

        @Test
        void handlesNoEventIfStoppedBeforeStart() throws InterruptedException {
            postEvents("a");
            dispatcher.stop();
            dispatcher.stop();
            assertThat(dispatcher.awaitTermination(LONG_TIMEOUT))
                    .as("A thread that never started is not running")
                    .isTrue();

            dispatcher.start();

            assertThat(dispatcher.awaitTermination(LONG_TIMEOUT))
                    .as("Rule 4: a thread that starts after stop() terminates")
                    .isTrue();
            assertThat(handled).as("Rule 4: nothing is handled after stop()").isEmpty();
        }

        @Test
        void awaitTerminationAcceptsAnyLongTimeout() throws Exception {
            dispatcher.start();
            Map<Duration, AsyncCall<Boolean>> waiters = new HashMap<>();
            Timeouts.LONG.forEach(timeout -> waiters.put(
                    timeout,
                    AsyncCall.supplyAsync("waiter", () -> dispatcher.awaitTermination(timeout))
                            .awaitWaitingOrDone()));

            AsyncCall.runAsync("stopper", () -> {
                        postEvents("a");
                        dispatcher.stop();
                    })
                    .awaitResult("post() and stop() return while other threads wait in awaitTermination");

            for (Duration timeout : Timeouts.LONG) {
                assertDoesNotThrow(
                        "awaitTermination accepts a timeout of " + timeout,
                        () -> assertThat(waiters.get(timeout).awaitResult("every waiting awaitTermination returns"))
                                .as(
                                        "awaitTermination with a timeout of %s waits until the thread has terminated",
                                        timeout)
                                .isTrue());
            }
            assertThat(dispatcher.awaitTermination(Duration.ofMillis(1)))
                    .as("awaitTermination returns true again")
                    .isTrue();
        }

        @Test
        void awaitTerminationReturnsTrueAfterThePolicyStopsTheThread() throws Exception {
            errorAction = ErrorAction.STOP;
            runOnEvent("bad", () -> {
                throw new IllegalStateException("a bug in the handler");
            });
            postEvents("bad");
            dispatcher.start();
            awaitThreadEnd("the thread terminates when policy.onError returns STOP (rule 3)");

            for (Duration timeout : Timeouts.SHORT) {
                assertThat(dispatcher.awaitTermination(timeout))
                        .as("The thread is not alive, so awaitTermination with a timeout of %s returns true", timeout)
                        .isTrue();
            }
        }

        @Test
        void awaitTerminationPropagatesAnInterrupt() {
            dispatcher.start();
            AsyncCall<Boolean> waiter = AsyncCall.supplyAsync("waiter", () -> dispatcher.awaitTermination(LONG_TIMEOUT))
                    .awaitWaitingOrDone();

            waiter.interrupt();

            assertThrows(
                    "An interrupt of the caller ends awaitTermination",
                    InterruptedException.class,
                    () -> waiter.awaitResult("an interrupt ends awaitTermination"));
        }

        @Test
        void awaitTerminationDoesNotWaitIfANegativeTimeoutOverflows() throws Exception {
            dispatcher.start();

            AsyncCall<Boolean> waiter =
                    AsyncCall.supplyAsync("waiter", () -> dispatcher.awaitTermination(Duration.ofDays(-365_000)));

            assertThat(waiter.awaitResult("awaitTermination returns for a timeout of minus 1,000 years"))
                    .as("awaitTermination returns false while the thread is alive")
                    .isFalse();
        }

        @Test
        @ModelChecked
        void stopEndsTheThreadInEveryInterleaving() {
            Interleavings.checkInvariant("Rule 4: stop() terminates the thread in every interleaving", 100, () -> {
                EmptyEventQueue queue = new EmptyEventQueue();
                sharedDispatcher = createDispatcher(queue, event -> {}, (event, error) -> ErrorAction.STOP);
                sharedDispatcher.start();
                Thread consumer = queue.awaitConsumer();
                sharedDispatcher.stop();
                consumer.join();
            });
        }

        @Test
        void neverCallsSleep() {
            DesignRules.of(AsyncDispatcher.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidSleep();
        }

        private static boolean isWaiting(Thread thread) {
            return thread.getState() == Thread.State.WAITING;
        }
    }
}
