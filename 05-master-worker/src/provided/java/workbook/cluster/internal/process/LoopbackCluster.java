package workbook.cluster.internal.process;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import workbook.actors.api.Props;
import workbook.calls.internal.job.LocalJob;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.code.CodeAccess;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.executor.ErrorLog;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.master.MasterSettings;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.net.Address;
import workbook.kit.net.JoinToken;
import workbook.kit.spi.ClusterRoles.Endpoint;
import workbook.kit.storage.DirectoryStorage;

/**
 * The cluster of {@code --on cluster}: a master, up to two workers and a driver's node in this process. Each node has
 * its own threads, socket and directory, and communicates only over TCP. Not thread-safe.
 */
final class LoopbackCluster implements AutoCloseable {
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(3);
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(5);
    private static final Duration WORKER_TIMEOUT = Duration.ofSeconds(20);
    private static final int WORKER_MEMORY_MIB = 1024;

    // Use a token, because other users of this machine can connect to a loopback port.
    private final Endpoint endpoint =
            new Endpoint("127.0.0.1", Optional.empty(), Optional.of(JoinToken.generateToken()));

    private final List<ClusterNode> nodes = new ArrayList<>();
    private final Path tempDirectory;

    LoopbackCluster(Path tempDirectory) {
        this.tempDirectory = tempDirectory;
    }

    /** Starts the master and the workers, and returns the master's address. */
    Address startMasterAndWorkers(Optional<CodeAccess> codeAccess) {
        ClusterNode master = startNode(ClusterProtocol.MASTER);
        MasterSettings settings =
                new MasterSettings(master.getAddress(), master.getIncarnation(), SWEEP_INTERVAL, WORKER_TIMEOUT);
        master.getSystem()
                .actorOf(
                        ClusterComponentFactory.createMasterProps(settings, Optional.empty(), event -> {}),
                        ClusterProtocol.MASTER);
        int cores = LocalJob.getDefaultSlotCount();
        startWorker(startNode("worker-1"), master.getAddress(), (cores + 1) / 2, codeAccess);
        if (cores > 1) {
            startWorker(startNode("worker-2"), master.getAddress(), cores / 2, codeAccess);
        }
        return master.getAddress();
    }

    /** Starts a node for the driver, which fails if any earlier node fails. */
    ClusterNode startDriverNode() {
        List<ClusterNode> earlierNodes = List.copyOf(nodes);
        ClusterNode driver = startNode(Driver.NAME);
        earlierNodes.forEach(node -> node.onFailure(driver::reportFailure));
        return driver;
    }

    @Override
    public void close() {
        nodes.reversed().forEach(ClusterNode::close);
    }

    private ClusterNode startNode(String name) {
        ClusterNode node = ClusterNode.start(name, endpoint, 0, new DirectoryStorage(tempDirectory.resolve(name)));
        nodes.add(node);
        return node;
    }

    private static void startWorker(ClusterNode node, Address master, int cores, Optional<CodeAccess> codeAccess) {
        WorkerId id = new WorkerId(node.getAddress(), node.getIncarnation());
        WorkerSettings settings =
                new WorkerSettings(id, master, new Resources(cores, WORKER_MEMORY_MIB), HEARTBEAT_INTERVAL);
        Props worker = ClusterComponentFactory.createWorkerProps(
                settings,
                ClusterComponentFactory.createExecutorFactory(
                        node.getHost(), TransferSettings.DEFAULT, ErrorLog.NONE, codeAccess),
                node.getHost().random("retries"),
                event -> {});
        node.getSystem().actorOf(worker, ClusterProtocol.WORKER);
    }
}
