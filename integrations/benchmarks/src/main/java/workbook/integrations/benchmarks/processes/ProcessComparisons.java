package workbook.integrations.benchmarks.processes;

import java.util.ArrayList;
import java.util.List;
import workbook.integrations.benchmarks.harness.BenchmarkRun;
import workbook.integrations.benchmarks.harness.Comparison;
import workbook.integrations.benchmarks.harness.MetricUnit;

/** Defines the comparisons of the {@code cluster}, {@code jobs} and {@code programs} groups. */
public final class ProcessComparisons {
    private static final String BASELINE_NAME = "Spark";
    private static final long INPUT_BYTES = 100_000_000;
    private static final long PROGRAM_INPUT_BYTES = 50_000_000;

    private ProcessComparisons() {}

    public static List<Comparison> createAll() {
        List<Comparison> comparisons = new ArrayList<>();
        comparisons.add(createStartupComparison("launch", MetricUnit.SECONDS, BenchmarkRun.SCORE)
                .withTarget(3));
        if (DaemonProcess.CAN_MEASURE_MEMORY) {
            comparisons.add(
                    createStartupComparison("master-memory", MetricUnit.MEBIBYTES, ClusterStartupRun.MASTER_MEMORY)
                            .withTarget(2));
            comparisons.add(
                    createStartupComparison("worker-memory", MetricUnit.MEBIBYTES, ClusterStartupRun.WORKER_MEMORY)
                            .withTarget(2));
        }
        comparisons.add(createJobComparison("word-count", WordCountImplementation.STATE_MACHINES)
                .withTarget(3));
        comparisons.add(
                createJobComparison("submit", WordCountImplementation.CLUSTER).withTarget(2));
        for (ExampleProgram program : ExampleProgram.values()) {
            comparisons.add(createProgramComparison(program).withTarget(3));
        }
        return List.copyOf(comparisons);
    }

    private static Comparison createProgramComparison(ExampleProgram program) {
        return Comparison.of(
                "programs/" + program.getBenchmarkName(),
                BASELINE_NAME,
                MetricUnit.SECONDS,
                new ExampleProgramRun(program, false, PROGRAM_INPUT_BYTES).getMetric(BenchmarkRun.SCORE),
                new ExampleProgramRun(program, true, PROGRAM_INPUT_BYTES).getMetric(BenchmarkRun.SCORE));
    }

    private static Comparison createStartupComparison(String name, MetricUnit unit, String metricName) {
        return Comparison.of(
                "cluster/" + name,
                BASELINE_NAME,
                unit,
                new ClusterStartupRun(ClusterImplementation.WORKBOOK).getMetric(metricName),
                new ClusterStartupRun(ClusterImplementation.SPARK).getMetric(metricName));
    }

    private static Comparison createJobComparison(String name, WordCountImplementation implementation) {
        return Comparison.of(
                "jobs/" + name,
                BASELINE_NAME,
                MetricUnit.SECONDS,
                new WordCountRun(implementation, INPUT_BYTES).getMetric(BenchmarkRun.SCORE),
                new WordCountRun(WordCountImplementation.SPARK, INPUT_BYTES).getMetric(BenchmarkRun.SCORE));
    }
}
