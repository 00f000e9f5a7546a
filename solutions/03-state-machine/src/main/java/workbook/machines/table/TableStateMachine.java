package workbook.machines.table;

/**
 * Exercise 3.3. Executes the transitions of a table for one operand. {@link StateMachine} specifies each method.
 * Confined to the dispatcher thread.
 */
public final class TableStateMachine<O, S extends Enum<S>, T extends Enum<T>, E> implements StateMachine<S, T, E> {
    private final TransitionTable<O, S, T, E> table;
    private final O operand;
    private final TransitionListener<S, T> listener;
    private S state;
    // @drop flag 3
    private boolean inHook;
    // @end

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
        // @todo transition 1 perform a transition
        // @say Find the transition, enter the state that runHookNonReentrant returns, and notify the listener.
        S from = state;
        Transition<O, S, T, E> transition = table.findTransition(from, type);
        // @part no-transition
        if (transition == null) {
            throw new InvalidStateTransitionException(from, type);
        }
        // @end
        // @part move
        state = runHookNonReentrant(transition, event);
        listener.onTransition(from, type, state);
        return state;
        // @end
        // @end
    }

    /** Runs the hook of {@code transition}, if it has one, and returns the target state. */
    private S runHook(Transition<O, S, T, E> transition, E event) {
        // @todo hook 1 run a transition's hook
        // @say Switch on transition: a SingleArc, an Ignored, or a MultipleArc, which goes to runMultipleArcHook.
        return switch (transition) {
            case Transition.SingleArc<O, S, T, E> single -> {
                single.hook().transition(operand, event);
                yield single.to();
            }
            case Transition.MultipleArc<O, S, T, E> multiple -> runMultipleArcHook(multiple, event);
            case Transition.Ignored<O, S, T, E> _ -> state;
        };
        // @end
    }

    private S runMultipleArcHook(Transition.MultipleArc<O, S, T, E> transition, E event) {
        // @todo decide 2 let a multiple-arc hook choose the next state
        // @say Check that the returned state is a declared target.
        S target = transition.hook().transition(operand, event);
        if (!transition.allowsTarget(target)) {
            throw InvalidStateTransitionException.ofUndeclaredTarget(transition, target);
        }
        return target;
        // @end
    }

    /** Runs the hook, unless a hook of this machine is already running. */
    private S runHookNonReentrant(Transition<O, S, T, E> transition, E event) {
        // @swap reject-reentrant 3
        // @with // TODO 3.3, step 3: Reject a reentrant call from a hook. About 9 lines and a field.
        // @with return runHook(transition, event);
        if (inHook) {
            throw new IllegalStateException(
                    "A hook must post " + transition.on() + " as an event, not call doTransition");
        }
        inHook = true;
        try {
            return runHook(transition, event);
        } finally {
            inHook = false;
        }
        // @end
    }
}
