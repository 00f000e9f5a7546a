package workbook.machines.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static workbook.machines.table.DoorState.*;
import static workbook.machines.table.DoorState.DoorEventType.*;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.machines.internal.table.DenseTransitionTable;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Step;

@Exercise
@Tag("03")
@Tag("3.3")
public class TableStateMachineTest {
    private final List<Transition<List<String>, DoorState, DoorState.DoorEventType, String>> transitions =
            new ArrayList<>();
    private final List<String> log = new ArrayList<>();
    private final List<String> listenerCalls = new ArrayList<>();
    private final List<StateMachine<DoorState, DoorState.DoorEventType, String>> doors = new ArrayList<>();

    /** Creates the machine under test. A subclass overrides this to test another implementation of the contract. */
    protected <O, S extends Enum<S>, T extends Enum<T>, E> StateMachine<S, T, E> createMachine(
            TransitionTable<O, S, T, E> table, O operand, TransitionListener<S, T> listener) {
        return new TableStateMachine<>(table, operand, listener);
    }

    private StateMachine<DoorState, DoorState.DoorEventType, String> createDoorMachine() {
        int index = doors.size();
        doors.add(createMachine(
                new DenseTransitionTable<>(CLOSED, transitions),
                log,
                (from, on, to) -> listenerCalls.add(
                        from + " " + on + " " + to + ", now " + doors.get(index).getCurrentState())));
        return doors.get(index);
    }

    private void addSingleArc(
            DoorState from, DoorState.DoorEventType on, DoorState to, SingleArcTransition<List<String>, String> hook) {
        transitions.add(new Transition.SingleArc<>(from, on, to, hook));
    }

    private void addTurnKeyMultipleArc(MultipleArcTransition<List<String>, String, DoorState> multipleArcHook) {
        transitions.add(new Transition.MultipleArc<>(CLOSED, TURN_KEY, Set.of(CLOSED, LOCKED), multipleArcHook));
    }

    private void assertNoTransition(StateMachine<DoorState, DoorState.DoorEventType, String> door) {
        assertThat(door.getCurrentState())
                .as("Rule 2: a transition that fails leaves the state unchanged")
                .isEqualTo(CLOSED);
        assertThat(listenerCalls)
                .as("the listener is notified only of completed transitions")
                .isEmpty();
    }

    @Nested
    @Step(number = 1, title = "Perform a single-arc transition")
    class SingleArcs {
        @Test
        void runsTheHookOnceAndChangesState() {
            addSingleArc(CLOSED, PUSH, OPEN, List::add);
            var door = createDoorMachine();

            assertThat(door.doTransition(PUSH, "gently"))
                    .as("doTransition returns the new state")
                    .isEqualTo(OPEN);
            assertThat(door.getCurrentState())
                    .as("the state after the transition")
                    .isEqualTo(OPEN);
            assertThat(log).as("the calls of the transition hook").containsExactly("gently");
        }

        @Test
        void runsTheHookBeforeAndTheListenerAfterTheStateChange() {
            addSingleArc(
                    CLOSED,
                    PUSH,
                    OPEN,
                    (operand, event) -> operand.add("hook at " + doors.get(0).getCurrentState()));

            createDoorMachine().doTransition(PUSH, "");

            assertThat(log).as("the calls of the transition hook").containsExactly("hook at CLOSED");
            assertThat(listenerCalls)
                    .as("the listener calls, each with the state during the call")
                    .containsExactly("CLOSED PUSH OPEN, now OPEN");
        }

        @Test
        void keepsTheStateAndNotifiesTheListenerOnAnIgnoredEvent() {
            transitions.add(new Transition.Ignored<>(CLOSED, KNOCK));

            assertThat(createDoorMachine().doTransition(KNOCK, ""))
                    .as("an ignored event keeps the state")
                    .isEqualTo(CLOSED);
            assertThat(listenerCalls)
                    .as("the listener calls, each with the state during the call")
                    .containsExactly("CLOSED KNOCK CLOSED, now CLOSED");
        }

        @Test
        void throwsForAnEventWithNoTransition() {
            addSingleArc(CLOSED, PUSH, OPEN, List::add);
            var door = createDoorMachine();

            assertThat(assertThrows(
                            "Rule 2: an event with no transition is an error",
                            InvalidStateTransitionException.class,
                            () -> door.doTransition(PULL, "")))
                    .as("the message names the event type and the state")
                    .hasMessageContainingAll("PULL", "CLOSED");
            assertNoTransition(door);
        }

