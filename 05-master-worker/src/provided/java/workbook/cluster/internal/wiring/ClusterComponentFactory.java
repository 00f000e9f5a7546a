package workbook.cluster.internal.wiring;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.calls.internal.task.TaskBody;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.MasterMessage.DeregisterWorker;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.code.ApplicationSigner;
import workbook.cluster.internal.code.CodeAccess;
import workbook.cluster.internal.compute.RddTaskRunner;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.driver.DriverSettings;
import workbook.cluster.internal.driver.Schedulers;
import workbook.cluster.internal.election.LeaderElectableMaster;
import workbook.cluster.internal.election.LeaderProxy;
import workbook.cluster.internal.election.LeaderProxyEvent;
import workbook.cluster.internal.election.LeadershipGrant;
import workbook.cluster.internal.executor.ErrorLog;
import workbook.cluster.internal.executor.ExecutorBackend;
import workbook.cluster.internal.executor.TaskMessage;
import workbook.cluster.internal.lineage.JobFiles;
import workbook.cluster.internal.local.LocalRddBackend;
import workbook.cluster.internal.master.DefaultMasterServices;
import workbook.cluster.internal.recovery.LogPersistenceEngine;
import workbook.cluster.internal.transfer.TransferMessage;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.cluster.master.Master;
import workbook.cluster.master.MasterEvent;
import workbook.cluster.master.MasterSettings;
import workbook.cluster.master.WorkerRegistry;
import workbook.cluster.placement.ExecutorPlacement;
import workbook.cluster.plan.DagScheduler;
import workbook.cluster.recovery.ChecksummedRecordFormat;
import workbook.cluster.recovery.MasterRecovery;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.cluster.tasks.TaskScheduler;
import workbook.cluster.tutorial.SystemScheduler;
import workbook.cluster.tutorial.TutorialMaster;
import workbook.cluster.worker.ExecutorFactory;
import workbook.cluster.worker.Worker;
import workbook.cluster.worker.WorkerEvent;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.host.Host;
import workbook.kit.net.Address;
import workbook.kit.storage.DirectoryStorage;
import workbook.kit.storage.Storage;

/** Creates the cluster's components. No other provided class references their exercise classes. Thread-safe. */
public final class ClusterComponentFactory {
    /** The worker timeout of the master that {@link #createTutorialMasterProps} creates. */
    public static final Duration TUTORIAL_TIMEOUT = TutorialMaster.TIMEOUT;

    private ClusterComponentFactory() {}

    /** Returns the actor system settings for a real or simulated node. The caller adds the bind address. */
    public static ActorSystemSettings createSystemSettings() {
        Stream<Class<?>> jobMessageTypes = Stream.of(TaskMessage.class, TransferMessage.class);
        return ActorSystemSettings.of(ClusterProtocol.SYSTEM_NAME)
                .withMessageTypes(Stream.concat(ClusterProtocol.MESSAGE_TYPES.stream(), jobMessageTypes)
                        .toArray(Class<?>[]::new));
    }

    /** Returns the props for one incarnation of a master, which must be named {@link ClusterProtocol#MASTER}. */
    public static Props createMasterProps(
            MasterSettings settings, Optional<PersistenceEngine> store, Consumer<MasterEvent> listener) {
        return Props.of(() -> new Master(
                settings,
                new WorkerRegistry(settings.timeout()),
                context -> new DefaultMasterServices(
                        context, settings, new ExecutorPlacement(), store, MasterRecovery::new, listener)));
    }

    /**
     * Returns the props for one of several masters. Name the actor {@link ClusterProtocol#MASTER}, and send it each
     * {@link LeadershipGrant}. {@code listener} is not called after the lease expires, because the master's actions
     * then have no effect.
     */
    public static Props createElectableMasterProps(
            Address address, Duration sweepInterval, Duration timeout, Consumer<MasterEvent> listener) {
        return LeaderElectableMaster.createProps(address, grant -> {
            MasterSettings settings = new MasterSettings(address, grant.term().toIncarnation(), sweepInterval, timeout);
            return createMasterProps(settings, Optional.of(grant.store()), event -> {
                if (grant.lease().isValid()) {
                    listener.accept(event);
                }
            });
        });
    }

