package workbook.integrations.benchmarks.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import workbook.kit.RunFailedException;

/** Measures comparisons. Caches each run's results, so comparisons that share a run agree. Not thread-safe. */
public final class ComparisonRunner {
    private final BenchmarkContext context;
    private final int rounds;
    private final Map<BenchmarkRun, List<Map<String, Double>>> measurements = new HashMap<>();
    private final Map<BenchmarkRun, String> failures = new HashMap<>();
    private final Set<Comparison.MetricPair> measuredPairs = new HashSet<>();

    public ComparisonRunner(BenchmarkContext context, int rounds) {
        this.context = context;
        this.rounds = rounds;
    }

    /**
     * Measures {@code comparison} and those of {@code others} that share a run with it, so that every ratio comes from
     * interleaved runs.
     */
    public ComparisonResult measureComparison(Comparison comparison, List<Comparison> others)
            throws IOException, InterruptedException {
        for (Comparison.MetricPair pair : comparison.pairs()) {
            if (!measuredPairs.contains(pair)) {
                List<Comparison.MetricPair> linkedPairs = findLinkedPairs(pair, others);
                measuredPairs.addAll(linkedPairs);
                runInterleaved(linkedPairs);
            }
        }
        return comparison
                .streamRuns()
                .filter(failures::containsKey)
                .findFirst()
                .map(failures::get)
                .<ComparisonResult>map(reason -> new ComparisonResult.Failed(comparison, reason))
                .orElseGet(() -> ComparisonResult.Measured.of(comparison, rounds, this::getMetricValues));
    }

    /** Returns {@code first} and all pairs that are transitively linked to it by a shared run. */
    private static List<Comparison.MetricPair> findLinkedPairs(
            Comparison.MetricPair first, List<Comparison> comparisons) {
        List<Comparison.MetricPair> linkedPairs = new ArrayList<>(List.of(first));
        for (int i = 0; i < linkedPairs.size(); i++) {
            List<BenchmarkRun> runs = linkedPairs.get(i).streamRuns().toList();
            comparisons.stream()
                    .flatMap(comparison -> comparison.pairs().stream())
                    .filter(pair ->
                            !linkedPairs.contains(pair) && pair.streamRuns().anyMatch(runs::contains))
                    .forEach(linkedPairs::add);
        }
        return linkedPairs;
    }

    private void runInterleaved(List<Comparison.MetricPair> linkedPairs) throws IOException, InterruptedException {
        List<BenchmarkRun> order = new ArrayList<>(linkedPairs.stream()
                .flatMap(Comparison.MetricPair::streamRuns)
                .distinct()
                .toList());
        for (int round = 0; round < rounds; round++) {
            for (BenchmarkRun run : order) {
                if (linkedPairs.stream().anyMatch(pair -> isRunNeeded(pair, run))) {
                    measureRun(run);
                }
            }
            // Alternate the order, so that no implementation always benefits from caches that another warmed.
            Collections.reverse(order);
        }
    }

    private boolean isRunNeeded(Comparison.MetricPair pair, BenchmarkRun run) {
        return pair.streamRuns().anyMatch(run::equals) && pair.streamRuns().noneMatch(failures::containsKey);
    }

    private void measureRun(BenchmarkRun run) throws IOException, InterruptedException {
        try {
            Map<String, Double> metrics = run.measureOnce(context);
            measurements.computeIfAbsent(run, _ -> new ArrayList<>()).add(metrics);
        } catch (RunFailedException failure) {
            failures.put(run, String.valueOf(failure.getMessage()));
        } finally {
            context.killProcesses();
        }
    }

    private List<Double> getMetricValues(Metric metric) {
        return Objects.requireNonNull(measurements.get(metric.run())).stream()
                .map(metrics -> Objects.requireNonNull(metrics.get(metric.name()), metric.name()))
                .toList();
    }
}
