package workbook.cluster.demo;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import workbook.actors.api.ActorEngine;
import workbook.calls.internal.job.JobType;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.internal.simulation.ClusterListener;
import workbook.cluster.internal.simulation.SimulatedCluster;
import workbook.cluster.internal.submit.DiskJobFiles;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.kit.sim.Simulation;
import workbook.kit.spi.JobRequest;

/** The settings that the demos share. The intervals are short, so that a demo finishes quickly. */
public final class ClusterDemoSettings {
    static final int WORKER_COUNT = 3;
    static final Duration HEARTBEAT_INTERVAL = Duration.ofMillis(500);
    static final Duration SWEEP_INTERVAL = Duration.ofMillis(500);
    static final Duration WORKER_TIMEOUT = Duration.ofSeconds(3);
    static final Duration PAUSE_DURATION = Duration.ofSeconds(5);
    static final String KILLED_MESSAGE = "IS KILLED as it is assigned a reducer";
    static final String PAUSED_MESSAGE =
            "IS PAUSED for " + PAUSE_DURATION.toSeconds() + " s as it is assigned a reducer";

    private static final int SPLIT_COUNT = 2 * WORKER_COUNT;
    private static final long MAX_SPLIT_BYTES = 16 << 20;

    private ClusterDemoSettings() {}

    /** Starts a master and {@code WORKER_COUNT} workers with one core each. */
    static SimulatedCluster startSimulatedCluster(Simulation sim, ClusterListener listener) {
        SimulatedCluster cluster = new SimulatedCluster(
                sim,
                ActorEngine.forName(ActorEngine.WORKBOOK),
                new SimulatedCluster.TimingSettings(
                        HEARTBEAT_INTERVAL, SWEEP_INTERVAL, WORKER_TIMEOUT, TransferSettings.DEFAULT));
        cluster.addListener(listener);
        cluster.startMaster();
        for (int i = 0; i < WORKER_COUNT; i++) {
            cluster.addWorker(new Resources(1, 1024));
        }
        return cluster;
    }

    /** Plans a word count with about two splits and one reducer per worker. */
    public static DiskJobFiles planWordCount(Path input, Path output) throws IOException {
        long splitBytes = Math.min(MAX_SPLIT_BYTES, Files.size(input) / SPLIT_COUNT + 1);
        return DiskJobFiles.planJob(new JobRequest(
                JobType.WORD_COUNT.toString(),
                List.of(input),
                output,
                WORKER_COUNT,
                splitBytes,
                StandardCharsets.UTF_8));
    }
}
