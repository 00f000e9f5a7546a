package workbook.cluster.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.tasks.AttemptReportRecorder.formatContainerStopped;
import static workbook.cluster.tasks.AttemptReportRecorder.formatDone;
import static workbook.cluster.tasks.AttemptReportRecorder.formatFailed;
import static workbook.cluster.tasks.AttemptReportRecorder.formatFetchFailure;
import static workbook.cluster.tasks.AttemptReportRecorder.formatLaunched;
import static workbook.cluster.tasks.AttemptReportRecorder.formatOutputLost;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.machines.spi.JobEventReporter;
import workbook.testkit.CallSequence;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("05")
@Tag("5.7")
class TaskSchedulerTest {
    private static final String ONE_CORE_RULE = "Rule 13: an attempt holds one core, from its launch to its end";
    private static final String STALE_UPDATE_RULE =
            "Rule 14: a status update is ignored unless that attempt is running on that executor";
    private static final String LOST_OUTPUT_RULE =
            "Rule 15: map output is lost with its executor, and must be recomputed";
    private static final String FETCH_FAILURE_RULE =
            "Rule 16: a fetch failure counts against the source task, not the reader";
    private static final String OUTPUT_LOCATION_RULE = "Before the last stage, an attempt's output is on its executor";
    private static final String KILL_RULE = "killAttempt always calls reportContainerStopped";

    private static final JobId JOB = new JobId(1);
    private static final ExecutorId EXECUTOR_A = new ExecutorId(1, 1);
    private static final ExecutorId EXECUTOR_B = new ExecutorId(1, 2);
    private static final ExecutorId EXECUTOR_C = new ExecutorId(1, 3);

    private final AttemptReportRecorder recorder = new AttemptReportRecorder();
    private final AttemptScheduler scheduler = new TaskScheduler(new JobEventReporter(JOB, recorder), 2);

    private static AttemptId getMapAttempt(int task) {
        return JOB.getStageId(0).getTaskId(task).getAttemptId(0);
    }

    private static AttemptId getReduceAttempt(int task) {
        return JOB.getStageId(1).getTaskId(task).getAttemptId(0);
    }

    private static AttemptId getLastStageAttempt(int task) {
        return JOB.getStageId(2).getTaskId(task).getAttemptId(0);
    }

    /** Adds {@code executor} and launches {@code attempts} on it. No other executor may have a free core. */
    private void startAttempts(ExecutorId executor, AttemptId... attempts) {
        scheduler.addExecutor(executor, attempts.length);
        for (AttemptId attempt : attempts) {
            scheduler.submitAttempt(attempt);
        }
        scheduler.placeAttempts();
        recorder.drainReports();
    }

    /** Completes {@code attempt} successfully, and launches {@code next} on the released core. */
    private void finishAndLaunchNext(ExecutorId executor, AttemptId attempt, AttemptId next) {
        scheduler.onAttemptSucceeded(executor, attempt);
        scheduler.submitAttempt(next);
        scheduler.placeAttempts();
        recorder.drainReports();
    }

    /** Returns the number of free cores, by launching attempts on all of them. */
    private int countFreeCores() {
        IntStream.range(100, 110).forEach(task -> scheduler.submitAttempt(getMapAttempt(task)));
        return scheduler.placeAttempts().size();
    }

    @Nested
    @Step(number = 1, title = "Place attempts on free cores")
    class AttemptPlacement {
        @Test
        void launchesAnAttemptOnce() {
            scheduler.addExecutor(EXECUTOR_A, 2);
            scheduler.submitAttempt(getMapAttempt(0));

            assertThat(scheduler.placeAttempts())
                    .as("A waiting attempt is placed on a free core")
                    .containsExactly(new TaskPlacement(getMapAttempt(0), EXECUTOR_A));
            assertThat(scheduler.placeAttempts()).as(ONE_CORE_RULE).isEmpty();
            assertThat(recorder.drainReports())
                    .as("reportLaunched is called once for each placed attempt")
                    .containsExactly(formatLaunched(getMapAttempt(0)));
        }

