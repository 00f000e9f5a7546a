package workbook.machines.table;

import java.util.List;
import java.util.Set;

/** Static analysis of a transition table. It runs no hooks. Thread-safe. */
public interface TableAnalyzer {
    /** A pair of a state and an event type that has no transition. */
    record MissingTransition<S, T>(S state, T type) {}

    /** Returns the states to which no path of transitions leads from the initial state. */
    <S extends Enum<S>> Set<S> findUnreachableStates(TransitionTable<?, S, ?, ?> table);

    /** Returns the reachable non-final states from which no path of transitions leads to one of {@code finalStates}. */
    <S extends Enum<S>> Set<S> findNonTerminatingStates(TransitionTable<?, S, ?, ?> table, Set<S> finalStates);

    /**
     * Returns the missing transitions of the reachable states, sorted by state and then by event type. A
     * {@link Transition.Ignored} is not missing.
     */
    <S extends Enum<S>, T extends Enum<T>> List<MissingTransition<S, T>> findMissingTransitions(
            TransitionTable<?, S, T, ?> table, Class<T> types);
}
