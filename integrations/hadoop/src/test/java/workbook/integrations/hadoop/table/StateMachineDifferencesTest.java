package workbook.integrations.hadoop.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static workbook.machines.table.DoorState.*;
import static workbook.machines.table.DoorState.DoorEventType.*;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.state.InvalidStateTransitionException;
import org.apache.hadoop.yarn.state.StateMachine;
import org.apache.hadoop.yarn.state.StateMachineFactory;
import org.apache.hadoop.yarn.state.StateTransitionListener;
import org.junit.jupiter.api.Test;
import workbook.machines.table.DoorState;
import workbook.machines.table.Transition;
import workbook.testkit.conformance.KnownDifference;
import workbook.testkit.conformance.KnownDifferences;

/** Verifies the behavior of Hadoop's state machine, without an adapter, where it differs from the workbook's. */
@KnownDifferences(
        value = "Hadoop's state machine",
        contracts = {HadoopFactoryAdapterTest.class, HadoopStateMachineAdapterTest.class})
class StateMachineDifferencesTest {
    private final StateMachineFactory<List<Object>, DoorState, DoorState.DoorEventType, String> emptyFactory =
            new StateMachineFactory<>(CLOSED);
    private final List<Object> log = new ArrayList<>();
    private StateMachine<DoorState, DoorState.DoorEventType, String> machine;

    @Test
    @KnownDifference(
            value = "A duplicate transition",
            fails = {
                "rejectsADuplicateTransitionOfAnyKind",
                "keepsTheEarlierTransitionAfterADuplicate",
                "namesTheDuplicateAmongSeveralIgnoredTypes"
            })
    void overwritesDuplicateTransition() {
        machine = emptyFactory
                .addTransition(CLOSED, OPEN, PUSH)
                .addTransition(CLOSED, BROKEN, PUSH)
                .make(log);

        assertThat(machine.doTransition(PUSH, "")).isEqualTo(BROKEN);
    }

    @Test
    @KnownDifference("Adding a transition")
    void addTransitionLeavesOriginalFactoryUnchanged() {
        emptyFactory.addTransition(CLOSED, OPEN, PUSH);
        machine = emptyFactory.make(log);

        assertThatThrownBy(() -> machine.doTransition(PUSH, "")).isInstanceOf(InvalidStateTransitionException.class);
    }

    @Test
    @KnownDifference(value = "The set of targets", fails = "neitherModifiesNorRetainsTheSetsThatItReceives")
    void doesNotCopyTargetStateSet() {
        Set<DoorState> targets = EnumSet.of(CLOSED);
        machine = emptyFactory
                .addTransition(CLOSED, targets, TURN_KEY, (operand, key) -> LOCKED)
                .installTopology()
                .make(log);
        var workbookTransition = new Transition.MultipleArc<>(CLOSED, TURN_KEY, targets, (operand, key) -> LOCKED);

        targets.add(LOCKED);

        assertThat(machine.doTransition(TURN_KEY, "")).isEqualTo(LOCKED);
        assertThat(workbookTransition.targets()).containsExactly(CLOSED);
    }

    @Test
    @KnownDifference("An undeclared target")
    void reportsUndeclaredTargetAsInvalidEvent() {
        machine = emptyFactory
                .addTransition(CLOSED, EnumSet.of(LOCKED), TURN_KEY, (operand, key) -> BROKEN)
                .make(log);

        assertThatThrownBy(() -> machine.doTransition(TURN_KEY, "")).hasMessage("Invalid event: TURN_KEY at CLOSED");
        assertThatThrownBy(() -> machine.doTransition(PUSH, "")).hasMessage("Invalid event: PUSH at CLOSED");
    }

    @Test
    @KnownDifference(
            value = "A transition inside a hook",
            fails = {
                "rejectsAReentrantTransitionFromASingleArcHook",
                "rejectsAReentrantTransitionFromAMultipleArcHook",
                "rejectsEveryReentrantCallOfAHookThatCatchesTheException",
                "rejectsAReentrantCallDuringAndAfterAHookOfAnotherMachine"
            })
    void overwritesResultOfReentrantTransition() {
        machine = emptyFactory
                .addTransition(CLOSED, OPEN, PUSH)
                .addTransition(CLOSED, BROKEN, KNOCK, (operand, event) -> log.add(machine.doTransition(PUSH, "")))
                .make(log);

        machine.doTransition(KNOCK, "");

        assertThat(log).containsExactly(OPEN);
        assertThat(machine.getCurrentState()).isEqualTo(BROKEN);
    }

    @Test
    @KnownDifference("Locking")
    void runsHookWhileHoldingMachineLock() {
        machine = emptyFactory
                .addTransition(CLOSED, OPEN, PUSH, (operand, event) -> log.add(Thread.holdsLock(machine)))
                .make(log);

        machine.doTransition(PUSH, "");

        assertThat(log).containsExactly(true);
    }

    @Test
    @KnownDifference("The listener")
    void callsListenerBeforeAndAfterTransition() {
        machine = emptyFactory
                .addTransition(CLOSED, OPEN, PUSH, List::add)
                .make(log, CLOSED, new StateTransitionListener<>() {
                    @Override
                    public void preTransition(List<Object> operand, DoorState from, String event) {
                        log.add("before");
                    }

                    @Override
                    public void postTransition(List<Object> operand, DoorState from, DoorState to, String event) {
                        log.add("after");
                    }
                });

        machine.doTransition(PUSH, "hook");

        assertThat(log).containsExactly("before", "hook", "after");
    }
}