        @Test
        void keepsAnAttemptPendingUntilAnExecutorIsAdded() {
            scheduler.submitAttempt(getMapAttempt(0));
            assertThat(scheduler.placeAttempts())
                    .as("Without an executor, no attempt is placed")
                    .isEmpty();

            scheduler.addExecutor(EXECUTOR_A, 1);

            assertThat(scheduler.placeAttempts())
                    .as("An attempt keeps waiting until a core is free")
                    .containsExactly(new TaskPlacement(getMapAttempt(0), EXECUTOR_A));
        }

        @Test
        void fillsEveryCoreAndNoMore() {
            scheduler.addExecutor(EXECUTOR_A, 1);
            scheduler.addExecutor(EXECUTOR_B, 3);
            IntStream.range(0, 6).forEach(task -> scheduler.submitAttempt(getMapAttempt(task)));

            assertThat(scheduler.placeAttempts())
                    .extracting(TaskPlacement::executor)
                    .as(ONE_CORE_RULE)
                    .containsExactlyInAnyOrder(EXECUTOR_A, EXECUTOR_B, EXECUTOR_B, EXECUTOR_B);
            assertThat(scheduler.placeAttempts()).as(ONE_CORE_RULE).isEmpty();
        }

        @Test
        void spreadsAttemptsOverTheLeastLoadedExecutors() {
            scheduler.addExecutor(EXECUTOR_A, 1);
            scheduler.addExecutor(EXECUTOR_B, 4);
            scheduler.addExecutor(EXECUTOR_C, 4);
            IntStream.range(0, 4).forEach(task -> scheduler.submitAttempt(getMapAttempt(task)));

            assertThat(scheduler.placeAttempts())
                    .extracting(TaskPlacement::executor)
                    .as("Rule 13: each attempt goes to an executor with the most free cores")
                    .containsExactlyInAnyOrder(EXECUTOR_B, EXECUTOR_B, EXECUTOR_C, EXECUTOR_C);
        }

        @Test
        void prioritizesTheEarliestStage() {
            scheduler.addExecutor(EXECUTOR_A, 1);
            scheduler.submitAttempt(getReduceAttempt(0));
            scheduler.submitAttempt(getMapAttempt(5));
            scheduler.submitAttempt(getLastStageAttempt(0));

            assertThat(scheduler.placeAttempts())
                    .as("Rule 13: the earliest stage has priority, because later stages depend on it")
                    .containsExactly(new TaskPlacement(getMapAttempt(5), EXECUTOR_A));
        }

        @Test
        void comparesLargeCoreCountsAndStageIndexesAsNumbers() {
            AttemptId earlier = JOB.getStageId(9).getTaskId(1).getAttemptId(1);
            AttemptId later = JOB.getStageId(10).getTaskId(0).getAttemptId(0);
            AttemptScheduler largeScheduler = new TaskScheduler(new JobEventReporter(JOB, recorder), 10);
            largeScheduler.submitAttempt(later);
            largeScheduler.submitAttempt(earlier);
            largeScheduler.addExecutor(EXECUTOR_A, 1);
            List<TaskPlacement> first = largeScheduler.placeAttempts();
            largeScheduler.addExecutor(EXECUTOR_B, 200);
            largeScheduler.addExecutor(EXECUTOR_C, 1000);

            assertThat(largeScheduler.placeAttempts())
                    .as("Rule 13: stage 10 comes second, and goes to the executor with the most free cores")
                    .containsExactly(new TaskPlacement(later, EXECUTOR_C));
            assertThat(first)
                    .as("Rule 13: stage 9 has priority, and a later call does not change a returned list")
                    .containsExactly(new TaskPlacement(earlier, EXECUTOR_A));
        }
    }