        @Test
        void keepsTheStateWhenAHookThrows() {
            addSingleArc(CLOSED, PUSH, OPEN, (operand, event) -> Integer.parseInt(event));
            var door = createDoorMachine();

            assertThrows(
                    "an exception from a hook propagates",
                    NumberFormatException.class,
                    () -> door.doTransition(PUSH, "jammed"));
            assertNoTransition(door);
        }

        @Test
        void runsTheHookAndTheListenerForEveryRepeatedTransition() {
            addSingleArc(CLOSED, PUSH, OPEN, List::add);
            addSingleArc(OPEN, PUSH, OPEN, List::add);
            transitions.add(new Transition.Ignored<>(OPEN, KNOCK));
            addSingleArc(OPEN, PULL, CLOSED, List::add);
            var door = createDoorMachine();

            Cycles.checkCycles("open-close cycle", _ -> {
                log.clear();
                listenerCalls.clear();
                assertThat(Stream.of(PUSH, PUSH, KNOCK, PULL).map(type -> door.doTransition(type, type.name())))
                        .as("the results of doTransition for PUSH, PUSH, KNOCK and PULL")
                        .containsExactly(OPEN, OPEN, OPEN, CLOSED);
                assertThat(log).as("the events that the hooks received").containsExactly("PUSH", "PUSH", "PULL");
                assertThat(listenerCalls)
                        .as("the listener is notified of every transition, even to the same state")
                        .containsExactly(
                                "CLOSED PUSH OPEN, now OPEN",
                                "OPEN PUSH OPEN, now OPEN",
                                "OPEN KNOCK OPEN, now OPEN",
                                "OPEN PULL CLOSED, now CLOSED");
            });
        }

        @Test
        void keepsTheCurrentStateAndNotTheInitialStateAfterAFailure() {
            addSingleArc(CLOSED, PUSH, OPEN, List::add);
            addSingleArc(OPEN, PULL, CLOSED, (operand, event) -> Integer.parseInt(event));
            var door = createDoorMachine();
            door.doTransition(PUSH, "");

            assertThat(assertThrows(
                            "Rule 2: OPEN has no transition for PUSH",
                            InvalidStateTransitionException.class,
                            () -> door.doTransition(PUSH, "")))
                    .as("the message names the current state")
                    .hasMessageContaining("OPEN");
            assertThrows(
                    "an exception from a hook propagates",
                    NumberFormatException.class,
                    () -> door.doTransition(PULL, "jammed"));
            assertThat(door.getCurrentState())
                    .as("Rule 2: the state after two failures at OPEN")
                    .isEqualTo(OPEN);
        }
    }

    @Nested
    @Step(number = 2, title = "Perform a multiple-arc transition")
    class MultipleArcs {
        @Test
        void entersTheStateThatTheHookReturns() {
            addTurnKeyMultipleArc((operand, key) -> {
                operand.add(key);
                return key.equals("right key") ? LOCKED : CLOSED;
            });
            var door = createDoorMachine();

            assertThat(door.doTransition(TURN_KEY, "wrong key"))
                    .as("doTransition returns the state that the hook returned")
                    .isEqualTo(CLOSED);
            assertThat(door.doTransition(TURN_KEY, "right key"))
                    .as("doTransition returns the state that the hook returned")
                    .isEqualTo(LOCKED);
            assertThat(log)
                    .as("a multiple-arc hook runs once for each event")
                    .containsExactly("wrong key", "right key");
            assertThat(listenerCalls)
                    .as("the listener calls, each with the state during the call")
                    .endsWith("CLOSED TURN_KEY LOCKED, now LOCKED");
        }

        @Test
        void throwsForAnUndeclaredTarget() {
            addTurnKeyMultipleArc((operand, key) -> BROKEN);
            var door = createDoorMachine();

            assertThat(assertThrows(
                            "Rule 3: a multiple-arc hook must return one of the declared target states",
                            InvalidStateTransitionException.class,
                            () -> door.doTransition(TURN_KEY, "")))
                    .as("the message names the event type and the state")
                    .hasMessageContainingAll("TURN_KEY", "CLOSED");
            assertNoTransition(door);
        }

        @Test
        void rejectsTheCurrentStateIfItIsNotADeclaredTarget() {
            transitions.add(new Transition.MultipleArc<>(CLOSED, PUSH, Set.of(OPEN), (operand, event) -> CLOSED));
            var door = createDoorMachine();

            assertThrows(
                    "Rule 3: the hook returns CLOSED, but its transition declares only OPEN",
                    InvalidStateTransitionException.class,
                    () -> door.doTransition(PUSH, ""));
            assertNoTransition(door);
        }

