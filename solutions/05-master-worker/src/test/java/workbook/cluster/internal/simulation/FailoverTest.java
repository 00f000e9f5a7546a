package workbook.cluster.internal.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.internal.simulation.InvariantCheckedCluster.TIMING;
import static workbook.cluster.internal.simulation.TwoMasterCluster.DRIVER;
import static workbook.cluster.internal.simulation.TwoMasterCluster.MASTER_A;
import static workbook.cluster.internal.simulation.TwoMasterCluster.MASTER_ADDRESSES;
import static workbook.cluster.internal.simulation.TwoMasterCluster.MASTER_B;
import static workbook.cluster.internal.simulation.TwoMasterCluster.getAddress;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.calls.internal.job.JobType;
import workbook.cluster.api.protocol.AppState;
import workbook.cluster.api.protocol.Term;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.election.LeaderProxyEvent;
import workbook.cluster.internal.simulation.SimulatedElection.LeadershipLossDetection;
import workbook.cluster.master.MasterEvent;
import workbook.cluster.worker.WorkerEvent;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.sim.Fault;
import workbook.kit.sim.FaultProfile;
import workbook.kit.sim.Simulation;
import workbook.testkit.sim.SimulationRunner;

/** Tests failover between two masters, with the exercise classes. {@code MASTER_A} is the first leader. */
class FailoverTest {
    private static final int SEED_COUNT = 5;
    private static final List<String> WORKERS = List.of("worker-1", "worker-2");

    private record FailoverFixture(Simulation sim, TwoMasterCluster cluster, SimulatedElection election) {
        static FailoverFixture start(Simulation sim, LeadershipLossDetection detection, Duration standbyTimeout) {
            FailoverFixture scenario =
                    new FailoverFixture(sim, new TwoMasterCluster(sim), new SimulatedElection(sim, detection));
            scenario.cluster.addCandidate(MASTER_A, scenario.election, TIMING.timeout());
            sim.runFor(ofSeconds(1));
            scenario.cluster.addCandidate(MASTER_B, scenario.election, standbyTimeout);
            WORKERS.forEach(scenario::registerWorker);
            return scenario;
        }

        void registerWorker(String worker) {
            cluster.addWorker(worker);
            cluster.awaitEvent(worker, WorkerEvent.Registered.class);
        }

        void submitJob(List<Address> masters, int minExecutors) {
            cluster.submitJob(
                    GeneratedJob.generateRandom(sim.getRandom("words"), JobType.WORD_COUNT, 6, 3),
                    masters,
                    minExecutors);
        }

        void startJob() {
            submitJob(MASTER_ADDRESSES, WORKERS.size());
            cluster.awaitEvent(DRIVER, DriverEvent.AttemptLaunching.class);
        }

        void assertNoTaskRanTwice() {
            cluster.assertJobSucceeds();
            assertThat(cluster.getEvents(DRIVER, DriverEvent.AttemptLaunching.class))
                    .hasSize(9);
        }
    }

    private static void runScenario(LeadershipLossDetection detection, Consumer<FailoverFixture> script) {
        SimulationRunner.runSeeds(
                SEED_COUNT, sim -> script.accept(FailoverFixture.start(sim, detection, TIMING.timeout())));
    }

    @Test
    void keepsWorkersAndTasksWhenTheLeaderCrashesMidJob() {
        runScenario(LeadershipLossDetection.FULL, scenario -> {
            scenario.startJob();
            assertThat(scenario.cluster.getEvents(MASTER_B, MasterEvent.class)).isEmpty();

            scenario.sim.injectFault(Fault.ofCrash(MASTER_A));

            assertThat(scenario.cluster.awaitEvent(MASTER_B, MasterEvent.RecoveryFinished.class))
                    .isEqualTo(new MasterEvent.RecoveryFinished(2, 0));
            scenario.assertNoTaskRanTwice();
            assertThat(scenario.cluster.getEvents(DRIVER, DriverEvent.MasterConnected.class))
                    .extracting(DriverEvent.MasterConnected::master)
                    .isEqualTo(MASTER_ADDRESSES);
            assertThat(scenario.cluster
                            .awaitEvent(MASTER_B, MasterEvent.AppEnded.class)
                            .state())
                    .isEqualTo(AppState.FINISHED);
        });
    }

