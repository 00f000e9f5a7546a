package workbook.integrations.benchmarks.harness;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Compares the workbook's implementation with a baseline. Each comparison is one row of the result table.
 *
 * @param name the group and the workload, such as {@code dispatcher/chain}
 * @param pairs the metrics to compare; several pairs are combined by their geometric mean
 * @param target the ratio that the reference solution should reach
 */
public record Comparison(
        String name, String baselineName, MetricUnit unit, List<MetricPair> pairs, OptionalDouble target) {
    /** The same metric, measured on the workbook's implementation and on the baseline. */
    public record MetricPair(Metric workbookMetric, Metric baselineMetric) {
        Stream<BenchmarkRun> streamRuns() {
            return Stream.of(workbookMetric.run(), baselineMetric.run());
        }
    }

    public static Comparison of(
            String name, String baselineName, MetricUnit unit, Metric workbookMetric, Metric baselineMetric) {
        return new Comparison(
                name,
                baselineName,
                unit,
                List.of(new MetricPair(workbookMetric, baselineMetric)),
                OptionalDouble.empty());
    }

    /** Returns the geometric mean of {@code comparisons}, which must have the same baseline and unit. */
    public static Comparison ofGeometricMean(String name, List<Comparison> comparisons) {
        List<MetricPair> pairs = comparisons.stream()
                .flatMap(comparison -> comparison.pairs.stream())
                .toList();
        Comparison first = comparisons.getFirst();
        return new Comparison(name, first.baselineName, first.unit, pairs, OptionalDouble.empty());
    }

    public Comparison withTarget(double ratio) {
        return new Comparison(name, baselineName, unit, pairs, OptionalDouble.of(ratio));
    }

    public String getGroup() {
        return name.substring(0, name.indexOf('/'));
    }

    Stream<BenchmarkRun> streamRuns() {
        return pairs.stream().flatMap(MetricPair::streamRuns);
    }
}