    @Nested
    @Step(number = 2, title = "Handle each result once")
    class AttemptResults {
        @Test
        void releasesTheCoreAndRegistersOutputOnSuccess() {
            startAttempts(EXECUTOR_A, getMapAttempt(0), getReduceAttempt(0));

            scheduler.onAttemptSucceeded(EXECUTOR_A, getMapAttempt(0));
            scheduler.onAttemptSucceeded(EXECUTOR_A, getReduceAttempt(0));

            assertThat(recorder.drainReports())
                    .as("reportDone is called for each successful attempt")
                    .containsExactly(formatDone(getMapAttempt(0)), formatDone(getReduceAttempt(0)));
            assertThat(scheduler.findOutputLocation(getMapAttempt(0)))
                    .as(OUTPUT_LOCATION_RULE)
                    .contains(EXECUTOR_A);
            assertThat(scheduler.findOutputLocation(getReduceAttempt(0)))
                    .as(OUTPUT_LOCATION_RULE)
                    .contains(EXECUTOR_A);
            assertThat(countFreeCores()).as(ONE_CORE_RULE).isEqualTo(2);
        }

        @Test
        void registersNoLocationForLastStageOutput() {
            startAttempts(EXECUTOR_A, getLastStageAttempt(0));

            scheduler.onAttemptSucceeded(EXECUTOR_A, getLastStageAttempt(0));

            assertThat(recorder.drainReports())
                    .as("reportDone is called in the last stage too")
                    .containsExactly(formatDone(getLastStageAttempt(0)));
            assertThat(scheduler.findOutputLocation(getLastStageAttempt(0)))
                    .as("Rule 15: what the driver has fetched cannot be lost with an executor")
                    .isEmpty();
        }

        @Test
        void releasesTheCoreWithoutOutputOnFailure() {
            startAttempts(EXECUTOR_A, getMapAttempt(0), getMapAttempt(1));

            scheduler.onAttemptFailed(EXECUTOR_A, getMapAttempt(0), "disk full");

            assertThat(recorder.drainReports())
                    .as("reportFailure is called with the reason")
                    .containsExactly(formatFailed(getMapAttempt(0), "disk full"));
            assertThat(scheduler.findOutputLocation(getMapAttempt(0)))
                    .as("A failed attempt has no output")
                    .isEmpty();
            assertThat(countFreeCores()).as(ONE_CORE_RULE).isEqualTo(1);
        }

        @Test
        void countsADuplicateResultOnce() {
            startAttempts(EXECUTOR_A, getMapAttempt(0), getMapAttempt(1));

            for (int copy = 0; copy < 2; copy++) {
                scheduler.onAttemptSucceeded(EXECUTOR_A, getMapAttempt(0));
                scheduler.onAttemptFailed(EXECUTOR_A, getMapAttempt(1), "disk full");
            }

            assertThat(recorder.drainReports())
                    .as(STALE_UPDATE_RULE)
                    .containsExactly(formatDone(getMapAttempt(0)), formatFailed(getMapAttempt(1), "disk full"));
            assertThat(countFreeCores()).as(ONE_CORE_RULE).isEqualTo(2);
        }

        @Test
        void ignoresAResultFromAnotherExecutor() {
            startAttempts(EXECUTOR_A, getMapAttempt(0));
            startAttempts(EXECUTOR_B, getMapAttempt(1));

            scheduler.onAttemptSucceeded(EXECUTOR_B, getMapAttempt(0));
            scheduler.onAttemptFailed(EXECUTOR_B, getMapAttempt(0), "disk full");
            assertThat(recorder.drainReports()).as(STALE_UPDATE_RULE).isEmpty();

            scheduler.onAttemptSucceeded(EXECUTOR_A, getMapAttempt(0));
            assertThat(recorder.drainReports())
                    .as("Rule 14: an ignored status update leaves the attempt running")
                    .containsExactly(formatDone(getMapAttempt(0)));
        }

