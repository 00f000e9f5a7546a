package workbook.integrations.benchmarks.machines;

import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.yarn.state.SingleArcTransition;
import org.apache.hadoop.yarn.state.StateMachine;
import org.apache.hadoop.yarn.state.StateMachineFactory;
import workbook.machines.table.Transition;

/** Replays transitions on Hadoop's {@code StateMachineFactory}, configured as in {@code JobImpl}. */
final class HadoopReplay<S extends Enum<S>, T extends Enum<T>>
        extends TransitionReplay<S, T, StateMachine<S, T, RecordedTransition<S, T>>> {
    private final StateMachineFactory<HadoopReplay<S, T>, S, T, RecordedTransition<S, T>> factory;

    HadoopReplay(TransitionSequence<S, T> sequence, int hookClassCount) {
        super(sequence, hookClassCount);
        List<SingleArcTransition<HadoopReplay<S, T>, RecordedTransition<S, T>>> hooks = List.of(
                TransitionReplay::runHook,
                TransitionReplay::runHook,
                TransitionReplay::runHook,
                TransitionReplay::runHook);
        var builder = new StateMachineFactory<HadoopReplay<S, T>, S, T, RecordedTransition<S, T>>(
                sequence.getTable().initialState());
        for (Transition<?, S, T, ?> transition : sequence.getTable().getTransitions()) {
            S from = transition.from();
            T on = transition.on();
            builder = switch (transition) {
                case Transition.SingleArc<?, S, T, ?> single ->
                    builder.addTransition(from, single.to(), on, selectNextHook(hooks));
                case Transition.MultipleArc<?, S, T, ?> multiple ->
                    builder.addTransition(
                            from, EnumSet.copyOf(multiple.targets()), on, TransitionReplay::selectTargetState);
                case Transition.Ignored<?, S, T, ?> _ -> builder.addTransition(from, from, on);
            };
        }
        factory = builder.installTopology();
    }

    @Override
    StateMachine<S, T, RecordedTransition<S, T>> createMachine() {
        return factory.make(this);
    }

    @Override
    S doTransition(StateMachine<S, T, RecordedTransition<S, T>> machine, RecordedTransition<S, T> recorded) {
        return machine.doTransition(recorded.type(), recorded);
    }
}
