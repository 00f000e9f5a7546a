package workbook.machines.table;

import workbook.kit.Todo;

/**
 * Exercise 3.3. Executes the transitions of a table for one operand. {@link StateMachine} specifies each method.
 * Confined to the dispatcher thread.
 */
public final class TableStateMachine<O, S extends Enum<S>, T extends Enum<T>, E> implements StateMachine<S, T, E> {
    private final TransitionTable<O, S, T, E> table;
    private final O operand;
    private final TransitionListener<S, T> listener;
    private S state;

    public TableStateMachine(TransitionTable<O, S, T, E> table, O operand, TransitionListener<S, T> listener) {
        this.table = table;
        this.operand = operand;
        this.listener = listener;
        this.state = table.initialState();
    }

    @Override
    public S getCurrentState() {
        return state;
    }

    @Override
    public S doTransition(T type, E event) {
        // TODO 3.3, step 1: Find the transition, enter the state that runHookNonReentrant returns, and notify the
        // listener. About 8 lines.
        throw new Todo("3.3", "perform a transition");
    }

    /** Runs the hook of {@code transition}, if it has one, and returns the target state. */
    private S runHook(Transition<O, S, T, E> transition, E event) {
        // TODO 3.3, step 1: Switch on transition: a SingleArc, an Ignored, or a MultipleArc, which goes to
        // runMultipleArcHook. About 8 lines.
        throw new Todo("3.3", "run a transition's hook");
    }

    private S runMultipleArcHook(Transition.MultipleArc<O, S, T, E> transition, E event) {
        // TODO 3.3, step 2: Check that the returned state is a declared target. About 5 lines.
        throw new Todo("3.3", "let a multiple-arc hook choose the next state");
    }

    /** Runs the hook, unless a hook of this machine is already running. */
    private S runHookNonReentrant(Transition<O, S, T, E> transition, E event) {
        // TODO 3.3, step 3: Reject a reentrant call from a hook. About 9 lines and a field.
        return runHook(transition, event);
    }
}
