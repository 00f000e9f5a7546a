package workbook.kit.sim;

import org.jspecify.annotations.Nullable;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.TraceFormatter;

/** Ends a simulation at the step that violated an invariant. The cause is the uncaught exception, if any. */
public final class InvariantViolationError extends AssertionError {
    private static final long serialVersionUID = 1L;

    private final transient InvariantDescription invariant;
    private final transient MonotonicTime time;
    private final String detail;

    InvariantViolationError(
            InvariantDescription invariant, String detail, MonotonicTime time, @Nullable Throwable cause) {
        super(invariant.statement() + " At " + TraceFormatter.formatTime(time) + ": " + detail, cause);
        this.invariant = invariant;
        this.detail = detail;
        this.time = time;
    }

    public InvariantDescription getInvariant() {
        return invariant;
    }

    /** Returns a sentence that describes the violation. */
    public String getDetail() {
        return detail;
    }

    public MonotonicTime getTime() {
        return time;
    }

    /** Returns whether {@code other} has the same invariant and cause type, regardless of time and node. */
    boolean isSameKind(InvariantViolationError other) {
        return invariant.equals(other.invariant) && getCauseType() == other.getCauseType();
    }

    /** Returns whether {@code other} also has the same time and detail, as in a deterministic rerun. */
    boolean isIdenticalTo(InvariantViolationError other) {
        return isSameKind(other) && time.equals(other.time) && detail.equals(other.detail);
    }

    private Class<?> getCauseType() {
        Throwable cause = getCause();
        return cause == null ? Void.class : cause.getClass();
    }
}
