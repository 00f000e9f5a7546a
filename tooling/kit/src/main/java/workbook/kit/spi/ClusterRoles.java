package workbook.kit.spi;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import workbook.kit.net.Address;
import workbook.kit.zookeeper.ZooKeeperSettings;

/**
 * The entry points of the master, worker and driver. Each runs on the calling thread until it finishes; an interrupt
 * requests a graceful shutdown. Each reports errors with {@link workbook.kit.InvalidInputException} or
 * {@link workbook.kit.RunFailedException}.
 */
public interface ClusterRoles {
    /** The name of the actor engine that module 04 builds. */
    String WORKBOOK_ENGINE = "workbook";

    /**
     * The network settings of a process.
     *
     * @param host the address to listen on
     * @param advertisedHost the host name that peers connect to, if it differs from {@code host}
     * @param token the shared secret that authenticates every connection
     * @param engine the actor engine, which must be the same in all processes of a cluster
     */
    record Endpoint(String host, Optional<String> advertisedHost, Optional<String> token, String engine) {
        public Endpoint(String host, Optional<String> advertisedHost, Optional<String> token) {
            this(host, advertisedHost, token, WORKBOOK_ENGINE);
        }
    }

    /**
     * The settings of a master.
     *
     * @param zookeeper the ensemble for leader election and recovery state, if there are standby masters
     */
    record MasterOptions(
            int port,
            int webPort,
            Optional<Path> recoveryDir,
            Optional<ZooKeeperSettings> zookeeper,
            Duration sweepInterval,
            Duration workerTimeout) {
        public MasterOptions(
                int port, int webPort, Optional<Path> recoveryDir, Duration sweepInterval, Duration workerTimeout) {
            this(port, webPort, recoveryDir, Optional.empty(), sweepInterval, workerTimeout);
        }
    }

    /**
     * The settings of a worker.
     *
     * @param masters the distinct master addresses; the worker registers with the leader
     * @param pausable whether the worker accepts pause requests from a demo
     * @param codeToken the secret that a driver must have to run its own classes here; if empty, no driver can
     */
    record WorkerOptions(
            List<Address> masters,
            int cores,
            long memoryBytes,
            Duration heartbeatInterval,
            Optional<Path> workDir,
            boolean pausable,
            Optional<String> codeToken) {
        public WorkerOptions(
                List<Address> masters,
                int cores,
                long memoryBytes,
                Duration heartbeatInterval,
                Optional<Path> workDir,
                boolean pausable) {
            this(masters, cores, memoryBytes, heartbeatInterval, workDir, pausable, Optional.empty());
        }
    }

    void runMaster(MasterOptions options, Endpoint endpoint, CommandContext context)
            throws IOException, InterruptedException;

    void runWorker(WorkerOptions options, Endpoint endpoint, CommandContext context)
            throws IOException, InterruptedException;

    void submitJob(List<Address> masters, JobRequest request, Endpoint endpoint, CommandContext context)
            throws IOException, InterruptedException;
}