        @Test
        void killReleasesTheCoreAndIgnoresALateResult() {
            startAttempts(EXECUTOR_A, getMapAttempt(0));

            scheduler.killAttempt(getMapAttempt(0));
            scheduler.onAttemptSucceeded(EXECUTOR_A, getMapAttempt(0));

            assertThat(recorder.drainReports())
                    .as(STALE_UPDATE_RULE)
                    .containsExactly(formatContainerStopped(getMapAttempt(0)));
            assertThat(scheduler.findOutputLocation(getMapAttempt(0)))
                    .as(STALE_UPDATE_RULE)
                    .isEmpty();
            assertThat(countFreeCores()).as(ONE_CORE_RULE).isEqualTo(1);
        }

        @Test
        void neverLaunchesAnAttemptKilledWhilePending() {
            scheduler.submitAttempt(getMapAttempt(0));

            scheduler.killAttempt(getMapAttempt(0));
            scheduler.addExecutor(EXECUTOR_A, 1);

            assertThat(scheduler.placeAttempts())
                    .as("A killed attempt no longer waits")
                    .isEmpty();
            assertThat(recorder.drainReports()).as(KILL_RULE).containsExactly(formatContainerStopped(getMapAttempt(0)));
        }

        @Test
        void acknowledgesAKillAfterSuccess() {
            startAttempts(EXECUTOR_A, getMapAttempt(0));
            scheduler.onAttemptSucceeded(EXECUTOR_A, getMapAttempt(0));

            scheduler.killAttempt(getMapAttempt(0));

            assertThat(recorder.drainReports())
                    .as(KILL_RULE)
                    .containsExactly(formatDone(getMapAttempt(0)), formatContainerStopped(getMapAttempt(0)));
            assertThat(scheduler.findOutputLocation(getMapAttempt(0)))
                    .as("killAttempt keeps the output of a finished attempt")
                    .contains(EXECUTOR_A);
            assertThat(countFreeCores()).as(ONE_CORE_RULE).isEqualTo(1);
        }

        @Test
        void registersOutputBeforeAnyLastStage() {
            for (int lastStage : List.of(0, 1, 3, 200)) {
                AttemptScheduler jobScheduler = new TaskScheduler(new JobEventReporter(JOB, recorder), lastStage);
                jobScheduler.addExecutor(EXECUTOR_A, 1);
                for (int stage = 0; stage <= lastStage; stage++) {
                    AttemptId attempt = JOB.getStageId(stage).getTaskId(0).getAttemptId(0);
                    jobScheduler.submitAttempt(attempt);
                    jobScheduler.placeAttempts();
                    jobScheduler.onAttemptSucceeded(SimilarIds.copyOf(EXECUTOR_A), SimilarIds.copyOf(attempt));

                    assertThat(jobScheduler.findOutputLocation(attempt))
                            .as(
                                    "The output location of %s with lastStage %d. Compare ids with equals",
                                    attempt, lastStage)
                            .isEqualTo(stage < lastStage ? Optional.of(EXECUTOR_A) : Optional.empty());
                }
            }
        }

        @Test
        void reportsAnyFailureReasonUnchanged() {
            scheduler.addExecutor(EXECUTOR_A, 1);
            List<String> reasons =
                    List.of("", " Disk full\n\tat Task.run ", "OutOfMemoryError", "killed", "x".repeat(5000));
            for (int task = 0; task < reasons.size(); task++) {
                scheduler.submitAttempt(getMapAttempt(task));
                scheduler.placeAttempts();
                recorder.drainReports();

                scheduler.onAttemptFailed(EXECUTOR_A, getMapAttempt(task), reasons.get(task));

                assertThat(recorder.drainReports())
                        .as("reportFailure is called with the unchanged reason")
                        .containsExactly(formatFailed(getMapAttempt(task), reasons.get(task)));
            }
        }

        @Test
        void acknowledgesTheKillOfAnUnknownAttempt() {
            scheduler.killAttempt(getMapAttempt(0));

            assertThat(recorder.drainReports()).as(KILL_RULE).containsExactly(formatContainerStopped(getMapAttempt(0)));
        }
    }

