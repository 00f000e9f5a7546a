package workbook.cluster;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import workbook.actors.api.Actor;
import workbook.actors.api.Props;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.ResourceRequest;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.fixtures.MembershipSimulation;
import workbook.cluster.internal.client.ClientEndpoint;
import workbook.cluster.internal.client.ClientEvent.ApplicationFailed;
import workbook.cluster.internal.client.ClientEvent.ExecutorAdded;
import workbook.cluster.internal.client.ClientEvent.ExecutorLost;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.cluster.worker.WorkerEvent;
import workbook.cluster.worker.WorkerEvent.ExecutorStarted;
import workbook.cluster.worker.WorkerEvent.ExecutorStopped;
import workbook.kit.host.Host;
import workbook.kit.net.Address;
import workbook.kit.sim.Fault;
import workbook.kit.sim.FaultProfile;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.SimNode;
import workbook.kit.sim.Simulation;
import workbook.kit.storage.Storage;
import workbook.testkit.sim.SimulationRunner;

/** Two applications compete for four workers under random faults. Set {@code -Dseeds} to run more seeds. */
class ResourceSimulationTest {
    private static final int SEED_COUNT = Integer.getInteger("seeds", 60);
    private static final InvariantDescription EVENT_ORDER_RULE = new InvariantDescription(
            "An executor is added once, and is lost only after it was added.", "which message was delayed?");
    private static final InvariantDescription CONVERGENCE_RULE = new InvariantDescription(
            "After the faults stop, the drivers have all requested executors, and the workers run exactly those.",
            "which lost message is never resent?");
    private static final ResourceRequest RESOURCE_REQUEST =
            new ResourceRequest(6, Optional.of(2), 512, ResourceRequest.PlacementPolicy.SPREAD);
    private static final List<String> DRIVERS = List.of("driver-1", "driver-2");

    @Test
    void convergesOnExecutorOwnershipAfterFaultsStop() {
        SimulationRunner.runSeedsInParallel(SEED_COUNT, sim -> {
            ResourceScenario scenario = new ResourceScenario(sim, sim.getSeed() % 2 == 0);
            List<String> allNodes =
                    sim.getNodes().stream().map(SimNode::getName).toList();
            sim.injectShrinkableFaults(FaultProfile.ofWindow(ofSeconds(60))
                    .withMaxFaults(10)
                    .withFaults(Fault.NETWORK, allNodes)
                    .withFaults(Fault.PROCESS, allNodes)
                    .withFaults(Fault.STORAGE, List.of(MembershipSimulation.MASTER_NODE)));
            sim.runUntilFaultsEnd();
            scenario.assertConvergesWithin(ofSeconds(60));
        });
    }

    @Test
    void keepsExecutorsAcrossAPersistentMasterRestart() {
        SimulationRunner.runSeeds(5, sim -> {
            ResourceScenario scenario = new ResourceScenario(sim, true);
            scenario.assertConvergesWithin(ofSeconds(5));
            Set<ExecutorId> executorsBeforeCrash = scenario.getGrantedExecutors();

            sim.injectFault(Fault.ofCrash(MembershipSimulation.MASTER_NODE).withDuration(ofSeconds(40)));
            sim.runFor(ofSeconds(90));

            assertThat(scenario.getGrantedExecutors()).isEqualTo(executorsBeforeCrash);
            scenario.assertConvergesWithin(Duration.ZERO);
        });
    }

    private static final class ResourceScenario {
        private final Simulation sim;
        private final MembershipSimulation cluster;
        private final Map<String, Set<ExecutorId>> executorsByDriver = new TreeMap<>();
        private final Map<ExecutorId, WorkerId> startedExecutors = new TreeMap<>();

        ResourceScenario(Simulation sim, boolean withStore) {
            this.sim = sim;
            this.cluster = new MembershipSimulation(sim);
            cluster.addMaster(
                    host -> withStore ? Optional.of(openStore(host.storage())) : Optional.empty(), event -> {});
            cluster.addWorkers(4, this::onWorkerEvent);
            DRIVERS.forEach(name -> sim.addNode(name, this::startDriver));
        }

        void assertConvergesWithin(Duration timeout) {
            sim.assertWithin(
                    timeout,
                    CONVERGENCE_RULE,
                    () -> getGrantedExecutors().size() == 6
                            && getGrantedExecutors().equals(getRunningExecutors()),
                    () -> "the drivers have " + executorsByDriver + " and the workers run " + getRunningExecutors());
        }

        Set<ExecutorId> getGrantedExecutors() {
            return executorsByDriver.values().stream()
                    .flatMap(Set::stream)
                    .collect(Collectors.toCollection(TreeSet::new));
        }

        private Set<ExecutorId> getRunningExecutors() {
            startedExecutors.values().retainAll(cluster.getRunningWorkers());
            return startedExecutors.keySet();
        }

        private void onWorkerEvent(WorkerEvent event) {
            if (event instanceof ExecutorStarted start) {
                startedExecutors.put(start.executor().id(), start.executor().worker());
            } else if (event instanceof ExecutorStopped stop) {
                startedExecutors.remove(stop.executor().id());
            }
        }

        private void startDriver(Host host) {
            AppId app = new AppId(
                    new Address(host.name(), 4040), sim.getNode(host.name()).getStartCount());
            executorsByDriver.put(host.name(), new TreeSet<>());
            cluster.startActorSystem(host, app.address()).actorOf(Props.of(() -> new StubDriver(app)), "driver");
        }

        private static PersistenceEngine openStore(Storage storage) {
            try {
                return ClusterComponentFactory.openPersistenceEngine(storage);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** A driver that tracks its executors and runs no task. */
        private final class StubDriver extends Actor {
            private final Set<ExecutorId> everAdded = new TreeSet<>();
            private final String node;

            StubDriver(AppId app) {
                node = app.address().host();
                context()
                        .actorOf(
                                ClientEndpoint.createProps(
                                        List.of(ClusterTestData.MASTER_ADDRESS), app, "stub", RESOURCE_REQUEST),
                                "client");
            }

            @Override
            public void receive(Object message) {
                boolean inOrder = !(message instanceof ApplicationFailed);
                if (message instanceof ExecutorAdded added) {
                    inOrder = everAdded.add(added.executor().getId())
                            && executorsByDriver.get(node).add(added.executor().getId());
                } else if (message instanceof ExecutorLost lost) {
                    inOrder = executorsByDriver.get(node).remove(lost.executor());
                }
                if (!inOrder) {
                    sim.reportViolation(EVENT_ORDER_RULE, node + " received out of order: " + message);
                }
            }
        }
    }
}
