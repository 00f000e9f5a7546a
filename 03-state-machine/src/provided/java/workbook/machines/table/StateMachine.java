package workbook.machines.table;

/** The current state of one operand, driven by a {@link TransitionTable}. Confined to the dispatcher thread. */
public interface StateMachine<S extends Enum<S>, T extends Enum<T>, E> {
    /** Returns the current state. While a hook runs, this is still the transition's source state. */
    S getCurrentState();

    /**
     * Performs the transition for the current state and {@code type}: runs its hook, changes the state, notifies the
     * listener and returns the new state. An exception from the hook propagates to the caller. After any exception
     * listed here or thrown by a hook, the state is unchanged, the listener is not notified and the machine is still
     * usable. The listener runs after the transition is complete: it may call this method, and an exception from it
     * propagates without undoing the transition.
     *
     * @throws InvalidStateTransitionException if there is no such transition, or if a multiple-arc hook returns an
     *     undeclared target
     * @throws IllegalStateException if called from a hook of this same machine
     */
    S doTransition(T type, E event);
}
