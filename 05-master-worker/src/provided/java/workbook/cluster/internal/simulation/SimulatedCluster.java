package workbook.cluster.internal.simulation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.Props;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.code.ApplicationCode;
import workbook.cluster.internal.code.CodeAccess;
import workbook.cluster.internal.code.TrustedCodeAccess;
import workbook.cluster.internal.driver.ClusterRddBackend;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.driver.DriverSettings;
import workbook.cluster.internal.executor.ErrorLog;
import workbook.cluster.internal.lineage.JobFiles;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.master.MasterSettings;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.host.Host;
import workbook.kit.net.Address;
import workbook.kit.sim.SimNode;
import workbook.kit.sim.Simulation;

/**
 * Starts masters, workers and drivers as nodes of a simulation. The caller runs the simulation and injects faults by
 * node name. Not thread-safe.
 */
public final class SimulatedCluster {
    public static final String MASTER = ClusterProtocol.MASTER;

    /** The values of {@code --heartbeat}, {@code --sweep} and {@code --timeout}, and the settings of every fetch. */
    public record TimingSettings(
            Duration heartbeatInterval, Duration sweepInterval, Duration timeout, TransferSettings transferSettings) {}

    private static final int PORT = 7077;
    private static final Address MASTER_ADDRESS = new Address(MASTER, PORT);
    private static final Duration RESTART_DELAY = Duration.ofSeconds(1);

    /** In virtual time. It ends an action that can never finish, such as one whose workers are all down. */
    private static final Duration ACTION_TIMEOUT = Duration.ofMinutes(30);

    /** Independent of the heap, so that a seed replays everywhere, and so small that a test's data spills. */
    private static final long TASK_MEMORY_BYTES = 16 << 10;

    private final Simulation sim;
    private final ActorEngine engine;
    private final TimingSettings timing;
    private final List<ClusterListener> listeners = new ArrayList<>();
    private final List<String> workers = new ArrayList<>();
    private int driverCount;
    private ClassLoader applicationClassLoader = SimulatedCluster.class.getClassLoader();

    public SimulatedCluster(Simulation sim, ActorEngine engine, TimingSettings timing) {
        this.sim = sim;
        this.engine = engine;
        this.timing = timing;
    }

    public void addListener(ClusterListener clusterListener) {
        listeners.add(clusterListener);
    }

    /** Returns the workers' node names, starting at {@code worker-1}. Each is also the host in that worker's id. */
    public List<String> getWorkerNames() {
        return List.copyOf(workers);
    }

    /** Starts a master without a recovery store, which loses its state when it restarts. */
    public SimNode startMaster() {
        return sim.addNode(MASTER, host -> startMasterActor(host, Optional.empty()));
    }

    /** Starts a master with a recovery store on its node's disk. */
    public SimNode startPersistentMaster() {
        return sim.addNode(MASTER, this::openStoreAndStartMaster);
    }

    /** Starts a worker that runs the applications of {@link #startApplication(int, ClassLoader)}. */
    public SimNode addWorker(Resources resources) {
        return addWorker(resources, () -> Optional.of(new TrustedCodeAccess(applicationClassLoader)));
    }

    /** Starts a worker that calls {@code codeAccess} for each executor, and runs submitted code if it is present. */
    public SimNode addWorker(Resources resources, Supplier<Optional<CodeAccess>> codeAccess) {
        String name = "worker-" + (workers.size() + 1);
        workers.add(name);
        return sim.addNode(name, host -> startWorkerActor(host, resources, codeAccess));
    }

    /** Starts a driver on a new node, named by {@link Driver#formatNodeName}. The node must not be restarted. */
    public SimulatedJob submitJob(JobFiles files, int minExecutors) {
        String name = Driver.formatNodeName(++driverCount);
        SimulatedJob job = new SimulatedJob(name);
        Consumer<DriverEvent> listener = event -> {
            job.onDriverEvent(event);
            listeners.forEach(clusterListener -> clusterListener.onDriverEvent(event));
        };
        sim.addNode(name, host -> {
            DriverSettings settings = createDriverSettings(host, minExecutors);
            startActorSystem(host)
                    .actorOf(ClusterComponentFactory.createDriverProps(settings, files, host, listener), Driver.NAME);
        });
        return job;
    }

