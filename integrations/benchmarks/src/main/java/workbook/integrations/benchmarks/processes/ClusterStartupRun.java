package workbook.integrations.benchmarks.processes;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import workbook.integrations.benchmarks.harness.BenchmarkContext;
import workbook.integrations.benchmarks.harness.BenchmarkRun;

/** Starts a master and then a worker. The score is the time in seconds until the worker has registered. */
record ClusterStartupRun(ClusterImplementation cluster) implements BenchmarkRun {
    static final String MASTER_MEMORY = "master";
    static final String WORKER_MEMORY = "worker";

    /** A process continues class loading and JIT compilation briefly after it reports that it is ready. */
    private static final Duration WARM_UP_DELAY = Duration.ofSeconds(1);

    @Override
    public Map<String, Double> measureOnce(BenchmarkContext context) throws IOException, InterruptedException {
        DaemonProcess master = cluster.startMaster(context);
        DaemonProcess worker = cluster.startWorker(context, master, 1);
        double seconds = master.secondsToReady() + worker.secondsToReady();
        if (!DaemonProcess.CAN_MEASURE_MEMORY) {
            return Map.of(SCORE, seconds);
        }
        Thread.sleep(WARM_UP_DELAY.toMillis());
        return Map.of(
                SCORE, seconds, MASTER_MEMORY, master.readResidentBytes(), WORKER_MEMORY, worker.readResidentBytes());
    }
}
