package workbook.integrations.benchmarks.machines;

import java.util.List;
import workbook.machines.internal.table.DenseTransitionTable;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.table.SingleArcTransition;
import workbook.machines.table.StateMachine;
import workbook.machines.table.Transition;
import workbook.machines.table.TransitionTable;
import workbook.machines.table.TransitionTableBuilder;

/** Replays transitions on exercises 3.2 and 3.3, with a {@link DenseTransitionTable} as in the app master. */
final class WorkbookReplay<S extends Enum<S>, T extends Enum<T>>
        extends TransitionReplay<S, T, StateMachine<S, T, RecordedTransition<S, T>>> {
    private final TransitionTable<WorkbookReplay<S, T>, S, T, RecordedTransition<S, T>> table;

    WorkbookReplay(TransitionSequence<S, T> sequence, int hookClassCount) {
        super(sequence, hookClassCount);
        List<SingleArcTransition<WorkbookReplay<S, T>, RecordedTransition<S, T>>> hooks = List.of(
                TransitionReplay::runHook,
                TransitionReplay::runHook,
                TransitionReplay::runHook,
                TransitionReplay::runHook);
        TransitionTableBuilder<WorkbookReplay<S, T>, S, T, RecordedTransition<S, T>> builder =
                MachineComponentFactory.createTableBuilder();
        for (Transition<?, S, T, ?> transition : sequence.getTable().getTransitions()) {
            S from = transition.from();
            T on = transition.on();
            switch (transition) {
                case Transition.SingleArc<?, S, T, ?> single ->
                    builder.addTransition(from, single.to(), on, selectNextHook(hooks));
                case Transition.MultipleArc<?, S, T, ?> multiple ->
                    builder.addTransition(from, multiple.targets(), on, TransitionReplay::selectTargetState);
                case Transition.Ignored<?, S, T, ?> _ -> builder.from(from).ignore(on);
            }
        }
        S initial = sequence.getTable().initialState();
        table = new DenseTransitionTable<>(initial, builder.build(initial).getTransitions());
    }

    @Override
    StateMachine<S, T, RecordedTransition<S, T>> createMachine() {
        return MachineComponentFactory.createMachine(table, this, (from, on, to) -> {});
    }

    @Override
    S doTransition(StateMachine<S, T, RecordedTransition<S, T>> machine, RecordedTransition<S, T> recorded) {
        return machine.doTransition(recorded.type(), recorded);
    }
}
