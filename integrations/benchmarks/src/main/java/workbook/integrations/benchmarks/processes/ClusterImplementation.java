package workbook.integrations.benchmarks.processes;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import workbook.integrations.benchmarks.harness.BenchmarkContext;

/** Starts a master and a worker of the workbook or of Spark, on ephemeral ports. */
enum ClusterImplementation {
    WORKBOOK,
    SPARK;

    /** Starts a master and waits until it listens. The result's {@code readyMatch} is the master's address. */
    DaemonProcess startMaster(BenchmarkContext context) throws IOException, InterruptedException {
        return switch (this) {
            case WORKBOOK -> {
                List<String> arguments = List.of("master", "--port", "0", "--webui-port", "0");
                yield DaemonProcess.start(
                        context, context.createWorkbookCommand(arguments), "Master listening on (\\S+)");
            }
            case SPARK -> startSparkDaemon(context, "master.Master", List.of(), "Starting Spark master at (\\S+)");
        };
    }

    /** Starts a worker and waits until it has registered with {@code master}. */
    DaemonProcess startWorker(BenchmarkContext context, DaemonProcess master, int cores)
            throws IOException, InterruptedException {
        String workDirectory = context.getTempDirectory().toString();
        List<String> options =
                List.of("--cores", String.valueOf(cores), "--work-dir", workDirectory, master.readyMatch());
        if (this == SPARK) {
            return startSparkDaemon(context, "worker.Worker", options, "Successfully (registered)");
        }
        List<String> arguments = new ArrayList<>(List.of("worker"));
        arguments.addAll(options);
        return DaemonProcess.start(context, context.createWorkbookCommand(arguments), "(Joined) ");
    }

    private static DaemonProcess startSparkDaemon(
            BenchmarkContext context, String className, List<String> options, String readyPattern)
            throws IOException, InterruptedException {
        // -Xmx1g is the default heap size in Spark's launch scripts.
        List<String> arguments = new ArrayList<>(List.of("-Xmx1g", "org.apache.spark.deploy." + className));
        arguments.addAll(List.of("--host", SparkCommands.HOST, "--port", "0", "--webui-port", "0"));
        arguments.addAll(options);
        return DaemonProcess.start(context, SparkCommands.createJavaCommand(context, arguments), readyPattern);
    }
}
