package workbook.integrations.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.kit.RunFailedException;
import workbook.kit.spi.BenchmarkRunner;

class ComparisonRunnerTest {
    private static final Path UNUSED_PATH = Path.of("");

    private final List<String> executedRuns = new ArrayList<>();
    private final ComparisonRunner runner = new ComparisonRunner(
            new BenchmarkContext(
                    new BenchmarkRunner.Request(
                            List.of(), 3, false, false, UNUSED_PATH, List.of(), name -> List.of(), line -> {}),
                    UNUSED_PATH),
            3);

    @Test
    void computesRatioOfMediansAndRangeOverRounds() throws Exception {
        Comparison comparison = Comparison.of(
                "a/b",
                "baseline",
                MetricUnit.MILLIONS_PER_SECOND,
                createFakeMetric("workbook", 10, 90, 20),
                createFakeMetric("baseline", 5, 10, 4));

        ComparisonResult.Measured result = measureSuccessfully(comparison);

        assertThat(List.of(result.computeRatio(), result.minRatio(), result.maxRatio()))
                .containsExactly(4.0, 2.0, 9.0);
    }

    @Test
    void treatsLowerDurationAsBetter() throws Exception {
        Comparison comparison = Comparison.of(
                "a/b",
                "baseline",
                MetricUnit.SECONDS,
                createFakeMetric("workbook", 2, 2, 2),
                createFakeMetric("baseline", 5, 5, 5));

        assertThat(ResultFormatter.formatLine(measureSuccessfully(comparison.withTarget(2.5))))
                .contains("2 s", "5 s", "2.5x  ")
                .endsWith("2.5x met");
        assertThat(ResultFormatter.formatLine(measureSuccessfully(comparison.withTarget(2.6))))
                .endsWith("2.6x missed");
    }

    @Test
    void interleavesBaselinesAndReusesSharedRuns() throws Exception {
        Metric workbookMetric = createFakeMetric("workbook", 8, 8, 8);
        Comparison untuned = Comparison.of(
                "a/untuned",
                "baseline",
                MetricUnit.MILLIONS_PER_SECOND,
                workbookMetric,
                createFakeMetric("untuned", 1, 1, 1));
        Comparison tuned = Comparison.of(
                "a/tuned",
                "baseline",
                MetricUnit.MILLIONS_PER_SECOND,
                workbookMetric,
                createFakeMetric("tuned", 4, 4, 4));
        Comparison mean = Comparison.ofGeometricMean("a/mean", List.of(untuned, tuned));

        runner.measureComparison(untuned, List.of(untuned, tuned, mean));

        assertThat(measureSuccessfully(mean).computeRatio()).isCloseTo(4, within(1e-9));
        assertThat(String.join(" ", executedRuns))
                .isEqualTo("workbook untuned tuned tuned untuned workbook workbook untuned tuned");
    }

    @Test
    void isolatesFailureBetweenComparisonsSharingBaseline() throws Exception {
        Metric baselineMetric = createFakeMetric("baseline", 1, 1, 1);
        Comparison failing = Comparison.of(
                "a/failing",
                "baseline",
                MetricUnit.MILLIONS_PER_SECOND,
                createFakeMetric("failing", 2),
                baselineMetric);
        Comparison passing = Comparison.of(
                "a/passing",
                "baseline",
                MetricUnit.MILLIONS_PER_SECOND,
                createFakeMetric("passing", 3, 3, 3),
                baselineMetric);

        assertThat(runner.measureComparison(failing, List.of(failing, passing)))
                .isInstanceOf(ComparisonResult.Failed.class);

        assertThat(measureSuccessfully(passing).computeRatio()).isEqualTo(3);
        assertThat(String.join(" ", executedRuns))
                .isEqualTo("failing baseline passing passing baseline failing baseline passing");
    }

    @Test
    void reportsNoRatioWhenAnyRoundFails() throws Exception {
        Comparison comparison = Comparison.of(
                "a/b",
                "baseline",
                MetricUnit.MILLIONS_PER_SECOND,
                createFakeMetric("workbook", 1, 1),
                createFakeMetric("baseline", 1, 1, 1));

        ComparisonResult result = runner.measureComparison(comparison, List.of(comparison));

        assertThat(ResultFormatter.formatLine(result)).endsWith("not measured: workbook failed");
        JsonNode json = new JsonMapper()
                .readTree(ResultFormatter.toJson(List.of(result)))
                .get(0);
        assertThat(json.get("ratio").isNull()).isTrue();
        assertThat(json.get("failure").asString()).isEqualTo("workbook failed");
    }

    @Test
    void skipsBaselineWhenWorkbookRunFails() throws Exception {
        Comparison comparison = Comparison.of(
                "a/b",
                "baseline",
                MetricUnit.MILLIONS_PER_SECOND,
                createFakeMetric("workbook"),
                createFakeMetric("baseline", 1, 1, 1));

        assertThat(runner.measureComparison(comparison, List.of(comparison)))
                .isEqualTo(new ComparisonResult.Failed(comparison, "workbook failed"));
        assertThat(executedRuns).containsExactly("workbook");
    }

    @Test
    void writesNameRatioAndTargetToJson() throws Exception {
        Comparison comparison = Comparison.of(
                "a/b",
                "baseline",
                MetricUnit.BYTES,
                createFakeMetric("workbook", 2, 2, 2),
                createFakeMetric("baseline", 3, 3, 3));

        JsonNode json = new JsonMapper()
                .readTree(ResultFormatter.toJson(
                        List.of(measureSuccessfully(comparison.withTarget(2)), measureSuccessfully(comparison))));

        assertThat(json.get(0).get("name").asString()).isEqualTo("a/b");
        assertThat(json.get(0).get("ratio").asDouble()).isEqualTo(1.5);
        assertThat(json.get(0).get("target").asDouble()).isEqualTo(2);
        assertThat(json.get(1).get("target").isNull()).isTrue();
    }

    private ComparisonResult.Measured measureSuccessfully(Comparison comparison) throws Exception {
        return (ComparisonResult.Measured) runner.measureComparison(comparison, List.of(comparison));
    }

    /** Returns a metric whose run returns each of {@code scores} in order, and then fails. */
    private Metric createFakeMetric(String name, double... scores) {
        Iterator<Double> remainingScores = DoubleStream.of(scores).iterator();
        BenchmarkRun run = context -> {
            executedRuns.add(name);
            if (!remainingScores.hasNext()) {
                throw new RunFailedException(name + " failed");
            }
            return Map.of(BenchmarkRun.SCORE, remainingScores.next());
        };
        return run.getMetric(BenchmarkRun.SCORE);
    }
}
