package workbook.integrations.benchmarks.processes;

import java.io.IOException;
import java.util.List;
import workbook.integrations.benchmarks.harness.BenchmarkContext;

/** The word count implementations. Each uses all available processors. */
enum WordCountImplementation {
    STATE_MACHINES,
    /** Submits the first job to new workers, so the time includes their JIT compilation. */
    CLUSTER,
    SPARK;

    /** Starts any required daemons, and returns the command to measure. */
    ProcessBuilder prepareCommand(BenchmarkContext context, String input, String output)
            throws IOException, InterruptedException {
        return switch (this) {
            case STATE_MACHINES ->
                context.createWorkbookCommand(
                        List.of("run", "word-count", input, "--output", output, "--on", "machines"));
            case CLUSTER -> {
                DaemonProcess master = ClusterImplementation.WORKBOOK.startMaster(context);
                int cores = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
                ClusterImplementation.WORKBOOK.startWorker(context, master, cores);
                ClusterImplementation.WORKBOOK.startWorker(context, master, cores);
                yield context.createWorkbookCommand(
                        List.of("submit", master.readyMatch(), "word-count", input, "--output", output));
            }
            case SPARK ->
                SparkCommands.createJavaCommand(
                        context, List.of("workbook.integrations.spark.SparkWordCount", input, output));
        };
    }
}
