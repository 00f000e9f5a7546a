package workbook.integrations.hadoop.table;

import java.util.Set;
import org.apache.hadoop.yarn.state.StateTransitionListener;
import workbook.integrations.hadoop.table.HadoopFactoryAdapter.TypedEvent;
import workbook.machines.table.InvalidStateTransitionException;
import workbook.machines.table.StateMachine;
import workbook.machines.table.Transition;
import workbook.machines.table.TransitionListener;
import workbook.machines.table.TransitionTable;

/** Adapts Hadoop's state machine to {@link StateMachine}, translating one exception type. Not thread-safe. */
final class HadoopStateMachineAdapter<O, S extends Enum<S>, T extends Enum<T>, E> implements StateMachine<S, T, E> {
    private final org.apache.hadoop.yarn.state.StateMachine<S, T, TypedEvent<T, E>> delegate;

    HadoopStateMachineAdapter(TransitionTable<O, S, T, E> table, O operand, TransitionListener<S, T> listener) {
        HadoopFactoryAdapter<O, S, T, E> factory = new HadoopFactoryAdapter<>();
        for (Transition<O, S, T, E> transition : table.getTransitions()) {
            if (transition instanceof Transition.SingleArc<O, S, T, E> single) {
                factory.addTransition(transition.from(), single.to(), transition.on(), single.hook());
            } else if (transition instanceof Transition.MultipleArc<O, S, T, E> multiple) {
                factory.addTransition(transition.from(), transition.targets(), transition.on(), multiple.hook());
            } else {
                factory.ignore(transition.from(), Set.of(transition.on()));
            }
        }
        delegate = factory.getOrCreateFactory(table.initialState())
                .make(operand, table.initialState(), new StateTransitionListener<>() {
                    @Override
                    public void preTransition(O operand, S from, TypedEvent<T, E> typed) {}

                    @Override
                    public void postTransition(O operand, S from, S to, TypedEvent<T, E> typed) {
                        listener.onTransition(from, typed.type(), to);
                    }
                });
    }

    @Override
    public S getCurrentState() {
        return delegate.getCurrentState();
    }

    @Override
    public S doTransition(T type, E event) {
        try {
            return delegate.doTransition(type, new TypedEvent<>(type, event));
        } catch (org.apache.hadoop.yarn.state.InvalidStateTransitionException invalid) {
            throw new InvalidStateTransitionException(invalid.getCurrentState(), invalid.getEvent());
        }
    }
}