    /** Returns the props for the master of exercise 5.4. */
    public static Props createTutorialMasterProps(SystemScheduler scheduler, LongSupplier currentTimeMillis) {
        return Props.of(() -> new TutorialMaster(scheduler, currentTimeMillis));
    }

    /** Returns the props for one incarnation of a worker, which must be named {@link ClusterProtocol#WORKER}. */
    public static Props createWorkerProps(
            WorkerSettings settings,
            ExecutorFactory executors,
            RandomGenerator random,
            Consumer<WorkerEvent> listener) {
        return Props.of(() -> new Worker(settings, executors, random, listener));
    }

    /**
     * Returns the master address for the settings of {@code worker}. If there are several {@code masters}, starts a
     * {@link LeaderProxy} in {@code system} and returns the address that selects it.
     */
    public static Address resolveMasterAddress(
            List<Address> masters, WorkerId worker, ActorSystem system, Consumer<LeaderProxyEvent> listener) {
        if (masters.size() == 1) {
            return masters.get(0);
        }
        system.actorOf(
                LeaderProxy.createProps(masters, Optional.of(new DeregisterWorker(worker)), listener),
                ClusterProtocol.LEADER_PROXY);
        return ClusterProtocol.LEADER;
    }

    public static ExecutorFactory createExecutorFactory(Host host) {
        return createExecutorFactory(host, TransferSettings.DEFAULT);
    }

    public static ExecutorFactory createExecutorFactory(Host host, TransferSettings transferSettings) {
        return createExecutorFactory(host, transferSettings, ErrorLog.NONE);
    }

    public static ExecutorFactory createExecutorFactory(
            Host host, TransferSettings transferSettings, ErrorLog errorLog) {
        return createExecutorFactory(host, transferSettings, errorLog, Optional.empty());
    }

    /** If {@code codeAccess} is empty, the executors run only the built-in jobs. */
    public static ExecutorFactory createExecutorFactory(
            Host host, TransferSettings transferSettings, ErrorLog errorLog, Optional<CodeAccess> codeAccess) {
        return createExecutorFactory(
                host, transferSettings, errorLog, codeAccess, RddTaskRunner::computeTaskMemoryBytes);
    }

    /** {@code taskMemoryBytes} returns the memory of an application's task, given its executor's number of cores. */
    public static ExecutorFactory createExecutorFactory(
            Host host,
            TransferSettings transferSettings,
            ErrorLog errorLog,
            Optional<CodeAccess> codeAccess,
            IntToLongFunction taskMemoryBytes) {
        return spec -> ExecutorBackend.createProps(
                spec,
                host,
                new TaskBody(CallsComponentFactory.createWordCount()),
                codeAccess.map(access -> new RddTaskRunner(
                        access,
                        new ApplicationSigner(access, spec.app().toString()),
                        taskMemoryBytes.applyAsLong(spec.resources().cores()))),
                transferSettings,
                errorLog);
    }

    /** Returns a backend that runs an application in this process, with its files in {@code tempDirectory}. */
    public static LocalRddBackend createLocalBackend(
            ClassLoader classLoader, Path tempDirectory, Consumer<DriverEvent> listener) {
        return createLocalBackend(
                classLoader, new DirectoryStorage(tempDirectory), RddTaskRunner.computeTaskMemoryBytes(1), listener);
    }

    public static LocalRddBackend createLocalBackend(
            ClassLoader classLoader, Storage storage, long taskMemoryBytes, Consumer<DriverEvent> listener) {
        return new LocalRddBackend(classLoader, new DagScheduler(), storage, taskMemoryBytes, listener);
    }

    /** Exercises 5.6 and 5.7. */
    public static Schedulers createSchedulers() {
        return new Schedulers(new DagScheduler(), TaskScheduler::new);
    }

    /** Returns the props for the driver of {@code job}, which must be named {@link Driver#NAME}. */
    public static Props createDriverProps(
            DriverSettings settings, JobFiles job, Host host, Consumer<DriverEvent> listener) {
        return Driver.createProps(settings, job, createSchedulers(), host, listener);
    }

    /** Opens the recovery store in {@code storage}. Blocks on I/O. */
    public static PersistenceEngine openPersistenceEngine(Storage storage) throws IOException {
        return LogPersistenceEngine.open(storage, new ChecksummedRecordFormat());
    }
}