    @Nested
    @Step(number = 3, title = "Handle executor loss")
    class ExecutorLoss {
        @Test
        void reportsRunningAttemptsAsStoppedRatherThanFailed() {
            startAttempts(EXECUTOR_A, getMapAttempt(0), getMapAttempt(1));
            startAttempts(EXECUTOR_B, getMapAttempt(2));

            scheduler.onExecutorLost(EXECUTOR_A);

            assertThat(recorder.drainReports())
                    .as("Rule 15: the loss of an executor does not count as a task failure")
                    .containsExactlyInAnyOrder(
                            formatContainerStopped(getMapAttempt(0)), formatContainerStopped(getMapAttempt(1)));
        }

        @Test
        void reportsItsMapOutputAsLost() {
            startAttempts(EXECUTOR_A, getMapAttempt(0), getMapAttempt(1));
            startAttempts(EXECUTOR_B, getMapAttempt(2));
            scheduler.onAttemptSucceeded(EXECUTOR_A, getMapAttempt(0));
            scheduler.onAttemptSucceeded(EXECUTOR_A, getMapAttempt(1));
            scheduler.onAttemptSucceeded(EXECUTOR_B, getMapAttempt(2));
            recorder.drainReports();

            scheduler.onExecutorLost(EXECUTOR_A);

            assertThat(recorder.drainReports())
                    .as(LOST_OUTPUT_RULE)
                    .containsExactlyInAnyOrder(formatOutputLost(getMapAttempt(0)), formatOutputLost(getMapAttempt(1)));
            assertThat(scheduler.findOutputLocation(getMapAttempt(0)))
                    .as(LOST_OUTPUT_RULE)
                    .isEmpty();
            assertThat(scheduler.findOutputLocation(getMapAttempt(2)))
                    .as("Rule 15: the output on another executor is not lost")
                    .contains(EXECUTOR_B);
        }

        @Test
        void placesNoAttemptOnALostExecutor() {
            startAttempts(EXECUTOR_A, getMapAttempt(0), getMapAttempt(1));
            scheduler.onAttemptSucceeded(EXECUTOR_A, getMapAttempt(0));

            scheduler.onExecutorLost(EXECUTOR_A);

            assertThat(countFreeCores())
                    .as("Rule 15: the cores of a lost executor must be removed")
                    .isZero();
        }

        @Test
        void ignoresAResultFromALostExecutor() {
            startAttempts(EXECUTOR_A, getMapAttempt(0));
            scheduler.onExecutorLost(EXECUTOR_A);
            recorder.drainReports();

            scheduler.onAttemptSucceeded(EXECUTOR_A, getMapAttempt(0));

            assertThat(recorder.drainReports()).as(STALE_UPDATE_RULE).isEmpty();
            assertThat(scheduler.findOutputLocation(getMapAttempt(0)))
                    .as(STALE_UPDATE_RULE)
                    .isEmpty();
            assertThat(countFreeCores()).as(STALE_UPDATE_RULE).isZero();
        }

        @Test
        void ignoresARepeatedOrUnknownExecutorLoss() {
            startAttempts(EXECUTOR_A, getMapAttempt(0));
            finishAndLaunchNext(EXECUTOR_A, getMapAttempt(0), getMapAttempt(1));
            scheduler.onExecutorLost(EXECUTOR_A);
            recorder.drainReports();

            scheduler.onExecutorLost(EXECUTOR_A);
            scheduler.onExecutorLost(EXECUTOR_C);

            assertThat(recorder.drainReports())
                    .as("The loss of an unknown or already lost executor reports nothing")
                    .isEmpty();
        }