    /**
     * The stale leader times out {@code partitionedNode} first, and tells the other members to stop their executors.
     * The new leader is still recovering, waiting for a dead worker, so the stale leader's commands are the most
     * recent.
     */
    @ParameterizedTest
    @ValueSource(strings = {DRIVER, "worker-1"})
    void ignoresAResumedLeaderOfAnEarlierTerm(String partitionedNode) {
        SimulationRunner.runSeeds(SEED_COUNT, sim -> {
            FailoverFixture scenario = FailoverFixture.start(sim, LeadershipLossDetection.NONE, ofMinutes(1));
            scenario.registerWorker("crashing-worker");
            scenario.submitJob(MASTER_ADDRESSES, 4);
            sim.runFor(ofSeconds(2));
            sim.injectFault(Fault.ofOneWayPartition(partitionedNode, MASTER_A));
            sim.runFor(ofSeconds(4));
            sim.injectFault(Fault.ofPause(MASTER_A).withDuration(ofSeconds(10)));
            sim.injectFault(Fault.ofCrash("crashing-worker"));

            scenario.cluster.awaitEvent(MASTER_A, MasterEvent.AppEnded.class);
            sim.runFor(ofSeconds(5));

            assertThat(scenario.cluster.getEvents(MASTER_A, MasterEvent.ExecutorReleased.class))
                    .hasSize(3);
            assertThat(scenario.cluster.getEvents("worker-2", WorkerEvent.ExecutorStopped.class))
                    .isEmpty();
            assertThat(scenario.cluster.getEvents(DRIVER, DriverEvent.ExecutorRemoved.class))
                    .extracting(removed -> removed.executor().worker().address().host())
                    .containsExactly("crashing-worker");
            assertThat(scenario.cluster.getEvents("worker-2", LeaderProxyEvent.class))
                    .endsWith(new LeaderProxyEvent.StaleLeaderIgnored(getAddress(MASTER_A), new Term(1, 1)));
            scenario.registerWorker("worker-3");
            scenario.assertNoTaskRanTwice();
        });
    }

    /** The workers never learn the new term, so only the lease fences the stale leader. */
    @Test
    void entersStandbyWhenTheLeaseExpiresDuringAPause() {
        runScenario(LeadershipLossDetection.LEASE_ONLY, scenario -> {
            WORKERS.forEach(worker -> scenario.sim.injectFault(Fault.ofPartition(MASTER_B, worker)));
            scenario.sim.injectFault(Fault.ofPause(MASTER_A).withDuration(ofSeconds(5)));
            scenario.sim.runFor(ofSeconds(6));

            assertThat(scenario.election.getLeader()).isEqualTo(MASTER_B);
            for (String worker : WORKERS) {
                assertThat(scenario.cluster.getEvents(worker, LeaderProxyEvent.class))
                        .endsWith(new LeaderProxyEvent.StandbyDetected(getAddress(MASTER_A)));
            }
        });
    }

    @Test
    void continuesTheJobWhileTheElectionIsUnavailable() {
        runScenario(LeadershipLossDetection.FULL, scenario -> {
            scenario.startJob();

            scenario.election.setDown(true);
            scenario.cluster.awaitEvent(DRIVER, DriverEvent.MasterDisconnected.class);
            scenario.assertNoTaskRanTwice();
            scenario.election.setDown(false);
            scenario.sim.runFor(ofSeconds(30));

            assertThat(scenario.cluster.awaitEvent(scenario.election.getLeader(), MasterEvent.RecoveryFinished.class))
                    .isEqualTo(new MasterEvent.RecoveryFinished(0, 1));
            for (String worker : WORKERS) {
                scenario.cluster.awaitEvent(worker, WorkerEvent.ExecutorStopped.class);
            }
        });
    }

