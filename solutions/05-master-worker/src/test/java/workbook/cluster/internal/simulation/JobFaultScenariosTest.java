package workbook.cluster.internal.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import workbook.calls.internal.job.JobType;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.driver.DriverEvent.AttemptFailed;
import workbook.cluster.internal.driver.DriverEvent.AttemptLaunching;
import workbook.cluster.internal.driver.DriverEvent.ExecutorRemoved;
import workbook.kit.sim.Fault;
import workbook.kit.sim.Simulation;
import workbook.testkit.sim.SimulationRunner;

/** Each test injects one fault at a specific point in a job, and checks the outcome. */
class JobFaultScenariosTest {
    private static final String MASTER = SimulatedCluster.MASTER;
    private static final String DRIVER = InvariantCheckedCluster.DRIVER;

    private static void runScenario(int workerCount, BiConsumer<Simulation, InvariantCheckedCluster> scenario) {
        SimulationRunner.runSeeds(5, sim -> {
            InvariantCheckedCluster cluster = new InvariantCheckedCluster(sim);
            cluster.nodes.startPersistentMaster();
            for (int i = 0; i < workerCount; i++) {
                cluster.addWorker(1);
            }
            scenario.accept(sim, cluster);
        });
    }

    private static SimulatedJob submitJob(Simulation sim, InvariantCheckedCluster cluster, int minExecutors) {
        return cluster.submitJob(
                GeneratedJob.generateRandom(sim.getRandom("words"), JobType.WORD_COUNT, 6, 3), minExecutors);
    }

    private static void runUntilReducersStart(InvariantCheckedCluster cluster) {
        cluster.waitUntil(
                "no reducer has started",
                () -> cluster.getEvents(AttemptLaunching.class).stream()
                        .anyMatch(launch -> launch.attempt().task().stage().index() == 1));
    }

    private static void assertJobSucceeds(InvariantCheckedCluster cluster, SimulatedJob job) {
        cluster.assertJobEnds(job);
        assertThat(job.getFailure()).isEmpty();
    }

    @Test
    void runsEveryTaskOnceWithoutFaults() {
        runScenario(3, (sim, cluster) -> {
            assertJobSucceeds(cluster, submitJob(sim, cluster, 1));

            assertThat(cluster.getEvents(AttemptLaunching.class)).hasSize(9);
        });
    }

    @Test
    void reportsWaitingOnceAndRunsWhenAWorkerRegisters() {
        runScenario(0, (sim, cluster) -> {
            SimulatedJob job = submitJob(sim, cluster, 1);
            sim.runFor(ofSeconds(200));
            assertThat(cluster.getEvents(DriverEvent.WaitingForExecutors.class)).hasSize(1);

            cluster.addWorker(1);

            assertJobSucceeds(cluster, job);
        });
    }

    @Test
    void rerunsNoTaskAfterMasterRecovery() {
        runScenario(3, (sim, cluster) -> {
            SimulatedJob job = submitJob(sim, cluster, 3);
            runUntilReducersStart(cluster);

            sim.injectFault(Fault.ofCrash(MASTER).withDuration(ofSeconds(1)));

            assertJobSucceeds(cluster, job);
            assertThat(cluster.getEvents(AttemptLaunching.class)).hasSize(9);
        });
    }

    @Test
    void finishesAJobWhileTheMasterIsDown() {
        runScenario(3, (sim, cluster) -> {
            SimulatedJob job = submitJob(sim, cluster, 3);
            runUntilReducersStart(cluster);

            sim.injectFault(Fault.ofCrash(MASTER));
            cluster.waitUntil("the job has not finished without its master", job::isFinished);
            sim.clearFaults();

            assertJobSucceeds(cluster, job);
        });
    }

    @Test
    void failsAJobAfterTheMasterReconnectTimeout() {
        Simulation sim = Simulation.createUntraced(1);
        SimulatedCluster cluster =
                new SimulatedCluster(sim, InvariantCheckedCluster.ENGINE, InvariantCheckedCluster.TIMING);
        cluster.startMaster();
        SimulatedJob job = cluster.submitJob(new InMemoryJobFiles(JobType.WORD_COUNT, List.of("a"), 1), 1);
        sim.runUntil(job::isAccepted, ofSeconds(1));

        sim.injectFault(Fault.ofCrash(MASTER));

        assertThat(sim.runUntil(job::isFinished, ofSeconds(115))).isFalse();
        assertThat(sim.runUntil(job::isFinished, ofSeconds(10))).isTrue();
        assertThat(job.getFailure().orElseThrow())
                .hasMessageStartingWith("the master at master:7077 has been unreachable");
    }

    @Test
    void removesNoExecutorAfterADriverPause() {
        runScenario(3, (sim, cluster) -> {
            SimulatedJob job = submitJob(sim, cluster, 3);
            runUntilReducersStart(cluster);

            // Pause the master too, or it would time out the driver.
            sim.injectFault(Fault.ofPause(MASTER).withDuration(ofSeconds(40)));
            sim.injectFault(Fault.ofPause(DRIVER).withDuration(ofSeconds(39)));

            assertJobSucceeds(cluster, job);
            assertThat(cluster.getEvents(ExecutorRemoved.class)).isEmpty();
        });
    }

