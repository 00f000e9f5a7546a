package workbook.integrations.benchmarks.harness;

import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The result of measuring a {@link Comparison}. */
public sealed interface ComparisonResult {
    Comparison comparison();

    /**
     * The measured values. In each round, the two implementations run consecutively.
     *
     * @param workbookValue the median over all rounds, like {@code baselineValue}
     * @param minRatio the lowest ratio in any round
     * @param maxRatio the highest ratio in any round
     */
    record Measured(Comparison comparison, double workbookValue, double baselineValue, double minRatio, double maxRatio)
            implements ComparisonResult {
        /** Aggregates the rounds. {@code values} returns a metric's value in each round. */
        static Measured of(Comparison comparison, int rounds, Function<Metric, List<Double>> values) {
            double[] ratios = IntStream.range(0, rounds)
                    .mapToDouble(round -> computeGeometricMean(
                            comparison,
                            pair -> comparison
                                    .unit()
                                    .computeRatio(
                                            values.apply(pair.workbookMetric()).get(round),
                                            values.apply(pair.baselineMetric()).get(round))))
                    .sorted()
                    .toArray();
            return new Measured(
                    comparison,
                    computeGeometricMean(comparison, pair -> computeMedian(values.apply(pair.workbookMetric()))),
                    computeGeometricMean(comparison, pair -> computeMedian(values.apply(pair.baselineMetric()))),
                    ratios[0],
                    ratios[rounds - 1]);
        }

        public double computeRatio() {
            return comparison.unit().computeRatio(workbookValue, baselineValue);
        }

        public boolean isBelowTarget() {
            return computeRatio() < comparison.target().orElse(0);
        }

        private static double computeGeometricMean(
                Comparison comparison, ToDoubleFunction<Comparison.MetricPair> value) {
            double product = comparison.pairs().stream().mapToDouble(value).reduce(1, (a, b) -> a * b);
            return Math.pow(product, 1.0 / comparison.pairs().size());
        }

        private static double computeMedian(List<Double> values) {
            List<Double> sorted = values.stream().sorted().toList();
            return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
        }
    }

    /** One of the runs failed or produced an incorrect result. */
    record Failed(Comparison comparison, String reason) implements ComparisonResult {}
}
