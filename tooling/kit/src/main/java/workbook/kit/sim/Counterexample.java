package workbook.kit.sim;

import java.util.List;
import java.util.Optional;
import workbook.kit.trace.TraceEvent;

/**
 * A seed that violates an invariant, with a minimized set of faults.
 *
 * @param faults the smallest subset found of the generated faults that reproduces the violation
 * @param generatedFaultCount the number of faults before shrinking
 * @param trace the trace of the run with only {@code faults}
 * @param divergence the first difference between two runs of {@code seed}; if present, shrinking was skipped
 */
public record Counterexample(
        long seed,
        InvariantViolationError violation,
        List<Fault> faults,
        int generatedFaultCount,
        List<TraceEvent> trace,
        Optional<Divergence> divergence) {

    /** The first events that differ between two runs of one seed. */
    public record Divergence(String firstRun, String secondRun) {}
}
