package workbook.kit.sim;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import workbook.kit.TerminalText;
import workbook.kit.sim.Counterexample.Divergence;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceFormatter;

/** Runs a scenario untraced for many seeds, then shrinks and traces the first failure. Thread-safe. */
public final class SeedSearch {
    /** More than 1, because nondeterministic code can produce the same trace twice. */
    private static final int RERUN_COUNT = 3;

    private SeedSearch() {}

    /** Returns the first failing seed in encounter order, shrunk and traced. {@code seeds} may be parallel. */
    public static Optional<Counterexample> findCounterexample(Scenario scenario, LongStream seeds) {
        return seeds.mapToObj(seed -> Map.entry(seed, SimulationResult.runScenario(scenario, seed, false, _ -> true)))
                .filter(result -> result.getValue().violation().isPresent())
                .findFirst()
                .map(result -> createCounterexample(scenario, result.getKey(), result.getValue()));
    }

    /** Runs {@code seed} several times with tracing, and returns the first difference between the runs, if any. */
    public static Optional<Divergence> findDivergence(Scenario scenario, long seed) {
        return findDivergence(scenario, seed, SimulationResult.runScenario(scenario, seed, true, _ -> true));
    }

    private static Counterexample createCounterexample(Scenario scenario, long seed, SimulationResult first) {
        InvariantViolationError violation = first.violation().orElseThrow();
        List<Fault> generatedFaults = first.faults();
        SimulationResult traced = SimulationResult.runScenario(scenario, seed, true, _ -> true);
        Optional<Divergence> divergence =
                findDivergence(scenario, seed, traced).or(() -> compareOutcomes(first, traced));
        if (divergence.isEmpty()) {
            List<Integer> keptIndexes = Shrinker.findMinimalSubset(
                    generatedFaults.size(),
                    subset -> SimulationResult.runScenario(scenario, seed, false, subset::contains)
                            .hasSameViolation(violation));
            SimulationResult shrunk = keptIndexes.size() == generatedFaults.size()
                    ? traced
                    : SimulationResult.runScenario(scenario, seed, true, keptIndexes::contains);
            if (shrunk.hasSameViolation(violation)) {
                List<Fault> faults = keptIndexes.stream()
                        .filter(index -> index < shrunk.faults().size())
                        .map(shrunk.faults()::get)
                        .toList();
                return new Counterexample(
                        seed,
                        shrunk.violation().orElseThrow(),
                        faults,
                        generatedFaults.size(),
                        shrunk.trace(),
                        divergence);
            }
        }
        return new Counterexample(
                seed,
                traced.violation().orElse(violation),
                generatedFaults,
                generatedFaults.size(),
                traced.trace(),
                divergence);
    }

    private static Optional<Divergence> findDivergence(Scenario scenario, long seed, SimulationResult traced) {
        return Stream.generate(() -> SimulationResult.runScenario(scenario, seed, true, _ -> true))
                .limit(RERUN_COUNT)
                .flatMap(rerun -> compareTraces(traced.trace(), rerun.trace()).stream())
                .findFirst();
    }

    private static Optional<Divergence> compareTraces(List<TraceEvent> firstTrace, List<TraceEvent> secondTrace) {
        int index = Arrays.mismatch(firstTrace.toArray(), secondTrace.toArray());
        if (index < 0) {
            return Optional.empty();
        }
        String firstLine = formatEventAt(firstTrace, index);
        String secondLine = formatEventAt(secondTrace, index);
        return Optional.of(
                firstLine.equals(secondLine)
                        ? new Divergence(
                                formatWithDetails(firstTrace.get(index)), formatWithDetails(secondTrace.get(index)))
                        : new Divergence(firstLine, secondLine));
    }

    private static String formatEventAt(List<TraceEvent> trace, int index) {
        return index < trace.size() ? TraceFormatter.formatLine(trace.get(index)) : "the run ends";
    }

    private static String formatWithDetails(TraceEvent event) {
        return TraceFormatter.formatLine(event) + " (at " + event.time().nanos() + " ns, with "
                + TerminalText.escapeLine(event.details().toString()) + ")";
    }

    private static Optional<Divergence> compareOutcomes(SimulationResult first, SimulationResult rerun) {
        boolean same = rerun.violation()
                .filter(first.violation().orElseThrow()::isIdenticalTo)
                .isPresent();
        return same ? Optional.empty() : Optional.of(new Divergence(formatOutcome(first), formatOutcome(rerun)));
    }

    private static String formatOutcome(SimulationResult run) {
        return run.violation()
                .map(violation -> TraceFormatter.formatLine(violation.getTime(), violation.getDetail()))
                .orElse("no invariant is violated");
    }
}
