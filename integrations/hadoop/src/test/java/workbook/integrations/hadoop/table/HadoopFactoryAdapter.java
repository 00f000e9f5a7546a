package workbook.integrations.hadoop.table;

import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.state.StateMachineFactory;
import workbook.machines.internal.table.DenseTransitionTable;
import workbook.machines.table.MultipleArcTransition;
import workbook.machines.table.SingleArcTransition;
import workbook.machines.table.Transition;
import workbook.machines.table.TransitionTable;
import workbook.machines.table.TransitionTableBuilder;

/** Adapts Hadoop's factory to {@link TransitionTableBuilder}. Only Hadoop stores transitions. Not thread-safe. */
final class HadoopFactoryAdapter<O, S extends Enum<S>, T extends Enum<T>, E>
        implements TransitionTableBuilder<O, S, T, E> {
    /** Pairs an event with its type, because Hadoop passes only the event to a listener. */
    record TypedEvent<T, E>(T type, E event) {}

    private StateMachineFactory<O, S, T, TypedEvent<T, E>> delegate;

    @Override
    public void addTransition(S from, S to, T on, SingleArcTransition<O, E> hook) {
        delegate = getOrCreateFactory(from).addTransition(from, to, on, new SingleArcAdapter<>(hook));
    }

    @Override
    public void addTransition(S from, Set<S> targets, T on, MultipleArcTransition<O, E, S> decision) {
        delegate = getOrCreateFactory(from).addTransition(from, targets, on, new MultipleArcAdapter<>(decision));
    }

    @Override
    public void ignore(S from, Set<T> types) {
        delegate = getOrCreateFactory(from).addTransition(from, from, types);
    }

    @Override
    public TransitionTable<O, S, T, E> build(S initial) {
        return new TransitionTableView<>(initial, getOrCreateFactory(initial).installTopology());
    }

    /** Hadoop's factory requires an initial state. Any state works, because {@code make} receives the actual one. */
    StateMachineFactory<O, S, T, TypedEvent<T, E>> getOrCreateFactory(S anyState) {
        return delegate == null ? new StateMachineFactory<>(anyState) : delegate;
    }

    private record SingleArcAdapter<O, T, E>(SingleArcTransition<O, E> hook)
            implements org.apache.hadoop.yarn.state.SingleArcTransition<O, TypedEvent<T, E>> {
        @Override
        public void transition(O operand, TypedEvent<T, E> typed) {
            hook.transition(operand, typed.event());
        }
    }

    private record MultipleArcAdapter<O, S extends Enum<S>, T, E>(MultipleArcTransition<O, E, S> decision)
            implements org.apache.hadoop.yarn.state.MultipleArcTransition<O, TypedEvent<T, E>, S> {
        @Override
        public S transition(O operand, TypedEvent<T, E> typed) {
            return decision.transition(operand, typed.event());
        }
    }

    private record TransitionTableView<O, S extends Enum<S>, T extends Enum<T>, E>(
            S initialState, StateMachineFactory<O, S, T, TypedEvent<T, E>> factory)
            implements TransitionTable<O, S, T, E> {
        @Override
        public Transition<O, S, T, E> findTransition(S from, T on) {
            return readTable().findTransition(from, on);
        }

        @Override
        public List<Transition<O, S, T, E>> getTransitions() {
            return readTable().getTransitions();
        }

        private TransitionTable<O, S, T, E> readTable() {
            return new DenseTransitionTable<>(
                    initialState,
                    HadoopTransition.readTransitions(factory).stream()
                            .map(this::toTransition)
                            .toList());
        }

        @SuppressWarnings("unchecked") // Only the methods above put hooks into this factory.
        private Transition<O, S, T, E> toTransition(HadoopTransition<S, T> arc) {
            if (arc.hook() instanceof SingleArcAdapter<?, ?, ?> single) {
                return new Transition.SingleArc<>(
                        arc.from(), arc.on(), arc.targets().iterator().next(), (SingleArcTransition<O, E>)
                                single.hook());
            }
            if (arc.hook() instanceof MultipleArcAdapter<?, ?, ?, ?> multiple) {
                return new Transition.MultipleArc<>(
                        arc.from(), arc.on(), arc.targets(), (MultipleArcTransition<O, E, S>) multiple.decision());
            }
            return new Transition.Ignored<>(arc.from(), arc.on());
        }
    }
}
