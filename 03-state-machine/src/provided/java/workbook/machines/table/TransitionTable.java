package workbook.machines.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The transitions of one kind of state machine. A table is immutable and holds no current state, so all machines of
 * that kind can share it. Thread-safe. {@link Transition} describes the type parameters.
 */
public interface TransitionTable<O, S extends Enum<S>, T extends Enum<T>, E> {
    S initialState();

    /** Returns the transition for state {@code from} and event type {@code on}, or null if there is none. */
    @Nullable
    Transition<O, S, T, E> findTransition(S from, T on);

    /** Returns all transitions, sorted by state and then by event type, in enum declaration order. */
    List<Transition<O, S, T, E>> getTransitions();
}
