package workbook.integrations.benchmarks.harness;

/** Identifies one of the values that {@code run} measures. */
public record Metric(BenchmarkRun run, String name) {}
