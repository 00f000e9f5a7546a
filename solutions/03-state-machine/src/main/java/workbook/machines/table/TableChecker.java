package workbook.machines.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Exercise 3.8. Analyzes a table as a directed graph. {@link TableAnalyzer} specifies each method. Stateless. */
public final class TableChecker implements TableAnalyzer {
    @Override
    public <S extends Enum<S>> Set<S> findUnreachableStates(TransitionTable<?, S, ?, ?> table) {
        // @todo unreachable 1 find the unreachable states
        // @say The enum of states is table.initialState().getDeclaringClass().
        return EnumSet.complementOf(findReachableStates(table, table.initialState()));
        // @end
    }

    @Override
    public <S extends Enum<S>> Set<S> findNonTerminatingStates(TransitionTable<?, S, ?, ?> table, Set<S> finalStates) {
        // @todo non-terminating 2 find the states that cannot reach a final state
        Set<S> nonTerminating = findReachableStates(table, table.initialState());
        nonTerminating.removeIf(state -> !Collections.disjoint(findReachableStates(table, state), finalStates));
        return nonTerminating;
        // @end
    }

    @Override
    public <S extends Enum<S>, T extends Enum<T>> List<MissingTransition<S, T>> findMissingTransitions(
            TransitionTable<?, S, T, ?> table, Class<T> types) {
        // @todo missing-transitions 3 list the missing transitions
        List<MissingTransition<S, T>> missing = new ArrayList<>();
        for (S state : findReachableStates(table, table.initialState())) {
            for (T type : types.getEnumConstants()) {
                // @part is-missing
                if (table.findTransition(state, type) == null) {
                    missing.add(new MissingTransition<>(state, type));
                }
                // @end
            }
        }
        return missing;
        // @end
    }

    // @drop reachable 1
    private static <S extends Enum<S>> EnumSet<S> findReachableStates(TransitionTable<?, S, ?, ?> table, S start) {
        EnumSet<S> reached = EnumSet.of(start);
        // @part search
        int before;
        do {
            before = reached.size();
            for (Transition<?, S, ?, ?> transition : table.getTransitions()) {
                if (reached.contains(transition.from())) {
                    reached.addAll(transition.targets());
                }
            }
        } while (reached.size() > before);
        // @end
        return reached;
    }
    // @end
}