    @Test
    void defersAJobUntilTheNextLeaderIsElected() {
        runScenario(LeadershipLossDetection.FULL, scenario -> {
            scenario.election.setDown(true);
            scenario.sim.injectFault(Fault.ofCrash(MASTER_A));
            scenario.submitJob(MASTER_ADDRESSES, 1);
            scenario.sim.runFor(ofSeconds(45));
            assertThat(scenario.cluster.getEvents(DRIVER, DriverEvent.LeaderUnavailable.class))
                    .hasSize(1);

            scenario.election.setDown(false);

            scenario.cluster.assertJobSucceeds();
        });
    }

    @Test
    void rejectsAJobSubmittedOnlyToTheStandby() {
        runScenario(LeadershipLossDetection.FULL, scenario -> {
            scenario.submitJob(List.of(getAddress(MASTER_B)), 1);

            assertThat(scenario.cluster
                            .awaitEvent(DRIVER, DriverEvent.JobFinished.class)
                            .failure())
                    .get()
                    .isInstanceOf(InvalidInputException.class)
                    .asString()
                    .contains("only a standby master replied");
        });
    }

    @Test
    void runsAJobSubmittedOnlyToTheLeader() {
        runScenario(LeadershipLossDetection.FULL, scenario -> {
            scenario.submitJob(List.of(getAddress(MASTER_A)), 2);

            scenario.assertNoTaskRanTwice();
        });
    }

    @Test
    void reportsEachMasterWhenAllAreUnreachable() {
        runScenario(LeadershipLossDetection.FULL, scenario -> {
            scenario.sim.injectFault(Fault.ofCrash(MASTER_A));
            scenario.sim.injectFault(Fault.ofCrash(MASTER_B));
            scenario.submitJob(MASTER_ADDRESSES, 1);

            assertThat(scenario.cluster
                            .awaitEvent(DRIVER, DriverEvent.JobFinished.class)
                            .failure())
                    .get()
                    .asString()
                    .containsPattern("no master at master-a:7077 \\(.+\\) or master-b:7077 \\(.+\\)");
        });
    }

    @Test
    void registersWithOneUnelectedMasterAtATime() {
        SimulationRunner.runSeeds(SEED_COUNT, sim -> {
            TwoMasterCluster cluster = new TwoMasterCluster(sim);
            cluster.addUnelectedMaster(MASTER_B);
            cluster.addWorker("worker");
            cluster.awaitEvent(MASTER_B, MasterEvent.WorkerRegistered.class);
            cluster.addUnelectedMaster(MASTER_A);
            sim.runFor(ofSeconds(30));
            assertThat(cluster.getEvents(MASTER_A, MasterEvent.WorkerRegistered.class))
                    .isEmpty();

            sim.injectFault(Fault.ofCrash(MASTER_B));

            cluster.awaitEvent(MASTER_A, MasterEvent.WorkerRegistered.class);
        });
    }

    @ParameterizedTest
    @EnumSource(LeadershipLossDetection.class)
    void producesExactCountsUnderAnyMasterFault(LeadershipLossDetection detection) {
        EnumSet<Fault.Kind> kinds = EnumSet.copyOf(Fault.NETWORK);
        kinds.addAll(Fault.PROCESS);
        SimulationRunner.runSeeds(Integer.getInteger("seeds", 20), sim -> {
            FailoverFixture scenario = FailoverFixture.start(sim, detection, TIMING.timeout());
            scenario.startJob();

            sim.injectShrinkableFaults(FaultProfile.ofWindow(ofSeconds(20))
                    .withMaxFaults(6)
                    .withFaults(kinds, List.of(MASTER_A, MASTER_B)));
            sim.runUntilFaultsEnd();
            // Without full detection, both masters can be stuck in an expired term until one is restarted.
            if (detection != LeadershipLossDetection.FULL) {
                sim.injectFault(Fault.ofRestart(MASTER_A));
            }

            scenario.cluster.assertJobSucceeds();
            scenario.registerWorker("late-worker");
        });
    }
}
