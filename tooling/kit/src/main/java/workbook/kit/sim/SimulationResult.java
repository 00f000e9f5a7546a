package workbook.kit.sim;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.IntPredicate;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceLog;

/**
 * The result of one run of a scenario.
 *
 * @param faults all shrinkable faults that the scenario requested, including those that were filtered out
 */
record SimulationResult(Optional<InvariantViolationError> violation, List<Fault> faults, List<TraceEvent> trace) {
    static SimulationResult runScenario(Scenario scenario, long seed, boolean traced, IntPredicate faultFilter) {
        Simulation sim = new Simulation(seed, traced, faultFilter);
        Optional<InvariantViolationError> violation = Optional.empty();
        try {
            scenario.run(sim);
            sim.getInvariantChecker().throwIfViolated();
        } catch (CancellationException e) {
            throw e;
        } catch (RuntimeException | AssertionError e) {
            // If a violation was already recorded, recordViolation returns that one.
            String detail = "the scenario throws " + e.getClass().getSimpleName();
            violation = Optional.of(
                    sim.getInvariantChecker().recordViolation(InvariantChecker.SCENARIO_ASSERTIONS, detail, e));
        }
        return new SimulationResult(
                violation,
                sim.getShrinkableFaults(),
                sim.getTraceLog().map(TraceLog::getEvents).orElse(List.of()));
    }

    boolean hasSameViolation(InvariantViolationError original) {
        return violation.filter(original::isSameKind).isPresent();
    }
}