        @Test
        void reportsHundredsOfAttemptsAndOutputs() {
            AttemptId[] attempts = IntStream.range(0, 300)
                    .mapToObj(TaskSchedulerTest::getMapAttempt)
                    .toArray(AttemptId[]::new);
            startAttempts(EXECUTOR_A, attempts);
            List<String> expected = new ArrayList<>();
            for (int task = 0; task < attempts.length; task += 2) {
                scheduler.onAttemptSucceeded(EXECUTOR_A, attempts[task]);
                expected.addAll(List.of(formatOutputLost(attempts[task]), formatContainerStopped(attempts[task + 1])));
            }
            recorder.drainReports();

            scheduler.onExecutorLost(EXECUTOR_A);

            assertThat(recorder.drainReports().stream().sorted().toList())
                    .as("Rule 15: one call placed 300 attempts, and the 150 outputs and 150 running attempts are lost")
                    .isEqualTo(expected.stream().sorted().toList());
        }
    }

    @Nested
    @Step(number = 4, title = "Handle a fetch failure")
    class FetchFailure {
        /** Executor A stores the output of maps 0 and 1, and B that of map 2. Every core runs a reduce attempt. */
        @BeforeEach
        void completeMapAttempts() {
            startAttempts(EXECUTOR_A, getMapAttempt(0));
            finishAndLaunchNext(EXECUTOR_A, getMapAttempt(0), getMapAttempt(1));
            finishAndLaunchNext(EXECUTOR_A, getMapAttempt(1), getReduceAttempt(0));
            startAttempts(EXECUTOR_B, getMapAttempt(2), getReduceAttempt(1));
            finishAndLaunchNext(EXECUTOR_B, getMapAttempt(2), getReduceAttempt(2));
        }

        @Test
        void attributesTheFailureToTheSourceAttempt() {
            scheduler.onFetchFailed(EXECUTOR_A, getReduceAttempt(0), getMapAttempt(2));

            assertThat(recorder.drainReports())
                    .as(FETCH_FAILURE_RULE)
                    .containsExactlyInAnyOrder(
                            formatFetchFailure(getMapAttempt(2)), formatContainerStopped(getReduceAttempt(0)));
            assertThat(scheduler.findOutputLocation(getMapAttempt(2)))
                    .as(LOST_OUTPUT_RULE)
                    .isEmpty();
            assertThat(countFreeCores()).as(ONE_CORE_RULE).isEqualTo(1);
        }

        @Test
        void invalidatesAllOutputOfTheSourceExecutor() {
            scheduler.onFetchFailed(EXECUTOR_B, getReduceAttempt(1), getMapAttempt(0));

            assertThat(recorder.drainReports())
                    .as("Rule 16: a fetch failure invalidates all outputs on the source executor")
                    .containsExactlyInAnyOrder(
                            formatFetchFailure(getMapAttempt(0)),
                            formatOutputLost(getMapAttempt(1)),
                            formatContainerStopped(getReduceAttempt(1)));
            assertThat(scheduler.findOutputLocation(getMapAttempt(1)))
                    .as(LOST_OUTPUT_RULE)
                    .isEmpty();
            assertThat(scheduler.findOutputLocation(getMapAttempt(2)))
                    .as("Rule 16: the output on another executor is not lost")
                    .contains(EXECUTOR_B);
        }

        @Test
        void keepsSchedulingOnTheSourceExecutor() {
            scheduler.onFetchFailed(EXECUTOR_B, getReduceAttempt(1), getMapAttempt(0));
            recorder.drainReports();

            scheduler.onAttemptSucceeded(EXECUTOR_A, getReduceAttempt(0));

            assertThat(recorder.drainReports())
                    .as("The source executor still runs its attempts")
                    .containsExactly(formatDone(getReduceAttempt(0)));
            assertThat(countFreeCores()).as(ONE_CORE_RULE).isEqualTo(2);
        }

        @Test
        void countsARepeatedFetchFailureOnce() {
            scheduler.onFetchFailed(EXECUTOR_B, getReduceAttempt(1), getMapAttempt(0));
            recorder.drainReports();

            scheduler.onFetchFailed(EXECUTOR_B, getReduceAttempt(2), getMapAttempt(0));

            assertThat(recorder.drainReports())
                    .as("Rule 16: a fetch failure for an output that is already removed is not counted again")
                    .containsExactly(formatContainerStopped(getReduceAttempt(2)));
            assertThat(countFreeCores()).as(ONE_CORE_RULE).isEqualTo(2);
        }

