package workbook.integrations.benchmarks.machines;

import java.util.ArrayList;
import java.util.List;
import workbook.kit.RunFailedException;

/**
 * Replays a {@link TransitionSequence} on one state machine implementation. Both implementations use the same table and
 * hooks. The hooks only increment a counter, so the measured time is the state machine's overhead. Not thread-safe.
 *
 * @param <M> the state machine type
 */
abstract class TransitionReplay<S extends Enum<S>, T extends Enum<T>, M> {
    private final TransitionSequence<S, T> sequence;
    private final int hookClassCount;
    private int assignedHookCount;
    private final long expectedHookCalls;
    private long actualHookCalls;

    TransitionReplay(TransitionSequence<S, T> sequence, int hookClassCount) {
        this.sequence = sequence;
        this.expectedHookCalls = sequence.countHookCalls();
        this.hookClassCount = hookClassCount;
    }

    /** Returns the hook for the next transition. The hooks are equivalent, but four classes prevent inlining. */
    final <H> H selectNextHook(List<H> hooks) {
        return hooks.get(assignedHookCount++ % hookClassCount);
    }

    abstract M createMachine();

    abstract S doTransition(M machine, RecordedTransition<S, T> recorded);

    /** Replays the events on new machines, verifies each state and the hook count, and returns the event count. */
    final int replayEvents() {
        actualHookCalls = 0;
        List<M> machines = new ArrayList<>(sequence.getMachineCount());
        for (int i = 0; i < sequence.getMachineCount(); i++) {
            machines.add(createMachine());
        }
        for (RecordedTransition<S, T> recorded : sequence.getTransitions()) {
            S actualState = doTransition(machines.get(recorded.machineIndex()), recorded);
            if (actualState != recorded.to()) {
                throw new RunFailedException(
                        "expected state " + recorded.to() + " after " + recorded.type() + ", but was " + actualState);
            }
        }
        if (actualHookCalls != expectedHookCalls) {
            throw new RunFailedException("expected " + expectedHookCalls + " hook calls, but was " + actualHookCalls);
        }
        return sequence.getTransitions().size();
    }

    final void runHook(RecordedTransition<S, T> recorded) {
        actualHookCalls++;
    }

    final S selectTargetState(RecordedTransition<S, T> recorded) {
        actualHookCalls++;
        return recorded.to();
    }
}