        @Test
        void notifiesTheListenerOnceWhenTheHookReturnsTheCurrentState() {
            addTurnKeyMultipleArc((operand, key) -> doors.getFirst().getCurrentState());

            createDoorMachine().doTransition(TURN_KEY, "");

            assertThat(listenerCalls).as("the listener calls").containsExactly("CLOSED TURN_KEY CLOSED, now CLOSED");
        }

        @Test
        @SuppressWarnings("NullAway") // The hook violates its contract on purpose.
        void treatsNullAsAnUndeclaredTarget() {
            addTurnKeyMultipleArc((operand, key) -> null);
            var door = createDoorMachine();

            assertThrows(
                    "Rule 3: null is not a declared target",
                    InvalidStateTransitionException.class,
                    () -> door.doTransition(TURN_KEY, ""));
            assertNoTransition(door);
        }
    }

    @Nested
    @Step(number = 3, title = "Reject a reentrant transition")
    class Reentrancy {
        private static final String REENTRANCY_RULE =
                "Rule 4: a hook posts events, and a reentrant doTransition call is rejected";

        @BeforeEach
        void addPushTransition() {
            addSingleArc(CLOSED, PUSH, OPEN, List::add);
        }

        @Test
        void rejectsAReentrantTransitionFromASingleArcHook() {
            addSingleArc(CLOSED, KNOCK, BROKEN, (operand, event) -> doors.get(0).doTransition(PUSH, "inner"));

            assertReentrancyRejected(KNOCK);
        }

        @Test
        void rejectsAReentrantTransitionFromAMultipleArcHook() {
            addTurnKeyMultipleArc((operand, key) -> doors.get(0).doTransition(PUSH, "inner"));

            assertReentrancyRejected(TURN_KEY);
        }

        private void assertReentrancyRejected(DoorState.DoorEventType outer) {
            var door = createDoorMachine();

            assertThrows(REENTRANCY_RULE, IllegalStateException.class, () -> door.doTransition(outer, ""));
            assertThat(log).as("the inner hook must not run").isEmpty();
            assertNoTransition(door);
            try {
                door.doTransition(PUSH, "");
            } catch (IllegalStateException rejected) {
                fail("Rule 4: the machine is still usable after a hook throws, but it rejected the next event");
            }
        }

        @Test
        void allowsAHookToTransitionAnotherMachine() {
            addSingleArc(CLOSED, KNOCK, BROKEN, (operand, event) -> doors.get(1).doTransition(PUSH, ""));
            var first = createDoorMachine();
            var second = createDoorMachine();

            first.doTransition(KNOCK, "");

            assertThat(List.of(first.getCurrentState(), second.getCurrentState()))
                    .as("Rule 4 forbids only a call on the same machine")
                    .containsExactly(BROKEN, OPEN);
        }

        @Test
        void rejectsEveryReentrantCallOfAHookThatCatchesTheException() {
            transitions.add(new Transition.Ignored<>(CLOSED, PULL));
            addSingleArc(CLOSED, KNOCK, BROKEN, (operand, event) -> {
                if (event.equals("outer")) {
                    for (DoorState.DoorEventType inner : List.of(PULL, PUSH, KNOCK, PUSH)) {
                        assertThrows(
                                REENTRANCY_RULE + " each time, and for each kind of transition, here " + inner,
                                IllegalStateException.class,
                                () -> doors.getFirst().doTransition(inner, "inner"));
                    }
                }
            });

            createDoorMachine().doTransition(KNOCK, "outer");

            assertThat(listenerCalls)
                    .as("only the outer transition completes")
                    .containsExactly("CLOSED KNOCK BROKEN, now BROKEN");
        }

        @Test
        void isUsableAfterAHookThrowsAnyThrowable() {
            FailureInjector.checkEachCall(injector -> {
                transitions.clear();
                addSingleArc(CLOSED, KNOCK, CLOSED, (operand, event) -> injector.onCall("the single-arc hook"));
                addTurnKeyMultipleArc((operand, key) -> {
                    injector.onCall("the multiple-arc hook");
                    return CLOSED;
                });
                var door = createDoorMachine();

                for (DoorState.DoorEventType type : List.of(KNOCK, TURN_KEY, KNOCK)) {
                    listenerCalls.clear();
                    boolean failedEarlier = injector.findInjectedFailure().isPresent();
                    injector.assertPropagates(
                            "A hook's throwable propagates unchanged, and the machine is still usable",
                            () -> door.doTransition(type, ""));
                    if (!failedEarlier && injector.findInjectedFailure().isPresent()) {
                        assertNoTransition(door);
                    }
                }
            });
        }

