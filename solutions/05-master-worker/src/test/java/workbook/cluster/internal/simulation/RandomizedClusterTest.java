package workbook.cluster.internal.simulation;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import workbook.calls.internal.job.JobType;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.kit.sim.Fault;
import workbook.kit.sim.FaultProfile;
import workbook.kit.sim.SeedSearch;
import workbook.kit.sim.Simulation;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.TaskState;
import workbook.testkit.Seeds;
import workbook.testkit.sim.SimulationRunner;

/** Runs a job on five workers under every fault kind. {@code -Dseeds=N} sets the number of seeds, run in parallel. */
class RandomizedClusterTest {
    private static final int SEED_COUNT = Integer.getInteger("seeds", 300);
    private static final int WORKER_COUNT = 5;
    private static final int RUNS_PER_PROGRESS_LINE = 5_000;

    private static final String EXACT_COUNTS = "ended with exact counts";
    private static final String EXECUTOR_LOST = "lost an executor";
    private static final String RERUN = "ran a finished task again";
    private static final String FAILED_ATTEMPT = "retried a failed attempt";
    private static final String FAILED_FETCH = "counted a fetch failure against its source";
    private static final String MASTER_DISCONNECTED = "lost the connection to the master";

    /** The number of runs that covered each case, which shows that the faults affect the job. */
    private final Map<String, Integer> coverageCounts = new ConcurrentSkipListMap<>();

    private final AtomicInteger completedRuns = new AtomicInteger();

    @Test
    void completesAJobUnderEveryFaultKind() {
        SimulationRunner.runSeedsInParallel(SEED_COUNT, this::runScenario);

        if (SEED_COUNT >= 300) {
            assertThat(coverageCounts)
                    .containsKeys(EXECUTOR_LOST, RERUN, FAILED_ATTEMPT, FAILED_FETCH, MASTER_DISCONNECTED);
            assertThat(coverageCounts.get(EXACT_COUNTS)).isGreaterThan(SEED_COUNT * 95 / 100);
        }
        if (System.getProperty("seeds") != null) {
            coverageCounts.forEach(
                    (description, runs) -> System.out.printf("%,9d of %,d runs %s%n", runs, SEED_COUNT, description));
        }
    }

    @Test
    void producesTheSameTraceForTheSameSeed() {
        Seeds.streamSeeds(3)
                .forEach(seed -> assertThat(SeedSearch.findDivergence(this::runScenario, seed))
                        .isEmpty());
    }

    private void runScenario(Simulation sim) {
        RandomGenerator random = sim.getRandom("shape");
        InvariantCheckedCluster cluster = new InvariantCheckedCluster(sim);
        if (random.nextInt(4) == 0) {
            cluster.nodes.startMaster();
        } else {
            cluster.nodes.startPersistentMaster();
        }
        for (int i = 0; i < WORKER_COUNT; i++) {
            cluster.addWorker(1 + random.nextInt(2));
        }
        JobType jobType = random.nextInt(3) == 0 ? JobType.TOP_WORDS : JobType.WORD_COUNT;
        SimulatedJob job = cluster.submitJob(
                GeneratedJob.generateRandom(random, jobType, random.nextInt(4, 11), random.nextInt(1, 4)), 1);

        sim.injectShrinkableFaults(createFaultProfile(cluster.nodes.getWorkerNames()));
        if (random.nextInt(5) == 0) {
            // Random partitions rarely last long enough for a shuffle fetch to time out.
            sim.injectShrinkableFaults(List.of(
                    Fault.ofOneWayPartition("worker-1", "worker-2").withDuration(ofSeconds(random.nextInt(20, 40)))));
        }
        cluster.assertJobEnds(job);

        countIfOccurred(job.getFailure().isEmpty() ? EXACT_COUNTS : "failed at the task failure limit", true);
        recordCoverage(cluster);
        int runs = completedRuns.incrementAndGet();
        if (runs % RUNS_PER_PROGRESS_LINE == 0) {
            System.out.printf("%,d runs have violated no invariant%n", runs);
        }
    }

    /** The first worker always restarts. The driver never crashes, because a job does not survive its driver. */
    static FaultProfile createFaultProfile(List<String> workers) {
        Set<Fault.Kind> nonCrashFaults =
                EnumSet.complementOf(EnumSet.of(Fault.Kind.CRASH, Fault.Kind.RESTART, Fault.Kind.TORN_WRITE));
        return FaultProfile.ofWindow(ofSeconds(12))
                .withMaxFaults(8)
                .withMaxDuration(ofSeconds(25))
                .withFaults(Fault.ALL_KINDS, workers)
                .withFaults(Fault.ALL_KINDS, List.of(SimulatedCluster.MASTER))
                .withFaults(nonCrashFaults, List.of(InvariantCheckedCluster.DRIVER))
                .withPermanentCrashes(workers.subList(1, workers.size()));
    }

    private void recordCoverage(InvariantCheckedCluster cluster) {
        List<DriverEvent.StateChanged> changes = cluster.getEvents(DriverEvent.StateChanged.class);
        countIfOccurred(
                EXECUTOR_LOST,
                !cluster.getEvents(DriverEvent.ExecutorRemoved.class).isEmpty());
        countIfOccurred(
                MASTER_DISCONNECTED,
                !cluster.getEvents(DriverEvent.MasterDisconnected.class).isEmpty());
        countIfOccurred(
                RERUN,
                changes.stream()
                        .anyMatch(change -> change.from() == TaskState.SUCCEEDED && change.to() != change.from()));
        countIfOccurred(
                FAILED_ATTEMPT, changes.stream().anyMatch(change -> change.eventType() == AttemptEventType.TA_FAILMSG));
        countIfOccurred(
                FAILED_FETCH,
                changes.stream().anyMatch(change -> change.eventType() == AttemptEventType.TA_TOO_MANY_FETCH_FAILURE));
    }

    private void countIfOccurred(String description, boolean occurred) {
        if (occurred) {
            coverageCounts.merge(description, 1, Integer::sum);
        }
    }
}
