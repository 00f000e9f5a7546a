package workbook.machines.table;

import java.util.List;
import java.util.Set;
import workbook.kit.Todo;

/** Exercise 3.8. Analyzes a table as a directed graph. {@link TableAnalyzer} specifies each method. Stateless. */
public final class TableChecker implements TableAnalyzer {
    @Override
    public <S extends Enum<S>> Set<S> findUnreachableStates(TransitionTable<?, S, ?, ?> table) {
        // TODO 3.8, step 1: The enum of states is table.initialState().getDeclaringClass(). About 14 lines.
        throw new Todo("3.8", "find the unreachable states");
    }

    @Override
    public <S extends Enum<S>> Set<S> findNonTerminatingStates(TransitionTable<?, S, ?, ?> table, Set<S> finalStates) {
        // TODO 3.8, step 2: Find the states that cannot reach a final state. About 3 lines.
        throw new Todo("3.8", "find the states that cannot reach a final state");
    }

    @Override
    public <S extends Enum<S>, T extends Enum<T>> List<MissingTransition<S, T>> findMissingTransitions(
            TransitionTable<?, S, T, ?> table, Class<T> types) {
        // TODO 3.8, step 3: List the missing transitions. About 9 lines.
        throw new Todo("3.8", "list the missing transitions");
    }
}