        @Test
        void ignoresAFetchFailureFromALostExecutor() {
            scheduler.onExecutorLost(EXECUTOR_B);
            recorder.drainReports();

            scheduler.onFetchFailed(EXECUTOR_B, getReduceAttempt(1), getMapAttempt(0));

            assertThat(recorder.drainReports()).as(STALE_UPDATE_RULE).isEmpty();
            assertThat(scheduler.findOutputLocation(getMapAttempt(0)))
                    .as(STALE_UPDATE_RULE)
                    .contains(EXECUTOR_A);
        }
    }

    @Nested
    @Step(number = 5, title = "Exclude executors where a task failed")
    class ExecutorExclusion {
        private static final String EXCLUSION_RULE =
                "Rule 17: a retry must not run on an executor where its task failed";

        private final AttemptId retry = getMapAttempt(0).getNextAttemptId();

        /** Map 0 has failed on A, whose core is now the only free one, and its retry is waiting. */
        @BeforeEach
        void failOnExecutorA() {
            startAttempts(EXECUTOR_B, getMapAttempt(1));
            startAttempts(EXECUTOR_A, getMapAttempt(0));
            scheduler.onAttemptFailed(EXECUTOR_A, getMapAttempt(0), "disk full");
            scheduler.submitAttempt(retry);
            assertThat(scheduler.placeAttempts()).as(EXCLUSION_RULE).isEmpty();
        }

        @Test
        void placesARetryOnlyOnAnotherExecutor() {
            scheduler.onAttemptSucceeded(EXECUTOR_B, getMapAttempt(1));

            assertThat(scheduler.placeAttempts())
                    .as(EXCLUSION_RULE)
                    .containsExactly(new TaskPlacement(retry, EXECUTOR_B));
        }

        @Test
        void placesOtherTasksWhileARetryIsPending() {
            scheduler.submitAttempt(getMapAttempt(2));

            assertThat(scheduler.placeAttempts())
                    .as("Rule 17: an attempt that waits for another executor must not block other attempts")
                    .containsExactly(new TaskPlacement(getMapAttempt(2), EXECUTOR_A));
        }

        @Test
        void reusesTheExcludedExecutorWhenNoOtherRemains() {
            scheduler.onExecutorLost(EXECUTOR_B);

            assertThat(scheduler.placeAttempts())
                    .as("Rule 17: if every remaining executor is excluded, the task may run on any of them")
                    .containsExactly(new TaskPlacement(retry, EXECUTOR_A));
        }

        @Test
        void recomputesUnfetchableOutputOnAnotherExecutor() {
            finishAndLaunchNext(EXECUTOR_B, getMapAttempt(1), getReduceAttempt(0));
            scheduler.onFetchFailed(EXECUTOR_A, getReduceAttempt(0), getMapAttempt(1));
            scheduler.killAttempt(retry);
            scheduler.submitAttempt(getMapAttempt(1).getNextAttemptId());
            scheduler.submitAttempt(getMapAttempt(2));

            assertThat(scheduler.placeAttempts())
                    .as("Rule 17: a fetch failure excludes the source executor for the source task")
                    .containsExactlyInAnyOrder(
                            new TaskPlacement(getMapAttempt(1).getNextAttemptId(), EXECUTOR_A),
                            new TaskPlacement(getMapAttempt(2), EXECUTOR_B));

            scheduler.killAttempt(getMapAttempt(2));
            scheduler.submitAttempt(getMapAttempt(1).getNextAttemptId().getNextAttemptId());
            assertThat(scheduler.placeAttempts())
                    .as("Rule 17: a fetch failure excludes the source executor for the source task")
                    .isEmpty();
        }