    /** Like {@link #startApplication(int, ClassLoader)}, for an application on the workbook's own class path. */
    public ClusterRddBackend startApplication(int minExecutors) {
        return startApplication(minExecutors, SimulatedCluster.class.getClassLoader());
    }

    public ClusterRddBackend startApplication(int minExecutors, ClassLoader classLoader) {
        applicationClassLoader = classLoader;
        return startApplication(minExecutors, ApplicationCode.ofTrusted("application", classLoader));
    }

    /**
     * Starts an application's driver on a new node, named by {@link Driver#formatNodeName}. An action runs the
     * simulation until it ends, so call it outside a simulation step. The application does not survive a node restart.
     */
    public ClusterRddBackend startApplication(int minExecutors, ApplicationCode code) {
        List<ClusterRddBackend> started = new ArrayList<>();
        sim.addNode(Driver.formatNodeName(++driverCount), host -> {
            if (started.isEmpty()) {
                started.add(new ClusterRddBackend(
                        code,
                        createDriverSettings(host, minExecutors),
                        ClusterComponentFactory.createSchedulers(),
                        host,
                        startActorSystem(host),
                        future -> sim.runUntil(future::isDone, ACTION_TIMEOUT),
                        event -> listeners.forEach(clusterListener -> clusterListener.onDriverEvent(event))));
            }
        });
        return started.getFirst();
    }

    private DriverSettings createDriverSettings(Host host, int minExecutors) {
        AppId app = new AppId(getAddress(host), getIncarnation(host));
        return new DriverSettings(List.of(MASTER_ADDRESS), app, minExecutors, timing.transferSettings());
    }

    private void openStoreAndStartMaster(Host host) {
        try {
            startMasterActor(host, Optional.of(ClusterComponentFactory.openPersistenceEngine(host.storage())));
        } catch (IOException diskFailed) {
            // Simulates a master process that exits and is restarted by an operator.
            host.scheduler().schedule(RESTART_DELAY, () -> openStoreAndStartMaster(host));
        }
    }

    private void startMasterActor(Host host, Optional<PersistenceEngine> store) {
        listeners.forEach(ClusterListener::onMasterStarted);
        MasterSettings settings =
                new MasterSettings(MASTER_ADDRESS, getIncarnation(host), timing.sweepInterval(), timing.timeout());
        Props master = ClusterComponentFactory.createMasterProps(
                settings, store, event -> listeners.forEach(clusterListener -> clusterListener.onMasterEvent(event)));
        startActorSystem(host).actorOf(master, ClusterProtocol.MASTER);
    }

    private void startWorkerActor(Host host, Resources resources, Supplier<Optional<CodeAccess>> codeAccess) {
        clearStorage(host);
        WorkerId id = new WorkerId(getAddress(host), getIncarnation(host));
        WorkerSettings settings = new WorkerSettings(id, MASTER_ADDRESS, resources, timing.heartbeatInterval());
        listeners.forEach(clusterListener -> clusterListener.onWorkerStarted(settings));
        Props worker = ClusterComponentFactory.createWorkerProps(
                settings,
                spec -> ClusterComponentFactory.createExecutorFactory(
                                host,
                                timing.transferSettings(),
                                ErrorLog.NONE,
                                codeAccess.get(),
                                _ -> TASK_MEMORY_BYTES)
                        .createExecutorProps(spec),
                host.random("retries"),
                event -> listeners.forEach(clusterListener -> clusterListener.onWorkerEvent(id, event)));
        startActorSystem(host).actorOf(worker, ClusterProtocol.WORKER);
    }

    /** Each incarnation of a real worker starts with an empty directory. */
    private static void clearStorage(Host host) {
        try {
            for (String file : host.storage().list()) {
                host.storage().delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ActorSystem startActorSystem(Host host) {
        ActorSystem system = engine.start(
                host, ClusterComponentFactory.createSystemSettings().withBindAddress(getAddress(host)));
        system.addEventListener(systemEvent ->
                listeners.forEach(clusterListener -> clusterListener.onSystemEvent(host.name(), systemEvent)));
        return system;
    }

    private long getIncarnation(Host host) {
        return sim.getNode(host.name()).getStartCount();
    }

    private static Address getAddress(Host host) {
        return new Address(host.name(), PORT);
    }
}
