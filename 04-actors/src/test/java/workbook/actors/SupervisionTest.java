package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Directive;
import workbook.actors.api.Props;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.testing.TestProbe;
import workbook.actors.spi.FailureHandler;
import workbook.kit.time.ManualClock;
import workbook.kit.time.MonotonicTime;
import workbook.testkit.Await;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.SeededValues;
import workbook.testkit.Step;

@Exercise
@Tag("04")
@Tag("4.7")
public class SupervisionTest extends ActorTestBase {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final FailureHandler.Failure FAILURE = new FailureHandler.Failure("poison", new IOException());

    /** Counts its messages in a field, and throws on the message {@code "poison"}. */
    private final class FailingActor extends ScriptedActor {
        private int handled;

        @Override
        public void receive(Object message) throws Exception {
            if (message.equals("poison")) {
                // Throw only twice, so that an implementation that retries fails an assertion instead of looping.
                logEvent("poison");
                if (Collections.frequency(eventLog, "child poison") <= 2) {
                    throw new IllegalStateException("poisoned");
                }
            } else {
                super.receive(message instanceof ActorCommand ? message : message + " #" + ++handled);
            }
        }
    }

    @Nested
    @Step(number = 1, title = "Resume or stop")
    class ResumeAndStop {
        @Test
        void resumeKeepsStateAndSkipsTheFailedMessage() {
            ActorRef child = createSupervisedActor(SupervisorStrategy.ofDirective(Directive.RESUME));
            Stream.of("one", "poison", "two").forEach(child::tell);
            awaitLogEntry("child two #2");
            awaitIdle(child);

            assertThat(eventLog)
                    .as("Rule 16: the failed message is not retried, and a resume calls no lifecycle callback")
                    .endsWith("child preStart", "child one #1", "child poison", "child two #2");
        }

        @Test
        @WorkbookEngineOnly
        void suspendsTheMailboxUntilTheParentDecides() {
            RecordingLifecycle actor = new RecordingLifecycle();
            FailureHandler failureHandler = new FaultHandling(actor, new ManualClock());
            FailureHandler.Failure repeated = new FailureHandler.Failure("poison", new IOException());
            for (FailureHandler.Failure failure : List.of(
                    repeated,
                    repeated,
                    new FailureHandler.Failure("other", new IllegalStateException("state")),
                    new FailureHandler.Failure("other", new StackOverflowError()))) {
                failureHandler.onFailure(failure);
                assertThat(actor.drainCalls())
                        .as("Rule 16: for every failure, only suspend the mailbox and notify the supervisor")
                        .containsExactlyInAnyOrder("suspendMailbox", "notifySupervisor");
                assertThat(actor.reportedFailure)
                        .as("Pass failure to notifySupervisor unchanged")
                        .isEqualTo(failure);

                failureHandler.onDirective(Directive.RESUME, SupervisorStrategy.DEFAULT.withLimit(0, MINUTE));
                assertThat(actor.drainCalls())
                        .as("RESUME keeps the instance, its children and its timers, whatever the restart limit")
                        .containsExactly("resumeMailbox");
            }
        }

        @Test
        void stopPublishesRemainingMessagesAsDeadLetters() {
            ActorRef child = createSupervisedActor(SupervisorStrategy.ofDecider(
                    cause -> cause instanceof IllegalStateException ? Directive.STOP : Directive.RESUME));
            Stream.of("poison", "next").forEach(child::tell);
            awaitDeadLetter("next");
            awaitLogEntry("child postStop");

            assertThat(eventLog)
                    .as("STOP stops the actor before it handles another message")
                    .endsWith("child poison", "child postStop");
        }

        @Test
        @WorkbookEngineOnly
        void suspendsBeforeNotifyingAndStopsWithoutResuming() {
            RecordingLifecycle actor = new RecordingLifecycle();
            FailureHandler failureHandler = new FaultHandling(actor, new ManualClock());
            failureHandler.onFailure(FAILURE);
            assertThat(actor.drainCalls())
                    .as("Rule 16: suspend the mailbox first, then notify the supervisor")
                    .containsExactly("suspendMailbox", "notifySupervisor");
            failureHandler.onDirective(Directive.STOP, SupervisorStrategy.DEFAULT);

            assertStopped(actor.drainCalls(), "The directive is STOP");
        }
    }

