package workbook.machines.table;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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
        // @todo multiple 1 add a multiple arc
        putTransition(new Transition.MultipleArc<>(from, on, targets, hook));
        // @end
    }

    @Override
    public void ignore(S from, Set<T> types) {
        // @todo ignore 1 add a transition for each ignored type
        types.forEach(on -> putTransition(new Transition.Ignored<>(from, on)));
        // @end
    }

    @Override
    public TransitionTable<O, S, T, E> build(S initial) {
        return new MapTransitionTable<>(initial, copyTransitions());
    }

    private void putTransition(Transition<O, S, T, E> transition) {
        rejectDuplicate(transition);
        // @todo keep 1 store a transition
        // @say Store it in transitionsByState, under its source state and its event type.
        transitionsByState
                .computeIfAbsent(transition.from(), _ -> new TreeMap<>())
                .put(transition.on(), transition);
        // @end
    }

    private void rejectDuplicate(Transition<O, S, T, E> transition) {
        // @swap reject-duplicate 2
        // @with // TODO 3.2, step 2: Reject a second transition for this state and event type. About 3 lines.
        if (transitionsByState.getOrDefault(transition.from(), Map.of()).containsKey(transition.on())) {
            throw new IllegalArgumentException(transition.from() + " already has a transition for " + transition.on());
        }
        // @end
    }

    /** Returns a snapshot of {@code transitionsByState}. */
    private Map<S, Map<T, Transition<O, S, T, E>>> copyTransitions() {
        // @swap snapshot 3
        // @with // TODO 3.2, step 3: Return a copy, so that later changes do not affect a built table. About 3 lines.
        // @with return transitionsByState;
        Map<S, Map<T, Transition<O, S, T, E>>> copy = new TreeMap<>();
        transitionsByState.forEach((state, transitions) -> copy.put(state, new EnumMap<>(transitions)));
        return copy;
        // @end
    }

    private record MapTransitionTable<O, S extends Enum<S>, T extends Enum<T>, E>(
            S initialState, Map<S, Map<T, Transition<O, S, T, E>>> transitionsByState)
            implements TransitionTable<O, S, T, E> {
        @Override
        public @Nullable Transition<O, S, T, E> findTransition(S from, T on) {
            // @todo look-up 1 find a transition
            return transitionsByState.getOrDefault(from, Map.of()).get(on);
            // @end
        }

        @Override
        public List<Transition<O, S, T, E>> getTransitions() {
            // @todo list 3 list the transitions in order
            return transitionsByState.values().stream()
                    .flatMap(transitions -> transitions.values().stream())
                    .toList();
            // @end
        }
    }
}
