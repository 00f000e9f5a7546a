package workbook.machines.table;

/** Thrown when the table has no transition for an event, or when a hook returns an undeclared target state. */
public final class InvalidStateTransitionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** State {@code from} has no transition for event type {@code on}. */
    public InvalidStateTransitionException(Enum<?> from, Enum<?> on) {
        super("Invalid event " + on + " at " + from);
    }

    /** A multiple-arc hook returned {@code target}, which its transition does not declare. */
    public InvalidStateTransitionException(Enum<?> from, Enum<?> on, Enum<?> target) {
        super("Event " + on + " at " + from + " led to " + target + ", which is not a declared target");
    }

    /** Returns the exception for a {@code target} that {@code transition} does not declare. */
    public static InvalidStateTransitionException ofUndeclaredTarget(
            Transition<?, ?, ?, ?> transition, Enum<?> target) {
        return new InvalidStateTransitionException(transition.from(), transition.on(), target);
    }
}
