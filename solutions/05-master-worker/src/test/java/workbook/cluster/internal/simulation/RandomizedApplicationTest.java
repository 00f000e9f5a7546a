package workbook.cluster.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import workbook.calls.api.TaskId;
import workbook.cluster.internal.driver.ClusterRddBackend;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.kit.RunFailedException;
import workbook.kit.sim.Fault;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.SeedSearch;
import workbook.kit.sim.Simulation;
import workbook.machines.api.event.TaskState;
import workbook.rdd.Tuple2;
import workbook.rdd.spi.ActionFailedException;
import workbook.testkit.sim.SimulationRunner;

/** Runs a join and an iterative program under faults. {@code -Dseeds=N} sets the number of seeds of each. */
class RandomizedApplicationTest {
    private static final int SEED_COUNT = Integer.getInteger("seeds", 100);
    private static final InvariantDescription RESULT_RULE = new InvariantDescription(
            "An action returns the right result, or fails after it has used up its retries.",
            "which block was lost, and which task read or recomputed it?");
    private static final String FINISHED = "returned the right result";
    private static final String REPLANNED = "planned an action again";
    private static final String RERUN = "ran a finished task again";
    private static final String FAILED_ATTEMPT = "retried a failed attempt";

    /** The number of runs that covered each case, which shows that the faults affect the program. */
    private final Map<String, Integer> coverageCounts = new ConcurrentSkipListMap<>();

    enum SampleProgram {
        JOIN,
        PATH_COUNT;

        Tuple2<?, ?> run(SimulatedApplication application, RandomGenerator random) {
            return this == JOIN ? application.runJoin(random) : application.runPathCount(random);
        }
    }

    @ParameterizedTest
    @EnumSource
    void neverReturnsAWrongResultUnderEveryFaultKind(SampleProgram program) {
        SimulationRunner.runSeedsInParallel(SEED_COUNT, sim -> runUnderRandomFaults(sim, program));

        printCoverage(program + " under every fault kind");
        if (SEED_COUNT >= 100) {
            assertThat(coverageCounts).containsKeys(REPLANNED, RERUN, FAILED_ATTEMPT);
            assertThat(coverageCounts.get(FINISHED)).isGreaterThanOrEqualTo(SEED_COUNT * 95 / 100);
        }
    }

    @ParameterizedTest
    @EnumSource
    void alwaysFinishesWhenOneWorkerIsKilled(SampleProgram program) {
        SimulationRunner.runSeedsInParallel(SEED_COUNT, sim -> {
            SimulatedApplication application = new SimulatedApplication(sim);
            RandomGenerator random = sim.getRandom("kill");
            String worker =
                    application.cluster.nodes.getWorkerNames().get(random.nextInt(SimulatedApplication.WORKER_COUNT));
            sim.injectFault(Fault.ofCrash(worker).withDelay(Duration.ofMillis(random.nextInt(8_000))));
            runAndVerify(sim, application, program).ifPresent(failure -> sim.reportViolation(RESULT_RULE, failure));
        });

        printCoverage(program + " with one killed worker");
        if (SEED_COUNT >= 100) {
            assertThat(coverageCounts).containsKeys(REPLANNED, RERUN).doesNotContainKey(FAILED_ATTEMPT);
        }
    }

    @Test
    void producesTheSameTraceForTheSameSeed() {
        assertThat(SeedSearch.findDivergence(sim -> runUnderRandomFaults(sim, SampleProgram.PATH_COUNT), 1))
                .isEmpty();
    }

    private void runUnderRandomFaults(Simulation sim, SampleProgram program) {
        SimulatedApplication application = new SimulatedApplication(sim);
        sim.injectShrinkableFaults(
                RandomizedClusterTest.createFaultProfile(application.cluster.nodes.getWorkerNames()));
        RandomGenerator random = sim.getRandom("partition");
        if (random.nextInt(5) == 0) {
            // Random partitions rarely last long enough for a fetch to time out.
            sim.injectShrinkableFaults(List.of(Fault.ofOneWayPartition("worker-1", "worker-2")
                    .withDelay(Duration.ofSeconds(random.nextInt(8)))
                    .withDuration(Duration.ofSeconds(random.nextInt(20, 40)))));
        }
        runAndVerify(sim, application, program)
                .filter(failure -> !hasUsedUpRetries(application.cluster, failure))
                .ifPresent(failure -> sim.reportViolation(RESULT_RULE, failure));
    }

    /** Returns the message of the action that failed, if one did. */
    private Optional<String> runAndVerify(Simulation sim, SimulatedApplication application, SampleProgram program) {
        Optional<String> failure = Optional.empty();
        try (ClusterRddBackend _ = application.backend) {
            Tuple2<?, ?> result = program.run(application, sim.getRandom("data"));
            if (!result._1().equals(result._2())) {
                sim.reportViolation(RESULT_RULE, "the result is " + result._1() + ", but expected " + result._2());
            }
        } catch (ActionFailedException | RunFailedException e) {
            failure = Optional.of(e.toString());
        }
        InvariantCheckedCluster cluster = application.cluster;
        cluster.assertNoResourceLeak();
        countIfOccurred(failure.isEmpty() ? FINISHED : "failed with their retries used up", true);
        countIfOccurred(
                REPLANNED,
                cluster.getEvents(DriverEvent.ActionPlanned.class).stream()
                        .anyMatch(DriverEvent.ActionPlanned::replanned));
        countIfOccurred(
                RERUN,
                cluster.getEvents(DriverEvent.StateChanged.class).stream()
                        .anyMatch(change -> change.from() == TaskState.SUCCEEDED && change.to() != change.from()));
        countIfOccurred(
                FAILED_ATTEMPT,
                !cluster.getEvents(DriverEvent.AttemptFailed.class).isEmpty());
        return failure;
    }

    private static boolean hasUsedUpRetries(InvariantCheckedCluster cluster, String failure) {
        Map<TaskId, Long> failureCounts = cluster.getEvents(DriverEvent.AttemptFailed.class).stream()
                .collect(Collectors.groupingBy(failed -> failed.attempt().task(), Collectors.counting()));
        return failure.contains("its retries are used up")
                || failureCounts.entrySet().stream()
                        .anyMatch(task -> task.getValue() >= 4 && failure.contains(task.getKey() + " failed: "));
    }

    private void countIfOccurred(String description, boolean occurred) {
        if (occurred) {
            coverageCounts.merge(description, 1, Integer::sum);
        }
    }

    private void printCoverage(String title) {
        if (System.getProperty("seeds") != null) {
            coverageCounts.forEach((description, runs) ->
                    System.out.printf("%s: %,d of %,d runs %s%n", title, runs, SEED_COUNT, description));
        }
    }
}
