package workbook.machines.table;

import java.util.Set;

/** A fluent builder for the transitions from one state, so that a table has one transition per line. */
public final class StateTransitionsBuilder<O, S extends Enum<S>, T extends Enum<T>, E> {
    private final TransitionTableBuilder<O, S, T, E> builder;
    private final S from;

    StateTransitionsBuilder(TransitionTableBuilder<O, S, T, E> builder, S from) {
        this.builder = builder;
        this.from = from;
    }

    /** Adds a single arc with an empty hook. */
    public StateTransitionsBuilder<O, S, T, E> on(T type, S to) {
        return on(type, to, (operand, event) -> {});
    }

    /** Adds a single arc. */
    public StateTransitionsBuilder<O, S, T, E> on(T type, S to, SingleArcTransition<O, E> hook) {
        builder.addTransition(from, to, type, hook);
        return this;
    }

    /** Adds a multiple arc. */
    public StateTransitionsBuilder<O, S, T, E> on(T type, Set<S> targets, MultipleArcTransition<O, E, S> hook) {
        builder.addTransition(from, targets, type, hook);
        return this;
    }

    @SafeVarargs
    public final StateTransitionsBuilder<O, S, T, E> ignore(T... types) {
        for (T type : types) {
            builder.ignore(from, Set.of(type));
        }
        return this;
    }
}