    @Nested
    @Step(number = 2, title = "Restart")
    class Restarting {
        @Test
        void restartKeepsTheRefAndTheMailbox() {
            ActorRef child = createSupervisedActor(SupervisorStrategy.DEFAULT);
            Stream.of("one", "poison", "two").forEach(child::tell);
            Await.waitUntil(
                    "the message after the failed one is handled (rule 17: a restart keeps the mailbox)",
                    () -> eventLog.toString().contains("two"));
            awaitIdle(child);

            assertThat(eventLog)
                    .as("Rule 17: the old instance stops, and a new instance starts with its initial state")
                    .endsWith("child poison", "child postStop", "child constructor", "child preStart", "child two #1");
        }

        @Test
        void restartStopsChildrenWithoutNotifyingWatchers() {
            ActorRef child = createSupervisedActor(SupervisorStrategy.DEFAULT);
            MessageRecorder watcher = MessageRecorder.create(system, context -> context.watch(child));
            createChild(child, "grandchild");
            child.tell("poison");
            awaitIdle(child);

            assertThat(eventLog)
                    .as("Rule 17: the old instance's children stop before the new one starts")
                    .containsSubsequence("child poison", "grandchild postStop", "child constructor");
            assertThat(watcher.drainMessages())
                    .as("A restart sends no Terminated to watchers")
                    .isEmpty();
        }

        @Test
        void restartCancelsTimers() {
            ActorRef child = createSupervisedActor(SupervisorStrategy.DEFAULT);
            sendCommand(
                    child, context -> context.timers().startTimerWithFixedDelay("sweep", "tick", Duration.ofHours(1)));
            child.tell("poison");
            boolean active = evaluateInActor(child, context -> context.timers().isTimerActive("sweep"));

            assertThat(active)
                    .as("Rule 17: the old instance's timer is still active after the restart")
                    .isFalse();
        }

        @Test
        @WorkbookEngineOnly
        void restartWaitsForChildrenAndRunsItsStepsInOrder() {
            RecordingLifecycle actor = new RecordingLifecycle();
            FailureHandler failureHandler = new FaultHandling(actor, new ManualClock());
            Cycles.checkCycles("restart", _ -> {
                failureHandler.onFailure(FAILURE);
                assertThat(actor.drainCalls())
                        .as("Rule 16: every instance is suspended and reported when it fails")
                        .containsExactly("suspendMailbox", "notifySupervisor");
                failureHandler.onDirective(Directive.RESTART, SupervisorStrategy.DEFAULT);
                assertThat(actor.drainCalls())
                        .as("Rule 17: call stopChildren. The children have not stopped yet, so the restart must wait")
                        .containsOnlyOnce("stopChildren")
                        .doesNotContain("stopInstance", "startInstance", "resumeMailbox", "stop");
                actor.onAllStopped.run();

                List<String> calls = actor.drainCalls();
                assertThat(calls)
                        .as("Rule 17: cancel timers after postStop, which may start one, and before the new preStart")
                        .containsSubsequence("stopInstance", "cancelTimers", "startInstance")
                        .as("Rule 17: after the children have stopped, replace the "
                                + "instance once and resume the mailbox")
                        .containsOnlyOnce("stopInstance", "startInstance", "resumeMailbox")
                        .doesNotContain("stop", "suspendMailbox", "notifySupervisor");
                assertThat(calls.subList(calls.indexOf("startInstance"), calls.size()))
                        .as("Rule 17: the new instance keeps the timers and the children that its preStart creates")
                        .doesNotContain("cancelTimers", "stopChildren");
            });
        }
    }

    @Nested
    @Step(number = 3, title = "Limit the restarts")
    class RestartLimit {
        @Test
        void stopsTheActorWhenTheLimitIsExceeded() {
            ActorRef child = createSupervisedActor(SupervisorStrategy.DEFAULT.withLimit(1, Duration.ofDays(1)));
            Stream.of("poison", "one", "poison", "two").forEach(child::tell);
            Await.waitUntil(
                    "the last message is handled or is a dead letter",
                    () -> eventLog.toString().contains("two")
                            || systemEvents.stream().anyMatch(SystemEvent.DeadLetter.class::isInstance));

            assertThat(eventLog)
                    .as("Rule 18: a limit of 1 allows one restart, and stops the actor at the second failure")
                    .contains("child one #1")
                    .doesNotContain("child two #1");
        }