        @Test
        void keepsEveryExclusionAfterTheTaskHasFailedEverywhere() {
            AttemptId attempt = retry;
            scheduler.onAttemptSucceeded(EXECUTOR_B, getMapAttempt(1));
            for (int failureCount = 1; failureCount < 4; failureCount++) {
                List<TaskPlacement> placed = scheduler.placeAttempts();
                assertThat(placed)
                        .as("Rule 17: if every executor is excluded, the task may run on any of them")
                        .hasSize(1);
                scheduler.onAttemptFailed(placed.getFirst().executor(), attempt, "disk full");
                attempt = attempt.getNextAttemptId();
                scheduler.submitAttempt(attempt);
            }
            scheduler.addExecutor(EXECUTOR_C, 1);
            scheduler.submitAttempt(attempt.getNextAttemptId());

            assertThat(scheduler.placeAttempts())
                    .map(TaskPlacement::executor)
                    .as("Rule 17: the task has failed on two executors, so both of its attempts need the new one")
                    .containsExactly(EXECUTOR_C);
        }

        @Test
        void followsRules13To17InAnySequenceOfCalls() {
            CallSequence.checkRandomSequences(100, 120, calls -> new SchedulerCallChecker().addOperations(calls));
        }

        @Test
        void keepsAnExclusionAfterTheTaskSucceedsAndItsOutputIsLost() {
            scheduler.addExecutor(EXECUTOR_C, 1);
            scheduler.placeAttempts();
            scheduler.onAttemptSucceeded(EXECUTOR_C, retry);
            scheduler.onExecutorLost(EXECUTOR_C);
            scheduler.submitAttempt(retry.getNextAttemptId());

            assertThat(scheduler.placeAttempts())
                    .as("Rule 17: a failure never expires, even after a later attempt of the task has succeeded")
                    .isEmpty();
        }

        @Test
        void excludesAnExecutorOnlyForTheSourceOfAReportedFetchFailure() {
            scheduler.killAttempt(retry);
            List<AttemptId> maps = List.of(getMapAttempt(2), getMapAttempt(3), getMapAttempt(4));
            for (AttemptId map : maps) {
                launchOnExecutorA(map);
                scheduler.onAttemptSucceeded(EXECUTOR_A, map);
            }
            for (int task = 0; task < 2; task++) {
                launchOnExecutorA(getReduceAttempt(task));
                scheduler.onFetchFailed(EXECUTOR_A, getReduceAttempt(task), maps.get(task));
            }

            for (AttemptId notFailed : List.of(maps.get(1), maps.get(2), getReduceAttempt(0), getReduceAttempt(1))) {
                AttemptId next = notFailed.getNextAttemptId();
                launchOnExecutorA(next);
                scheduler.killAttempt(next);
                scheduler.onAttemptFailed(EXECUTOR_A, next, "interrupted");
                launchOnExecutorA(next.getNextAttemptId());
                scheduler.killAttempt(next.getNextAttemptId());
            }
            scheduler.submitAttempt(maps.getFirst().getNextAttemptId());
            assertThat(scheduler.placeAttempts())
                    .as("Rule 17: a fetch failure excludes the source executor, even if the reader ran there too")
                    .isEmpty();
        }

        @Test
        void keepsAnExclusionAfterManyOtherTasksHaveRun() {
            for (int task = 2; task < 300; task++) {
                launchOnExecutorA(getMapAttempt(task));
                scheduler.onAttemptFailed(EXECUTOR_A, getMapAttempt(task), "disk full");
            }

            assertThat(scheduler.placeAttempts())
                    .as("Rule 17: a failure never expires, so the retry still waits for another executor")
                    .isEmpty();
        }

        private void launchOnExecutorA(AttemptId attempt) {
            scheduler.submitAttempt(attempt);
            assertThat(scheduler.placeAttempts())
                    .as("Rule 17: only a reported failure excludes an executor, and only for the task that failed")
                    .containsExactly(new TaskPlacement(attempt, EXECUTOR_A));
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(TaskScheduler.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidLocks()
                    .forbidUnseededRandom();
        }
    }
}
