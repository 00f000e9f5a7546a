package workbook.kit.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/** Checks the invariants, and stores the first violation so that a node's catch block cannot suppress it. */
final class InvariantChecker {
    static final InvariantDescription NO_UNCAUGHT_EXCEPTION = new InvariantDescription(
            "No exception escapes from a node's task.", "which precondition of the throwing code does not hold?");
    static final InvariantDescription NO_LIVELOCK = new InvariantDescription(
            "No node is in a livelock, so virtual time advances.",
            "which message or timer repeatedly triggers another?");
    static final InvariantDescription NO_FOREIGN_THREAD = new InvariantDescription(
            "A node runs only on the executors of its Host.",
            "where does the code start a thread, or use a shared pool?");
    static final InvariantDescription SCENARIO_ASSERTIONS = new InvariantDescription(
            "The scenario's assertions pass.", "which is the first unexpected event in the trace?");

    private final SimContext context;
    private final List<Invariant> invariants = new ArrayList<>();
    private @Nullable InvariantViolationError firstViolation;

    InvariantChecker(SimContext context) {
        this.context = context;
    }

    void addInvariant(Invariant invariant) {
        invariants.add(invariant);
    }

    /** Records the violation unless one is already recorded, and returns the first violation. */
    InvariantViolationError recordViolation(InvariantDescription invariant, String detail, @Nullable Throwable cause) {
        if (firstViolation == null) {
            firstViolation = new InvariantViolationError(invariant, detail, context.eventQueue.now(), cause);
            String node = context.getCurrentNode();
            context.getTrace(node).recordEvent(Trace.Kind.NOTE, node, detail, TraceKeys.RULE, invariant.statement());
        }
        return firstViolation;
    }

    void checkInvariants() {
        for (int i = 0; i < invariants.size() && firstViolation == null; i++) {
            Optional<String> violation = invariants.get(i).findViolation();
            if (violation.isPresent()) {
                recordViolation(invariants.get(i).getDescription(), violation.get(), null);
            }
        }
        throwIfViolated();
    }

    void throwIfViolated() {
        if (firstViolation != null) {
            throw firstViolation;
        }
    }
}