        @Test
        @WorkbookEngineOnly
        void stopsImmediatelyWithALimitOfZero() {
            for (int second : List.of(0, 1, 60, 1000)) {
                assertThat(countAllowedRestarts(0, second))
                        .as("Rule 18: a limit of 0 allows no restart, here at %d s", second)
                        .isZero();
            }
        }

        @Test
        @WorkbookEngineOnly
        void startsTheWindowAtTheFirstRestart() {
            assertThat(countAllowedRestarts(2, 50, 70, 109))
                    .as("Rule 18: the window started at 50 s, so the third failure, at 109 s, exceeds the limit")
                    .isEqualTo(2);
            assertThat(countAllowedRestarts(2, 50, 70, 110))
                    .as("Rule 18: the window that started at 50 s has expired at 110 s, which resets the count")
                    .isEqualTo(3);
        }

        @Test
        @WorkbookEngineOnly
        void usesAFixedRatherThanSlidingWindow() {
            assertThat(countAllowedRestarts(2, 0, 59, 61, 62, 63))
                    .as("Rule 18: one window runs from 0 s and the next from 61 s; each allows two restarts")
                    .isEqualTo(4);
        }

        @Test
        @WorkbookEngineOnly
        void doesNotCountResumeAsARestart() {
            SupervisedActor actor = new SupervisedActor(2, MINUTE);
            actor.applyDirective(Directive.RESUME);
            actor.clock.advanceBy(Duration.ofSeconds(30));
            for (int count = 0; count < 2; count++) {
                actor.applyDirective(Directive.RESUME);
                actor.assertRestarts("Rule 18: only restarts count");
            }
            actor.clock.advanceBy(Duration.ofSeconds(45));
            assertThat(actor.applyDirective(Directive.RESUME))
                    .as("Rule 16: a resume only resumes the mailbox, even at the restart limit")
                    .containsExactly("resumeMailbox");

            actor.assertStops("Rule 18: a resume neither starts a window nor resets the count");
        }

