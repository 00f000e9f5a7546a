package workbook.integrations.benchmarks.harness;

import java.io.IOException;
import java.util.Map;

/** Runs one workload on one implementation, in new processes. Equal runs share their measurements. */
@FunctionalInterface
public interface BenchmarkRun {
    /** The name of a run's primary metric. */
    String SCORE = "score";

    /**
     * Runs the workload once, verifies its result, and returns the measured values by metric name.
     *
     * @throws workbook.kit.RunFailedException if the workload fails or its result is incorrect
     */
    Map<String, Double> measureOnce(BenchmarkContext context) throws IOException, InterruptedException;

    default Metric getMetric(String name) {
        return new Metric(this, name);
    }
}