        @Test
        void isUsableAfterAnInvalidEventAndAnUndeclaredTarget() {
            addTurnKeyMultipleArc((operand, key) -> BROKEN);
            var door = createDoorMachine();

            for (DoorState.DoorEventType invalid : List.of(PULL, TURN_KEY, PULL, TURN_KEY)) {
                assertThrows(
                        "Rules 2 and 3: each failure leaves the machine usable",
                        InvalidStateTransitionException.class,
                        () -> door.doTransition(invalid, ""));
            }

            assertDoesNotThrow("The machine is still usable after an invalid event", () -> door.doTransition(PUSH, ""));
        }

        @Test
        void allowsTheListenerToStartTheNextTransition() {
            addSingleArc(OPEN, PULL, LOCKED, List::add);
            doors.add(createMachine(new DenseTransitionTable<>(CLOSED, transitions), log, (from, on, to) -> {
                if (to == OPEN) {
                    doors.getFirst().doTransition(PULL, "second");
                }
            }));

            assertDoesNotThrow(
                    "The listener is not a hook, so it may call doTransition",
                    () -> doors.getFirst().doTransition(PUSH, "first"));
            assertThat(doors.getFirst().getCurrentState())
                    .as("the state after both transitions")
                    .isEqualTo(LOCKED);
        }

        @Test
        void completesTheTransitionEvenIfTheListenerThrows() {
            addSingleArc(OPEN, PULL, LOCKED, List::add);
            FailureInjector.checkEachCall(injector -> {
                var door = createMachine(
                        new DenseTransitionTable<>(CLOSED, transitions),
                        log,
                        (from, on, to) -> injector.onCall("the listener"));

                for (DoorState.DoorEventType type : List.of(PUSH, PULL)) {
                    injector.assertPropagates(
                            "The listener's throwable propagates, and the state stays changed",
                            () -> door.doTransition(type, ""));
                }
                assertThat(door.getCurrentState())
                        .as("the state after both transitions")
                        .isEqualTo(LOCKED);
            });
        }

        @Test
        void rejectsAReentrantCallDuringAndAfterAHookOfAnotherMachine() {
            Runnable assertRejected = () -> assertThrows(
                    REENTRANCY_RULE + ", even if a hook of another machine has started since",
                    IllegalStateException.class,
                    () -> doors.getFirst().doTransition(PUSH, "inner"));
            addSingleArc(CLOSED, PULL, LOCKED, (operand, event) -> assertRejected.run());
            addSingleArc(CLOSED, KNOCK, BROKEN, (operand, event) -> {
                doors.get(1).doTransition(PULL, "");
                assertRejected.run();
            });
            var first = createDoorMachine();
            createDoorMachine();

            assertThat(first.doTransition(KNOCK, ""))
                    .as("the outer transition completes")
                    .isEqualTo(BROKEN);
        }

        @Test
        void notifiesTheListenerAfterEachKindOfTransitionIsComplete() {
            transitions.add(new Transition.Ignored<>(CLOSED, KNOCK));
            addSingleArc(CLOSED, PULL, CLOSED, List::add);
            addTurnKeyMultipleArc((operand, key) -> CLOSED);
            for (DoorState.DoorEventType type : List.of(KNOCK, PULL, TURN_KEY)) {
                FailureInjector.checkEachCall(injector -> {
                    listenerCalls.clear();
                    doors.add(createMachine(new DenseTransitionTable<>(CLOSED, transitions), log, (from, on, to) -> {
                        listenerCalls.add(on.name());
                        injector.onCall("the listener");
                        if (listenerCalls.size() == 1) {
                            doors.getLast().doTransition(type, "");
                        }
                    }));

                    injector.assertPropagates(
                            "The listener of " + type + " may call doTransition, and its throwable propagates",
                            () -> doors.getLast().doTransition(type, ""));
                    if (injector.findInjectedFailure().isEmpty()) {
                        assertThat(listenerCalls)
                                .as("the listener is also notified of the transition that it starts")
                                .containsExactly(type.name(), type.name());
                    }
                });
            }
        }

        @Test
        void propagatesAHook_sExceptionOfATypeThatTheMachineAlsoThrows() {
            for (RuntimeException failure :
                    List.of(new IllegalStateException(), new InvalidStateTransitionException(OPEN, PULL))) {
                transitions.clear();
                addSingleArc(CLOSED, KNOCK, OPEN, (operand, event) -> {
                    throw failure;
                });
                addTurnKeyMultipleArc((operand, key) -> {
                    throw failure;
                });
                var door = createDoorMachine();

                for (DoorState.DoorEventType type : List.of(KNOCK, TURN_KEY, KNOCK)) {
                    assertRethrows(
                            "A hook's exception propagates unchanged", failure, () -> door.doTransition(type, ""));
                    assertNoTransition(door);
                }
            }
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(TableStateMachine.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls();
        }
    }
}