        @Test
        @WorkbookEngineOnly
        void usesOnlyTheInjectedClock() {
            DesignRules.of(FaultHandling.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidLocks()
                    .forbidSystemClock();
        }

        @Test
        @WorkbookEngineOnly
        void allowsMaxRestartsInEveryWindow() {
            SeededValues.checkSizes("maxRestarts", 1, 130, maxRestarts -> {
                SupervisedActor actor = new SupervisedActor(maxRestarts, MINUTE);
                Cycles.checkCycles("window", _ -> {
                    actor.clock.advanceBy(MINUTE);
                    for (int count = 1; count <= maxRestarts; count++) {
                        actor.assertRestarts("Rule 18: this is restart " + count + " in the window");
                    }
                });
                actor.assertStops("Rule 18: this restart exceeds maxRestarts");
            });
        }

        @Test
        @WorkbookEngineOnly
        void expiresAWindowOfAnyLengthExactly() {
            SeededValues.checkDurations("window", window -> {
                // The origin of a monotonic clock is arbitrary, so a time may be zero or negative.
                for (Duration startTime : List.of(
                        Duration.ZERO,
                        Duration.ofNanos(-1),
                        Duration.ofDays(-900),
                        Duration.ofDays(900).plusNanos(999_999))) {
                    for (int expiredCount = 0; expiredCount < 3; expiredCount++) {
                        SupervisedActor actor = new SupervisedActor(1, window);
                        actor.clock.advanceBy(startTime);
                        actor.assertRestarts("Rule 18: the first restart starts a window, at " + actor.clock.now());
                        for (int count = 0; count < expiredCount; count++) {
                            actor.clock.advanceBy(
                                    count == 0 ? window : window.multipliedBy(5).dividedBy(2));
                            actor.assertRestarts("Rule 18: the previous window has expired");
                        }
                        actor.clock.advanceBy(window.minusNanos(1));
                        actor.assertStops("Rule 18: 1 ns remains of the window that the previous restart started");
                    }
                }
            });
        }

        @Test
        @WorkbookEngineOnly
        void countsARestartWhenItsDirectiveArrives() {
            SupervisedActor actor = new SupervisedActor(1, MINUTE);
            actor.directiveDelay = Duration.ofSeconds(40);
            actor.assertRestarts("Rule 18: this is the first restart");
            actor.directiveDelay = Duration.ZERO;
            actor.clock.advanceBy(Duration.ofSeconds(30));

            actor.assertStops("Rule 18: the window started with the directive 30 s ago, not with the failure 70 s ago");
        }

        @Test
        @WorkbookEngineOnly
        void countsTheRestartsOfEachActorSeparately() {
            SupervisedActor first = new SupervisedActor(1, MINUTE);
            first.assertRestarts("Rule 18: this is the first restart");
            new SupervisedActor(1, MINUTE)
                    .assertRestarts("Rule 18: another actor has its own count. Is a field static?");

            first.assertStops("Rule 18: this is the second restart of the first actor");
        }

        @Test
        @WorkbookEngineOnly
        void ignoresTheTimeThatTheChildrenTakeToStop() {
            SupervisedActor actor = new SupervisedActor(1, MINUTE);
            actor.childStopDelay = Duration.ofSeconds(40);
            Cycles.checkCycles("window", _ -> {
                actor.assertRestarts("Rule 18: a window starts with its directive, not when the children have stopped");
                actor.clock.advanceBy(Duration.ofSeconds(20));
            });
            actor.assertRestarts("Rule 18: the previous window has expired");

            actor.assertStops("Rule 18: this directive arrives 40 s into the window, whenever the children stop");
        }

        @Test
        @WorkbookEngineOnly
        void countsTheRestartsOfAnActorWithNoChildren() {
            SupervisedActor actor = new SupervisedActor(2, MINUTE);
            actor.lifecycle.hasChildren = false;
            actor.assertRestarts("Rule 17: with no children, stopChildren runs its callback before it returns");
            actor.assertRestarts("Rule 18: this is the second restart");

            actor.assertStops("Rule 18: this is the third restart");
        }

        @Test
        @WorkbookEngineOnly
        void countsRestartsWithDifferentCausesTogether() {
            SupervisedActor actor = new SupervisedActor(2, MINUTE);
            actor.assertRestarts("Rule 18: this is the first restart");
            actor.failure = new FailureHandler.Failure("other", new StackOverflowError());
            actor.assertRestarts("Rule 18: this is the second restart");
            actor.failure = new FailureHandler.Failure(3, new InterruptedException());

            actor.assertStops("Rule 18: this is the third restart, whatever its message and its cause");
        }

        @Test
        @WorkbookEngineOnly
        void appliesANewStrategyInTheNextWindow() {
            SupervisedActor actor = new SupervisedActor(1, MINUTE);
            actor.assertRestarts("Rule 18: this is the first restart");
            actor.clock.advanceBy(Duration.ofHours(2));
            actor.applyDirective(Directive.RESUME);
            actor.clock.advanceBy(Duration.ofMinutes(30));
            actor.maxRestarts = 2;
            actor.window = Duration.ofHours(1);
            actor.assertRestarts("Rule 18: the previous window has expired");
            actor.assertRestarts("Rule 18: the strategy of this window allows 2 restarts");
            actor.clock.advanceBy(Duration.ofMinutes(59));

            actor.assertStops("Rule 18: this window lasts an hour, and a restart began it 59 minutes ago");
        }

        @Test
        @WorkbookEngineOnly
        void stillLimitsRestartsWhenTheNewLimitIsBelowTheCount() {
            SupervisedActor actor = new SupervisedActor(3, MINUTE);
            actor.assertRestarts("Rule 18: this is the first restart");
            actor.assertRestarts("Rule 18: this is the second restart");
            actor.maxRestarts = 1;

            // Either limit may apply in this window, so the third directive may restart or stop the actor.
            if (!actor.applyDirective(Directive.RESTART).contains("stop")) {
                actor.assertStops("Rule 18: a fourth restart exceeds both the old limit of 3 and the new limit of 1");
            }
        }

        /** Fails an actor at each of {@code seconds}, with a one-minute window, and returns the restart count. */
        private int countAllowedRestarts(int maxRestarts, int... seconds) {
            SupervisedActor actor = new SupervisedActor(maxRestarts, MINUTE);
            List<String> calls = new ArrayList<>();
            for (int i = 0; i < seconds.length && !calls.contains("stop"); i++) {
                actor.clock.advanceBy(
                        Duration.ofSeconds(seconds[i]).minus(actor.clock.now().durationSince(MonotonicTime.START)));
                calls.addAll(actor.applyDirective(Directive.RESTART));
            }
            return Collections.frequency(calls, "startInstance");
        }
    }

