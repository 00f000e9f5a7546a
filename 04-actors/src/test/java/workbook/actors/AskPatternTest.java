package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Recipient;
import workbook.actors.api.testing.TestProbe;
import workbook.actors.spi.AskSupport;
import workbook.actors.spi.TempRefRegistry;
import workbook.kit.net.Address;
import workbook.kit.time.ManualClock;
import workbook.kit.time.Scheduler;
import workbook.testkit.CallSequence;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Interleavings;
import workbook.testkit.ModelChecked;
import workbook.testkit.Reachability;
import workbook.testkit.SeededValues;
import workbook.testkit.Step;

@Exercise
@Tag("04")
@Tag("4.5")
class AskPatternTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    /** Static, because Lincheck treats an object as shared only if it is reachable from a static field. */
    private static volatile FakeTempRefRegistry sharedRegistry;

    /** Records the registered temporary refs and the dead letters. */
    private static final class FakeTempRefRegistry implements TempRefRegistry {
        final Map<ActorRef, Predicate<Object>> registeredRefs = Collections.synchronizedMap(new LinkedHashMap<>());
        final Queue<Object> deadLetters = new ConcurrentLinkedQueue<>();

        @Override
        public ActorRef registerTempRef(Predicate<Object> onReply) {
            ActorRef tempRef = new ActorRef() {
                @Override
                public ActorPath path() {
                    return ActorPath.ofLocal("test", "temp", "ref");
                }

                @Override
                public void tell(Object message, ActorRef sender) {
                    if (!registeredRefs.containsKey(this) || !onReply.test(message)) {
                        deadLetters.add(message);
                    }
                }
            };
            registeredRefs.put(tempRef, onReply);
            return tempRef;
        }

        @Override
        public void unregisterTempRef(ActorRef tempRef) {
            registeredRefs.remove(tempRef);
        }
    }

    private final FakeTempRefRegistry tempRefs = new FakeTempRefRegistry();
    private final ManualClock clock = new ManualClock();
    private final AskSupport askSupport = new AskPattern(tempRefs, clock);
    private final TestProbe targetProbe = TestProbe.of("target");

    @Nested
    @Step(number = 1, title = "A future for the reply")
    class Replying {
        @Test
        void completesTheFutureWithTheReply() {
            CompletableFuture<Object> future = askTarget();
            TestProbe.ReceivedMessage request = targetProbe.takeMessage();
            assertThat(request.message()).as("ask sends message to target").isEqualTo("question");
            assertThat(request.sender())
                    .as("The sender must be the temporary ref, or the reply is lost")
                    .isNotNull();
            assertThat(future).as("There is no reply yet").isNotDone();

            request.sender().tell(42);
            assertThat(future).as("Rule 12: the reply completes the future").isCompletedWithValue(42);
        }

        @Test
        void matchesEachReplyToItsAsk() {
            CompletableFuture<Object> first = askTarget();
            CompletableFuture<Object> second = askTarget();
            ActorRef firstTempRef = targetProbe.takeMessage().sender();
            sendReply("second");
            firstTempRef.tell("first");

            assertThat(first)
                    .as("Each ask has its own temporary ref and future")
                    .isCompletedWithValue("first");
            assertThat(second)
                    .as("Each ask has its own temporary ref and future")
                    .isCompletedWithValue("second");
        }

        @Test
        void publishesASecondReplyAsADeadLetter() {
            CompletableFuture<Object> future = askTarget();
            sendReply("first").tell("second");

            assertThat(future)
                    .as("Rule 12: the first reply completes the future")
                    .isCompletedWithValue("first");
            assertThat(tempRefs.deadLetters)
                    .as("Rule 12: any other reply is a dead letter")
                    .containsExactly("second");
        }

        @Test
        void sendsOnceAndAcceptsAnyReplyAsAValue() {
            for (Object reply :
                    List.of(false, "question", new TimeoutException(), Optional.empty(), new CompletableFuture<>())) {
                CompletableFuture<Object> future = askTarget();
                sendReply(reply);

                assertThat(future)
                        .as("Rule 12: a reply of any type is the future's value")
                        .isCompletedWithValue(reply);
                assertThat(targetProbe.drainMessages())
                        .as("ask sends message once")
                        .isEmpty();
                assertThat(tempRefs.deadLetters)
                        .as("Rule 12: the first reply is not a dead letter")
                        .isEmpty();
            }
        }
    }

    @Nested
    @Step(number = 2, title = "Add a timeout")
    class TimingOut {
        @Test
        void failsAfterTheTimeout() {
            CompletableFuture<Object> future = askTarget();
            clock.advanceBy(TIMEOUT.minusNanos(1));
            assertThat(future).as("The timeout has not elapsed yet").isNotDone();
            clock.advanceBy(Duration.ofNanos(1));

            assertThat(future)
                    .as("Rule 12: with no reply, a task on the injected scheduler must fail the future")
                    .isCompletedExceptionally();
            assertThat(future.isCancelled())
                    .as("Rule 12: a timeout fails the future; it does not cancel it")
                    .isFalse();
            assertThat(future.exceptionNow())
                    .as("Rule 12: the future fails with a TimeoutException whose message contains the target's path")
                    .isInstanceOf(TimeoutException.class)
                    .hasMessageContaining(targetProbe.path().toString());
        }

        @Test
        void publishesALateReplyAsADeadLetter() {
            CompletableFuture<Object> future = askTarget();
            clock.advanceBy(TIMEOUT);
            sendReply("late");

            assertThat(future).as("Rule 12: the future completes only once").isCompletedExceptionally();
            assertThat(tempRefs.deadLetters)
                    .as("Rule 12: a late reply is a dead letter")
                    .containsExactly("late");
        }

        @Test
        void failsAfterExactlyAnyTimeout() {
            SeededValues.checkDurations("timeout", timeout -> {
                CompletableFuture<Object> future = askSupport.ask(targetProbe, "question", timeout);
                clock.advanceBy(timeout.minusNanos(1));
                assertThat(future)
                        .as("Rule 12: 1 ns of timeout remains. Pass timeout to scheduler unchanged")
                        .isNotDone();
                clock.advanceBy(Duration.ofNanos(1));

                assertThat(future)
                        .as("Rule 12: timeout has elapsed. Pass it to scheduler unchanged")
                        .isCompletedExceptionally();
            });
        }

        @Test
        void sendsTheRequestAndFailsWithAZeroTimeout() {
            CompletableFuture<Object> future = askSupport.ask(targetProbe, "question", Duration.ZERO);
            clock.advanceBy(Duration.ZERO);

            assertThat(targetProbe.drainMessages())
                    .as("ask sends message for any timeout")
                    .containsExactly("question");
            assertThat(future)
                    .as("Rule 12: a timeout of zero has elapsed immediately")
                    .isCompletedExceptionally();
        }

        @Test
        void keepsAReplyAfterTheTimeoutElapses() {
            CompletableFuture<Object> future = askTarget();
            sendReply(42);
            clock.advanceBy(TIMEOUT);

            assertThat(future).as("Rule 12: the future completes only once").isCompletedWithValue(42);
        }

        @Test
        void namesTheTargetOfEachAskInItsTimeout() {
            List<TestProbe> targets = List.of(
                    new TestProbe(ActorPath.ofRemote("other", new Address("fe80::1%eth0", 7077), "user", "$1")),
                    targetProbe);
            List<CompletableFuture<Object>> futures = targets.stream()
                    .map(target -> askSupport.ask(target, "100%", TIMEOUT))
                    .toList();
            clock.advanceBy(TIMEOUT);

            for (int index = 0; index < targets.size(); index++) {
                assertThat(futures.get(index)).as("Rule 12: each ask times out").isCompletedExceptionally();
                assertThat(futures.get(index).exceptionNow())
                        .as("Rule 12: the message contains the whole path of this ask's target")
                        .hasMessageContaining(targets.get(index).path().toString());
            }
        }
    }

    @Nested
    @Step(number = 3, title = "Release the resources")
    class CleaningUp {
        @Test
        void cleansUpAfterAReply() {
            CompletableFuture<Object> future = askTarget();
            sendReply(42);

            assertCleanedUp(future);
        }

        @Test
        void cleansUpAfterATimeout() {
            CompletableFuture<Object> future = askTarget();
            clock.advanceBy(TIMEOUT);

            assertCleanedUp(future);
        }

        @Test
        void cleansUpAfterTheCallerCancels() {
            CompletableFuture<Object> future = askTarget();
            future.cancel(false);

            assertCleanedUp(future);
        }

        @Test
        void cleansUpAfterAReplyBeforeTellReturns() {
            Recipient synchronousTarget = createTarget(sender -> sender.tell(42));

            assertCleanedUp(askSupport.ask(synchronousTarget, "question", TIMEOUT));
        }

        @Test
        void cleansUpAfterTellThrows() {
            RuntimeException sendFailure = new IllegalArgumentException("the message cannot be sent");
            Recipient failingTarget = createTarget(_ -> {
                throw sendFailure;
            });

            assertRethrows(
                    "ask rethrows what tell throws",
                    sendFailure,
                    () -> askSupport.ask(failingTarget, "question", TIMEOUT));
            assertThat(tempRefs.registeredRefs)
                    .as("Rule 13: tell threw, and the temporary ref was not unregistered")
                    .isEmpty();
            assertThat(clock.getPendingTaskCount())
                    .as("Rule 13: tell threw, and the scheduled task was not cancelled")
                    .isZero();
        }

        @Test
        @ModelChecked
        void acceptsExactlyOneOfTwoConcurrentReplies() {
            Interleavings.checkInvariant("Rule 12: of two replies, exactly one is a dead letter.", 60, () -> {
                sharedRegistry = new FakeTempRefRegistry();
                TestProbe target = TestProbe.of("target");
                CompletableFuture<Object> future =
                        new AskPattern(sharedRegistry, (delay, task) -> () -> {}).ask(target, "?", TIMEOUT);
                ActorRef tempRef = target.takeMessage().sender();
                Interleavings.runInParallel(() -> tempRef.tell("a"), () -> tempRef.tell("b"));
                Interleavings.assertTrue(
                        sharedRegistry.deadLetters.size() == 1
                                && !sharedRegistry.deadLetters.contains(future.getNow("")),
                        "a reply was lost: it is neither the future's result nor a dead letter");
            });
        }

        @Test
        void neverWaitsForTheReply() {
            DesignRules.of(AskPattern.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidThreadCreation()
                    .forbidSystemClock()
                    .forbidCalls(
                            "This call uses a thread or a timer of the JDK, which the simulator cannot control.",
                            "java\\.util\\.concurrent\\.Completable\\w+\\.(\\w+Async|\\w+Timeout|delayedExecutor)");
        }

        @Test
        void cleansUpAfterTheCallerCompletesTheFuture() {
            CompletableFuture<Object> succeeded = askTarget();
            succeeded.complete("fallback");
            assertCleanedUp(succeeded);

            for (Throwable failure : List.of(new IOException("aborted"), new TimeoutException(), new Error())) {
                CompletableFuture<Object> failed = askTarget();
                failed.completeExceptionally(failure);
                assertCleanedUp(failed);
            }
        }

        @Test
        void rejectsAReplyThatRacedWithAnyCompletion() {
            List<Consumer<CompletableFuture<Object>>> completions = List.of(
                    _ -> sendReply("reply"),
                    _ -> clock.advanceBy(TIMEOUT),
                    future -> future.cancel(false),
                    future -> future.complete("reply"));
            for (Consumer<CompletableFuture<Object>> completion : completions) {
                targetProbe.drainMessages();
                CompletableFuture<Object> future = askTarget();
                Predicate<Object> onReply =
                        List.copyOf(tempRefs.registeredRefs.values()).getLast();
                completion.accept(future);

                assertThat(onReply.test("reply"))
                        .as("Rule 12: onReply was called after the future completed, so it "
                                + "must return false for a dead letter")
                        .isFalse();
            }
        }

        @Test
        void cleansUpAfterAnyFailureOfTell() {
            FailureInjector.checkEachCall(injector -> {
                Recipient target = createTarget(sender -> {
                    injector.onCall("target.tell");
                    sender.tell(42);
                    injector.onCall("target.tell, after its reply");
                });
                injector.assertPropagates(
                        "ask rethrows what tell throws", () -> askSupport.ask(target, "question", TIMEOUT));

                assertNothingPending();
            });
        }

        @Test
        void cleansUpAfterANullMessage() {
            assertThrows(
                    "A null message cannot be sent",
                    NullPointerException.class,
                    () -> askSupport.ask(targetProbe, null, TIMEOUT));

            assertNothingPending();
        }

        @Test
        void cleansUpAfterATimeoutBeforeScheduleReturns() {
            Scheduler fastScheduler = (_, task) -> {
                task.run(); // The scheduler's thread may run the task this early.
                return () -> {};
            };

            assertCleanedUp(new AskPattern(tempRefs, fastScheduler).ask(targetProbe, "question", Duration.ofNanos(1)));
            assertThat(targetProbe.drainMessages())
                    .as("ask sends message, even if the timeout has already elapsed")
                    .containsExactly("question");
        }

        @Test
        void cleansUpAnAskThatACallbackStarts() {
            CompletableFuture<Object> second = askTarget().thenCompose(_ -> askTarget());
            sendReply("first");
            sendReply("second");

            assertThat(second).as("A callback of one ask may start another").isCompletedWithValue("second");
            assertNothingPending();
        }

        @Test
        void cleansUpOnlyTheCompletedAsk() {
            CallSequence.checkRandomSequences(60, 20, calls -> {
                FakeTempRefRegistry registry = new FakeTempRefRegistry();
                ManualClock scheduler = new ManualClock();
                AskSupport pattern = new AskPattern(registry, scheduler);
                List<CompletableFuture<Object>> futures = new ArrayList<>();
                List<ActorRef> senders = new ArrayList<>();
                Recipient target = createTarget(senders::add);
                List<Integer> indexes = List.of(0, 1, 2, 3);
                calls.addCommand(
                        "ask(target, message, %s s)",
                        List.of(1, 3),
                        seconds -> futures.add(pattern.ask(target, "question", Duration.ofSeconds(seconds))));
                calls.addCommand(
                                "reply to ask %s",
                                indexes, index -> senders.get(index).tell(index))
                        .onlyIfArgument(index -> index < futures.size());
                calls.addCommand(
                                "cancel ask %s",
                                indexes, index -> futures.get(index).cancel(false))
                        .onlyIfArgument(index -> index < futures.size());
                calls.addCommand("advance the clock by 1 s", () -> scheduler.advanceBy(Duration.ofSeconds(1)));
                calls.addInvariant(
                        "Rule 13: exactly the incomplete asks have a temporary ref and a timeout task", _ -> {
                            List<ActorRef> incomplete = IntStream.range(0, futures.size())
                                    .filter(index -> !futures.get(index).isDone())
                                    .mapToObj(senders::get)
                                    .toList();
                            assertThat(List.copyOf(registry.registeredRefs.keySet()))
                                    .isEqualTo(incomplete);
                            assertThat(scheduler.getPendingTaskCount()).isEqualTo(incomplete.size());
                        });
                calls.addFinalCheck("Rule 13: nothing of a completed ask is retained", _ -> {
                    scheduler.advanceBy(TIMEOUT);
                    Reachability.of(pattern, scheduler)
                            .assertNoneMatch(
                                    "Use local variables, not fields",
                                    reachable -> reachable instanceof Future<?> || senders.contains(reachable));
                });
            });
        }

        @Test
        @ModelChecked
        void acceptsEitherTheReplyOrTheTimeout() {
            Interleavings.checkInvariant("Rule 12: a reply is either the result or a dead letter.", 60, () -> {
                sharedRegistry = new FakeTempRefRegistry();
                TestProbe target = TestProbe.of("target");
                Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
                Scheduler scheduler = (_, task) -> {
                    tasks.add(task);
                    return () -> {};
                };
                CompletableFuture<Object> future = new AskPattern(sharedRegistry, scheduler).ask(target, "?", TIMEOUT);
                ActorRef tempRef = target.takeMessage().sender();
                Runnable timeoutTask = tasks.remove();
                Interleavings.runInParallel(() -> tempRef.tell("reply"), () -> timeoutTask.run());
                Interleavings.assertTrue(
                        future.isDone()
                                && sharedRegistry.deadLetters.size() == (future.isCompletedExceptionally() ? 1 : 0),
                        "the reply raced with the timeout, and is both or neither of the result and a dead letter");
                Interleavings.assertTrue(
                        sharedRegistry.registeredRefs.isEmpty(), "the temporary ref is still registered");
            });
        }

        @Test
        void hasNoDataRace() {
            DataRaces.of(AskPattern.class).calledByAnyThread("ask").assertNone("Several threads may call ask at once.");
        }

        @Test
        void ignoresATimeoutTaskThatStartedBeforeItWasCancelled() {
            List<Runnable> tasks = new ArrayList<>();
            AskSupport pattern = new AskPattern(tempRefs, (_, task) -> {
                tasks.add(task);
                return () -> {};
            });
            CompletableFuture<Object> answered = pattern.ask(targetProbe, "question", TIMEOUT);
            sendReply(42);
            CompletableFuture<Object> cancelled = pattern.ask(targetProbe, "question", TIMEOUT);
            cancelled.cancel(true);
            List.copyOf(tasks).forEach(Runnable::run);

            assertThat(answered).as("Rule 12: the future completes only once").isCompletedWithValue(42);
            assertThat(cancelled).as("Rule 12: the future completes only once").isCancelled();
            assertNothingPending();
        }

        @Test
        void rethrowsAnExceptionOfTellThatHasACause() {
            RuntimeException sendFailure = new CompletionException(new IllegalStateException("closed"));
            Recipient target = createTarget(_ -> {
                clock.advanceBy(TIMEOUT);
                throw sendFailure;
            });

            assertRethrows(
                    "ask rethrows what tell throws, even after the timeout",
                    sendFailure,
                    () -> askSupport.ask(target, "question", TIMEOUT));
            assertNothingPending();
        }

        private void assertCleanedUp(CompletableFuture<Object> future) {
            assertThat(future).as("Rule 12: the future must be complete by now").isDone();
            assertNothingPending();
        }

        private void assertNothingPending() {
            assertThat(tempRefs.registeredRefs)
                    .as("Rule 13: the temporary ref is still registered, so every ask leaks one")
                    .isEmpty();
            assertThat(clock.getPendingTaskCount())
                    .as("Rule 13: the timeout task is still scheduled, and retains the reply until it runs")
                    .isZero();
        }
    }

    private CompletableFuture<Object> askTarget() {
        return askSupport.ask(targetProbe, "question", TIMEOUT);
    }

    private ActorRef sendReply(Object message) {
        ActorRef tempRef = targetProbe.takeMessage().sender();
        tempRef.tell(message);
        return tempRef;
    }

    /** Returns a target that passes the sender of each request to {@code onRequest}, before {@code tell} returns. */
    private Recipient createTarget(Consumer<ActorRef> onRequest) {
        return new Recipient() {
            @Override
            public ActorPath path() {
                return targetProbe.path();
            }

            @Override
            public void tell(Object message, ActorRef sender) {
                onRequest.accept(sender);
            }
        };
    }
}
