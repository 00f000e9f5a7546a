package workbook.cluster.internal.process;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import workbook.actors.api.Props;
import workbook.actors.api.SystemEvent;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.MasterInStandby;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.code.TokenCodeAccess;
import workbook.cluster.internal.driver.DriverSettings;
import workbook.cluster.internal.election.LeaderProxyEvent;
import workbook.cluster.internal.election.LeaderProxyEvent.LeaderSelected;
import workbook.cluster.internal.election.LeaderProxyEvent.StandbyDetected;
import workbook.cluster.internal.election.UnreachableMasters;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.worker.ExecutorFactory;
import workbook.cluster.worker.WorkerEvent;
import workbook.cluster.worker.WorkerEvent.Registered;
import workbook.cluster.worker.WorkerEvent.RegistrationRejected;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.TerminalText;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.storage.DirectoryStorage;
import workbook.kit.storage.TempDirectory;

/** The {@code worker} command. Blocks until the calling thread is interrupted or the worker fails. */
final class WorkerProcess {
    /** Applies only to the first registration, where a timeout suggests a wrong address. Later ones have no timeout. */
    private static final Duration REGISTRATION_TIMEOUT = Duration.ofMinutes(10);

    private final ClusterRoles.WorkerOptions options;
    private final ClusterRoles.Endpoint endpoint;
    private final AsyncConsoleWriter console;
    private final Resources resources;
    private final UnreachableMasters unreachableMasters;
    private final AtomicBoolean standbyReported = new AtomicBoolean();
    private volatile Address master;
    private volatile boolean everRegistered;

    WorkerProcess(ClusterRoles.WorkerOptions options, ClusterRoles.Endpoint endpoint, AsyncConsoleWriter console) {
        this.options = options;
        this.endpoint = endpoint;
        this.console = console;
        long memoryMiB = options.memoryBytes() >> 20;
        if (options.cores() < 1 || options.cores() > Resources.MAX_CORES) {
            throw new InvalidInputException("--cores must be from 1 to " + Resources.MAX_CORES);
        }
        if (memoryMiB < 1 || options.memoryBytes() > (long) Resources.MAX_MEMORY_MIB << 20) {
            throw new InvalidInputException("--memory must be from 1M to 65536G");
        }
        // Every executor needs memory, so a worker that offers none is registered but gets no executor.
        this.resources = new Resources(
                options.cores(), ReachabilityCheck.isUnreachable(endpoint, options.masters()) ? 0 : (int) memoryMiB);
        this.unreachableMasters = new UnreachableMasters(options.masters());
        this.master = options.masters().get(0);
    }

    /** Uses a temporary subdirectory of {@code workDir}, so that several workers can share {@code workDir}. */
    void run(Path workDir) throws IOException, InterruptedException {
        try (TempDirectory workerDirectory =
                        TempDirectory.createIn(DirectoryStorage.prepareDirectory(workDir), "worker-");
                ClusterNode node =
                        ClusterNode.start(ClusterProtocol.WORKER, endpoint, 0, workerDirectory.asStorage())) {
            startWorker(node);
            node.runUntilFailure();
        }
    }

    private void startWorker(ClusterNode node) {
        RealHost host = node.getHost();
        WorkerId id = new WorkerId(node.getAddress(), node.getIncarnation());
        console.printLine("Worker listening on " + node.getAddress() + " as " + id + ", with " + resources);
        if (resources.memoryMiB() == 0) {
            console.printLine(
                    "No other machine can reach this worker, so it offers no memory and will get no executors."
                            + " To run jobs, start it with --host 0.0.0.0");
        } else if (resources.memoryMiB() < DriverSettings.EXECUTOR_MEMORY_MIB) {
            console.printLine("This worker will get no executors. To run jobs, give it a --memory of at least "
                    + DriverSettings.EXECUTOR_MEMORY_MIB + "M");
        }
        if (options.codeToken().isPresent()) {
            console.printLine("This worker runs submitted code for anyone who has the code token");
        }
        node.getSystem().addEventListener(systemEvent -> handleSystemEvent(systemEvent, node));
        if (options.pausable()) {
            node.getSystem()
                    .actorOf(Props.of(() -> new HostPauseActor(host, console)), ClusterProtocol.HOST_PAUSE_ACTOR);
        }
        Address masterAddress =
                ClusterComponentFactory.resolveMasterAddress(options.masters(), id, node.getSystem(), this::logEvent);
        WorkerSettings settings = new WorkerSettings(id, masterAddress, resources, options.heartbeatInterval());
        ExecutorFactory executors = ClusterComponentFactory.createExecutorFactory(
                host,
                TransferSettings.DEFAULT,
                console::logError,
                options.codeToken().map(TokenCodeAccess::new));
        Props worker = ClusterComponentFactory.createWorkerProps(
                settings, executors, host.random("retries"), event -> logEvent(event, node));
        node.getSystem().actorOf(worker, ClusterProtocol.WORKER);
        host.scheduler().schedule(REGISTRATION_TIMEOUT, () -> {
            if (!everRegistered) {
                node.reportFailure(new RunFailedException("no master registered this worker within "
                        + REGISTRATION_TIMEOUT.toMinutes() + " minutes, at " + unreachableMasters.formatReasons()));
            }
        });
    }

    private void logEvent(WorkerEvent event, ClusterNode node) {
        if (event instanceof RegistrationRejected rejected) {
            node.reportFailure(new InvalidInputException("the master rejected this worker: " + rejected.reason()));
            return;
        }
        if (event instanceof Registered) {
            everRegistered = true;
            unreachableMasters.markReachable(master);
            standbyReported.set(false);
        }
        console.logLine(event.formatMessage());
    }

    private void logEvent(LeaderProxyEvent event) {
        if (event instanceof LeaderSelected) {
            master = event.master();
        }
        unreachableMasters.markReachable(event.master());
        console.logLine(event.formatMessage());
    }

    private void handleSystemEvent(SystemEvent systemEvent, ClusterNode node) {
        switch (systemEvent) {
            case SystemEvent.ActorFailed failed
            when failed.actor().names().size() > 2 ->
                console.logError(failed.actor().name() + " failed", failed.cause());
            case SystemEvent.Disassociated closed -> handleDisassociated(closed, node);
            case SystemEvent.UnhandledMessage unhandled -> {
                if (unhandled.message() instanceof MasterInStandby && standbyReported.compareAndSet(false, true)) {
                    unreachableMasters.markReachable(master);
                    console.logLine(new StandbyDetected(master).formatMessage()
                            + "; waiting for it to lead. To follow the leader, list every master, separated by commas");
                }
            }
            default -> {}
        }
    }

    private void handleDisassociated(SystemEvent.Disassociated closed, ClusterNode node) {
        boolean isNewFailure = unreachableMasters.recordDisconnect(closed);
        Optional<SystemEvent.Disassociated> rejection = unreachableMasters.findRejection();
        if (rejection.isPresent()) {
            node.reportFailure(new InvalidInputException(
                    "cannot join the master at " + rejection.get().address() + ": "
                            + TerminalText.escapeLine(rejection.get().reason())));
        } else if (isNewFailure) {
            standbyReported.set(false);
            console.logLine("No master at " + closed.address() + " (" + closed.reason() + ")"
                    + (unreachableMasters.areAllUnreachable() ? "; waiting for one" : ""));
        }
    }
}