    /** Records the name of each lifecycle operation. */
    private static final class RecordingLifecycle implements FailureHandler.ActorLifecycle {
        private final List<String> calls = new ArrayList<>();
        FailureHandler.Failure reportedFailure;
        Runnable onAllStopped;
        boolean hasChildren = true;

        List<String> drainCalls() {
            List<String> drained = List.copyOf(calls);
            calls.clear();
            return drained;
        }

        @Override
        public ActorRef self() {
            return TestProbe.of("child");
        }

        @Override
        public void notifySupervisor(FailureHandler.Failure failure) {
            calls.add("notifySupervisor");
            reportedFailure = failure;
        }

        @Override
        public void stopChildren(Runnable callback) {
            calls.add("stopChildren");
            if (hasChildren) {
                onAllStopped = callback;
            } else {
                callback.run();
            }
        }

        @Override
        public void suspendMailbox() {
            calls.add("suspendMailbox");
        }

        @Override
        public void resumeMailbox() {
            calls.add("resumeMailbox");
        }

        @Override
        public void stopInstance() {
            calls.add("stopInstance");
        }

        @Override
        public void startInstance() {
            calls.add("startInstance");
        }

        @Override
        public void cancelTimers() {
            calls.add("cancelTimers");
        }

        @Override
        public void stop() {
            calls.add("stop");
        }
    }

    /** Drives one {@link FaultHandling} through whole failures, as the runtime does. */
    private static final class SupervisedActor {
        final ManualClock clock = new ManualClock();
        Duration directiveDelay = Duration.ZERO;
        Duration childStopDelay = Duration.ZERO;
        FailureHandler.Failure failure = FAILURE;
        int maxRestarts;
        Duration window;
        final RecordingLifecycle lifecycle = new RecordingLifecycle();
        private final FailureHandler failureHandler = new FaultHandling(lifecycle, clock);

        SupervisedActor(int maxRestarts, Duration window) {
            this.maxRestarts = maxRestarts;
            this.window = window;
        }

        /** Reports a failure, applies {@code directive}, and returns the resulting lifecycle operations. */
        List<String> applyDirective(Directive directive) {
            failureHandler.onFailure(failure);
            assertThat(lifecycle.drainCalls())
                    .as("Rule 16: every failure is reported, even at the restart limit: the parent may resume")
                    .containsExactly("suspendMailbox", "notifySupervisor");
            lifecycle.onAllStopped = () -> {};
            clock.advanceBy(directiveDelay);
            failureHandler.onDirective(
                    directive, SupervisorStrategy.ofDirective(directive).withLimit(maxRestarts, window));
            clock.advanceBy(childStopDelay);
            lifecycle.onAllStopped.run();
            return lifecycle.drainCalls();
        }

        void assertRestarts(String reason) {
            assertThat(applyDirective(Directive.RESTART))
                    .as("%s, so the actor must restart", reason)
                    .containsSubsequence("stopChildren", "stopInstance", "cancelTimers", "startInstance")
                    .containsOnlyOnce("startInstance", "resumeMailbox")
                    .doesNotContain("stop");
        }

        void assertStops(String reason) {
            assertStopped(applyDirective(Directive.RESTART), reason);
        }
    }

    private static void assertStopped(List<String> calls, String reason) {
        assertThat(calls)
                .as("%s, so call stop, which also stops the children and then the instance", reason)
                .containsOnlyOnce("stop")
                .doesNotContain("stopInstance", "startInstance", "resumeMailbox");
    }

    private ActorRef createSupervisedActor(SupervisorStrategy strategy) {
        ActorRef parent = system.actorOf(
                Props.of(() -> new ScriptedActor() {
                    @Override
                    public SupervisorStrategy supervisorStrategy() {
                        return strategy;
                    }
                }),
                "parent");
        return evaluateInActor(parent, context -> context.actorOf(Props.of(FailingActor::new), "child"));
    }
}
