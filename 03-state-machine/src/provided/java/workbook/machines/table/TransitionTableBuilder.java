package workbook.machines.table;

import java.util.Set;

/** Builds a {@link TransitionTable}. Not thread-safe. {@link Transition} describes the type parameters. */
public interface TransitionTableBuilder<O, S extends Enum<S>, T extends Enum<T>, E> {
    /**
     * Adds a single arc.
     *
     * @throws IllegalArgumentException if {@code from} already has a transition for {@code on}. The message names both,
     *     and the earlier transition is kept. The next two methods do the same.
     */
    void addTransition(S from, S to, T on, SingleArcTransition<O, E> hook);

    /** Adds a multiple arc. */
    void addTransition(S from, Set<S> targets, T on, MultipleArcTransition<O, E, S> hook);

    /** Adds one {@link Transition.Ignored} for each of {@code types}. */
    void ignore(S from, Set<T> types);

    /**
     * Returns a table of the transitions added so far. Later calls on the builder or on any result do not change it.
     */
    TransitionTable<O, S, T, E> build(S initialState);

    /** Returns a fluent builder for the transitions from {@code state}. */
    default StateTransitionsBuilder<O, S, T, E> from(S state) {
        return new StateTransitionsBuilder<>(this, state);
    }
}