    @Test
    void launchesNoTaskOnAWorkerUnreachableFromTheDriver() {
        runScenario(2, (sim, cluster) -> {
            SimulatedJob job = submitJob(sim, cluster, 1);
            sim.injectFault(Fault.ofPartition(DRIVER, "worker-1"));

            assertJobSucceeds(cluster, job);
            assertThat(cluster.getEvents(AttemptLaunching.class))
                    .extracting(launch -> launch.executor().worker().address().host())
                    .containsOnly("worker-2");
        });
    }

    @Test
    void succeedsWithOneFullDisk() {
        runScenario(3, (sim, cluster) -> {
            sim.injectFault(Fault.ofFailingWrites("worker-1", 100));

            assertJobSucceeds(cluster, submitJob(sim, cluster, 3));
        });
    }

    @Test
    void failsWithTheDiskErrorWhenEveryDiskIsFull() {
        runScenario(2, (sim, cluster) -> {
            cluster.nodes.getWorkerNames().forEach(worker -> sim.injectFault(Fault.ofFailingWrites(worker, 100)));
            SimulatedJob job = submitJob(sim, cluster, 2);

            cluster.assertJobEnds(job);

            assertThat(job.getFailure().orElseThrow()).hasMessageContaining("disk failed to write");
        });
    }

    @Test
    void terminatesAJobWhenWorkersArePartitioned() {
        runScenario(2, (sim, cluster) -> {
            sim.injectFault(Fault.ofPartition("worker-1", "worker-2"));
            SimulatedJob job = submitJob(sim, cluster, 2);

            assertThat(sim.runUntil(job::isFinished, ofMinutes(10))).isTrue();
        });
    }

    @Test
    void aFetchFailureNamesTheWorkerThatHoldsTheOutputAndTheCause() {
        runScenario(2, (sim, cluster) -> {
            sim.injectFault(Fault.ofPartition("worker-1", "worker-2"));
            submitJob(sim, cluster, 2);

            cluster.waitUntil(
                    "no attempt has failed",
                    () -> !cluster.getEvents(AttemptFailed.class).isEmpty());

            AttemptFailed failure = cluster.getEvents(AttemptFailed.class).getFirst();
            assertThat(failure.cause()).startsWith("its output could not be read: no reply to ");
            assertThat(cluster.getEvents(AttemptLaunching.class))
                    .filteredOn(launch -> launch.attempt().equals(failure.attempt()))
                    .extracting(launch -> launch.executor().worker())
                    .containsExactly(failure.worker());
        });
    }

    @Test
    void releasesCoresAndFilesAfterADriverCrash() {
        runScenario(3, (sim, cluster) -> {
            submitJob(sim, cluster, 3);
            runUntilReducersStart(cluster);

            sim.injectFault(Fault.ofCrash(DRIVER));

            cluster.assertNoResourceLeak();
        });
    }

    @Test
    void application1001FailsWithTheApplicationLimit() {
        Simulation sim = Simulation.createUntraced(1);
        SimulatedCluster cluster =
                new SimulatedCluster(sim, InvariantCheckedCluster.ENGINE, InvariantCheckedCluster.TIMING);
        cluster.startMaster();
        InMemoryJobFiles files = new InMemoryJobFiles(JobType.WORD_COUNT, List.of("a"), 1);
        List<SimulatedJob> activeJobs =
                Stream.generate(() -> cluster.submitJob(files, 1)).limit(1000).toList();
        sim.runFor(ofSeconds(1));
        assertThat(activeJobs).allMatch(SimulatedJob::isAccepted);

        SimulatedJob job = cluster.submitJob(files, 1);
        sim.runUntil(job::isFinished, ofSeconds(1));

        assertThat(job.getFailure().orElseThrow())
                .hasMessageStartingWith("the master at master:7077 is at its limit of 1000 active applications");
    }

    @Test
    void runsASecondJobAfterTheFirstReleasesItsCores() {
        SimulationRunner.runSeeds(5, sim -> {
            SimulatedCluster cluster =
                    new SimulatedCluster(sim, InvariantCheckedCluster.ENGINE, InvariantCheckedCluster.TIMING);
            cluster.startMaster();
            cluster.addWorker(new Resources(2, 1024));
            InMemoryJobFiles first = new InMemoryJobFiles(JobType.WORD_COUNT, List.of("a b", "a"), 1);
            InMemoryJobFiles second = new InMemoryJobFiles(JobType.TOP_WORDS, List.of("c d", "d"), 2);
            List<SimulatedJob> jobs = List.of(cluster.submitJob(first, 1), cluster.submitJob(second, 1));

            sim.runUntil(() -> jobs.stream().allMatch(SimulatedJob::isFinished), ofSeconds(30));

            assertThat(first.getOutput()).contains(List.of("a\t2\nb\t1\n"));
            assertThat(second.getOutput()).contains(List.of("d\t2\nc\t1\n"));
        });
    }
}
