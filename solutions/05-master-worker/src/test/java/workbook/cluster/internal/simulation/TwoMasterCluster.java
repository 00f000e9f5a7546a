package workbook.cluster.internal.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.internal.simulation.InvariantCheckedCluster.TIMING;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.Props;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.driver.DriverSettings;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.master.MasterSettings;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.host.Host;
import workbook.kit.net.Address;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.Simulation;

/** A simulated cluster with two masters, which records the events of every node. */
final class TwoMasterCluster {
    static final String MASTER_A = "master-a";
    static final String MASTER_B = "master-b";
    static final String DRIVER = "driver";
    static final List<Address> MASTER_ADDRESSES = List.of(getAddress(MASTER_A), getAddress(MASTER_B));

    private static final InvariantDescription PROGRESS_RULE = new InvariantDescription(
            "A cluster with a leader makes progress.", "which master does each node consider the leader?");

    private record NodeEvent(String node, Object event) {}

    private final Simulation sim;
    private final List<NodeEvent> nodeEvents = new ArrayList<>();

    TwoMasterCluster(Simulation sim) {
        this.sim = sim;
    }

    static Address getAddress(String node) {
        return new Address(node, 7077);
    }

    void addCandidate(String name, SimulatedElection election, Duration timeout) {
        sim.addNode(name, host -> {
            Props candidate = ClusterComponentFactory.createElectableMasterProps(
                    getAddress(name), TIMING.sweepInterval(), timeout, event -> recordEvent(host, event));
            election.addCandidate(host, startActorSystem(host).actorOf(candidate, ClusterProtocol.MASTER));
        });
    }

    void addUnelectedMaster(String name) {
        sim.addNode(name, host -> {
            var settings = new MasterSettings(
                    getAddress(name), name.charAt(name.length() - 1), TIMING.sweepInterval(), TIMING.timeout());
            startActorSystem(host)
                    .actorOf(
                            ClusterComponentFactory.createMasterProps(
                                    settings, Optional.empty(), event -> recordEvent(host, event)),
                            ClusterProtocol.MASTER);
        });
    }

    /** Adds a worker with a slow disk, so that a job lasts longer than a failover. */
    void addWorker(String name) {
        sim.addNode(name, this::startWorker).setIoLatency(ofMillis(1500), ofMillis(2000));
    }

    void submitJob(GeneratedJob generatedJob, List<Address> masters, int minExecutors) {
        ExactCountsInvariant counts = new ExactCountsInvariant(sim, generatedJob);
        sim.addNode(DRIVER, host -> {
            var settings = new DriverSettings(
                    masters, new AppId(getAddress(DRIVER), 1), minExecutors, TIMING.transferSettings());
            Props driver = ClusterComponentFactory.createDriverProps(settings, generatedJob.job(), host, event -> {
                counts.onDriverEvent(event);
                recordEvent(host, event);
            });
            startActorSystem(host).actorOf(driver, Driver.NAME);
        });
    }

    <E> List<E> getEvents(String node, Class<E> type) {
        return nodeEvents.stream()
                .filter(nodeEvent -> nodeEvent.node().equals(node) && type.isInstance(nodeEvent.event()))
                .map(nodeEvent -> type.cast(nodeEvent.event()))
                .toList();
    }

    <E> E awaitEvent(String node, Class<E> type, Predicate<E> filter) {
        sim.assertWithin(
                ofMinutes(5),
                PROGRESS_RULE,
                () -> getEvents(node, type).stream().anyMatch(filter),
                () -> node + " has not reported the expected " + type.getSimpleName());
        return getEvents(node, type).stream().filter(filter).findFirst().orElseThrow();
    }

    <E> E awaitEvent(String node, Class<E> type) {
        return awaitEvent(node, type, _ -> true);
    }

    void assertJobSucceeds() {
        assertThat(awaitEvent(DRIVER, DriverEvent.JobFinished.class).failure()).isEmpty();
    }

    private void startWorker(Host host) {
        ActorSystem system = startActorSystem(host);
        WorkerId id = new WorkerId(getAddress(host.name()), 1);
        Address masterAddress = ClusterComponentFactory.resolveMasterAddress(
                MASTER_ADDRESSES, id, system, event -> recordEvent(host, event));
        Props worker = ClusterComponentFactory.createWorkerProps(
                new WorkerSettings(id, masterAddress, new Resources(1, 1024), TIMING.heartbeatInterval()),
                ClusterComponentFactory.createExecutorFactory(host, TIMING.transferSettings()),
                host.random("retries"),
                event -> recordEvent(host, event));
        system.actorOf(worker, ClusterProtocol.WORKER);
    }

    private void recordEvent(Host host, Object event) {
        nodeEvents.add(new NodeEvent(host.name(), event));
    }

    private static ActorSystem startActorSystem(Host host) {
        return InvariantCheckedCluster.ENGINE.start(
                host, ClusterComponentFactory.createSystemSettings().withBindAddress(getAddress(host.name())));
    }
}
