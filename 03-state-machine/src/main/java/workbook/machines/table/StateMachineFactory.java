package workbook.machines.table;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import workbook.kit.Todo;

/**
 * Exercise 3.2. Collects the transitions of a state machine and builds a table. {@link TransitionTableBuilder} and
 * {@link TransitionTable} specify each method. Not thread-safe, but its tables are immutable.
 */
public final class StateMachineFactory<O, S extends Enum<S>, T extends Enum<T>, E>
        implements TransitionTableBuilder<O, S, T, E> {
    private final Map<S, Map<T, Transition<O, S, T, E>>> transitionsByState = new TreeMap<>();

    @Override
    public void addTransition(S from, S to, T on, SingleArcTransition<O, E> hook) {
        putTransition(new Transition.SingleArc<>(from, on, to, hook));
    }

    @Override
    public void addTransition(S from, Set<S> targets, T on, MultipleArcTransition<O, E, S> hook) {
        // TODO 3.2, step 1: Add a multiple arc. About 1 line.
        throw new Todo("3.2", "add a multiple arc");
    }

    @Override
    public void ignore(S from, Set<T> types) {
        // TODO 3.2, step 1: Add a transition for each ignored type. About 1 line.
        throw new Todo("3.2", "add a transition for each ignored type");
    }

    @Override
    public TransitionTable<O, S, T, E> build(S initial) {
        return new MapTransitionTable<>(initial, copyTransitions());
    }

    private void putTransition(Transition<O, S, T, E> transition) {
        rejectDuplicate(transition);
        // TODO 3.2, step 1: Store it in transitionsByState, under its source state and its event type. About 3 lines.
        throw new Todo("3.2", "store a transition");
    }

    private void rejectDuplicate(Transition<O, S, T, E> transition) {
        // TODO 3.2, step 2: Reject a second transition for this state and event type. About 3 lines.
    }

    /** Returns a snapshot of {@code transitionsByState}. */
    private Map<S, Map<T, Transition<O, S, T, E>>> copyTransitions() {
        // TODO 3.2, step 3: Return a copy, so that later changes do not affect a built table. About 3 lines.
        return transitionsByState;
    }

    private record MapTransitionTable<O, S extends Enum<S>, T extends Enum<T>, E>(
            S initialState, Map<S, Map<T, Transition<O, S, T, E>>> transitionsByState)
            implements TransitionTable<O, S, T, E> {
        @Override
        public @Nullable Transition<O, S, T, E> findTransition(S from, T on) {
            // TODO 3.2, step 1: Find a transition. About 1 line.
            throw new Todo("3.2", "find a transition");
        }

        @Override
        public List<Transition<O, S, T, E>> getTransitions() {
            // TODO 3.2, step 3: List the transitions in order. About 3 lines.
            throw new Todo("3.2", "list the transitions in order");
        }
    }
}
