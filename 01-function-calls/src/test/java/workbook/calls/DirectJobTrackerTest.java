package workbook.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.ExceptionAssertions.assertSameThrown;
import static workbook.testkit.ExceptionAssertions.assertThrown;
import static workbook.testkit.ExceptionAssertions.assertThrows;
import static workbook.testkit.ExceptionAssertions.captureThrowable;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Committer;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.StageOperation;
import workbook.calls.api.TaskId;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskTracker;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.SeededValues;
import workbook.testkit.Step;

@Exercise
@Tag("01")
@Tag("1.3")
class DirectJobTrackerTest {
    private static final List<String> FILES = List.of("job.xml", "job.jar");
    private static final Stage MAPS = new Stage(new JobId(1).getStageId(0), StageOperation.MAP, 2);
    private static final Stage REDUCES = new Stage(new JobId(1).getStageId(1), StageOperation.REDUCE, 1);
    private static final TaskId MAP_0 = MAPS.id().getTaskId(0);
    private static final TaskId MAP_1 = MAPS.id().getTaskId(1);
    private static final TaskId REDUCE = REDUCES.id().getTaskId(0);

    private final FakeCluster cluster = new FakeCluster();
    private final DirectJobTracker tracker = createTracker(cluster, cluster, FILES);

    /** Override this to run the tests on other collaborators, which must pass each call to these. */
    DirectJobTracker createTracker(TaskTracker taskTracker, Committer committer, List<String> jobFiles) {
        return new DirectJobTracker(taskTracker, committer, jobFiles);
    }

    @Nested
    @Step(number = 1, title = "Run a round of attempts")
    class Rounds {
        private final List<AttemptId> attempts = List.of(MAP_0.getAttemptId(0), MAP_1.getAttemptId(2));

        @Test
        void submitsAllAttemptsInOneCall() throws Exception {
            tracker.runRound(attempts);

            assertThat(cluster.rounds)
                    .as("One runAll call, with jobFiles for each attempt, lets the attempts run concurrently")
                    .containsExactly(List.of(
                            new TaskAssignment(attempts.get(0), FILES), new TaskAssignment(attempts.get(1), FILES)));
        }

        @Test
        void commitsTheAttemptsThatSucceed() throws Exception {
            assertThat(tracker.runRound(attempts))
                    .as("The failures that runRound returns")
                    .isEmpty();

            assertThat(cluster.committed)
                    .as("Rule 4: each attempt that succeeded is committed")
                    .containsExactlyInAnyOrderElementsOf(attempts);
            assertThat(cluster.aborted)
                    .as("Rule 4: a successful attempt is not aborted")
                    .isEmpty();
        }

        @Test
        void abortsAndReturnsTheAttemptsThatFail() throws Exception {
            cluster.failFirstAttempts(1, MAP_0);

            List<AttemptResult.Failed> failures = tracker.runRound(attempts);

            assertThat(cluster.committed)
                    .as("Rule 4: a failed attempt is not committed, and the other attempts are")
                    .containsExactly(attempts.get(1));
            assertThat(cluster.aborted)
                    .as("Rule 4: a failed attempt is aborted")
                    .containsExactly(attempts.get(0));
            assertThat(failures)
                    .as("The failures that runRound returns")
                    .extracting(AttemptResult::attempt)
                    .containsExactly(attempts.get(0));
        }

        @Test
        void returnsOnlyTheFailuresOfEachRound() throws Exception {
            IOException cause = new IOException("the disk is full");
            cluster.createCause = _ -> cause;
            cluster.failFirstAttempts(2, MAP_0);
            cluster.failFirstAttempts(1, MAP_1);

            List<AttemptResult.Failed> first = tracker.runRound(attempts);
            List<AttemptResult.Failed> second = tracker.runRound(List.of(MAP_1.getAttemptId(3), MAP_0.getAttemptId(3)));

            assertThat(first)
                    .as("The first round returns both failures, and a later round does not change them")
                    .containsExactlyInAnyOrder(
                            new AttemptResult.Failed(attempts.get(0), cause),
                            new AttemptResult.Failed(attempts.get(1), cause));
            assertThat(second)
                    .as("The second round returns only its own failure")
                    .containsExactly(new AttemptResult.Failed(MAP_0.getAttemptId(3), cause));
        }

        @Test
        void propagatesAnyExceptionFromTheTrackerOrTheCommitter() {
            FailureInjector.checkEachCall(injector -> {
                FakeCluster fake = new FakeCluster();
                fake.failFirstAttempts(1, MAP_0);
                DirectJobTracker failingTracker = createTracker(
                        injector.wrap(TaskTracker.class, fake), injector.wrap(Committer.class, fake), FILES);

                injector.assertPropagates(
                        "An exception from tracker or committer propagates", () -> failingTracker.runRound(attempts));
            });
        }
    }

    @Nested
    @Step(number = 2, title = "Give each task four attempts")
    class Retries {
        @Test
        void runsEachTaskOnceIfNoneFails() throws Exception {
            tracker.runStage(MAPS);

            assertThat(cluster.getLaunchedAttempts())
                    .as("Rule 5: the first round has attempt 0 of every task")
                    .containsExactlyInAnyOrder(MAP_0.getAttemptId(0), MAP_1.getAttemptId(0));
            assertThat(cluster.rounds).as("The first round has every task").hasSize(1);
        }

        @Test
        void retriesOnlyTheTaskThatFailedUnderANewId() throws Exception {
            cluster.failFirstAttempts(1, MAP_1);

            tracker.runStage(MAPS);

            assertThat(cluster.getLaunchedAttempts())
                    .as("Rule 5: only a failed task is retried, with the next attempt id")
                    .containsExactlyInAnyOrder(MAP_0.getAttemptId(0), MAP_1.getAttemptId(0), MAP_1.getAttemptId(1));
        }

        @Test
        void allowsSuccessOnTheFourthAttempt() {
            cluster.failFirstAttempts(3, MAP_0);
            cluster.failFirstAttempts(3, MAP_1);

            assertDoesNotThrow(
                    "Rule 5: each task has four attempts, so three failures do not fail the job",
                    () -> tracker.runStage(MAPS));
            assertThat(cluster.committed)
                    .as("Rule 4: a successful fourth attempt is committed")
                    .containsExactlyInAnyOrder(MAP_0.getAttemptId(3), MAP_1.getAttemptId(3));
        }

        @Test
        void failsTheJobWithLastErrorAfterFourFailures() {
            cluster.failFirstAttempts(Integer.MAX_VALUE, MAP_1);

            Throwable thrown = captureThrowable(() -> tracker.runStage(MAPS));

            assertThat(cluster.getLaunchedAttempts())
                    .filteredOn(attempt -> attempt.task().equals(MAP_1))
                    .as("Rule 5: a task gets at most four attempts")
                    .hasSize(4);
            assertThat(assertThrown("Rule 5: the fourth failure fails the job", RunFailedException.class, thrown))
                    .as("Rule 5: the message has the task's id and its last error")
                    .hasMessageContaining(MAP_1.toString())
                    .hasMessageContaining("disk error in attempt 3");
        }

        @Test
        void handlesEveryCombinationOfFailureCounts() {
            List<Integer> counts = List.of(0, 1, 3, 4);
            for (int first : counts) {
                for (int second : counts) {
                    for (int third : List.of(0, 2, 4)) {
                        assertRunsStage(List.of(first, second, third));
                    }
                }
            }
        }

        private void assertRunsStage(List<Integer> failureCounts) {
            Stage stage = new Stage(MAPS.id(), StageOperation.MAP, failureCounts.size());
            FakeCluster fake = new FakeCluster();
            stage.getTaskIds().forEach(task -> fake.failFirstAttempts(failureCounts.get(task.index()), task));
            String context = "When the tasks fail " + failureCounts + " times. ";

            Throwable thrown =
                    captureThrowable(() -> createTracker(fake, fake, FILES).runStage(stage));

            assertThat(fake.rounds)
                    .as(context
                            + "Rule 5: all tasks that failed in a round are retried together, in at most four rounds")
                    .hasSize(Math.min(4, Collections.max(failureCounts) + 1));
            for (TaskId task : stage.getTaskIds()) {
                int failureCount = failureCounts.get(task.index());
                assertThat(fake.aborted)
                        .as(context + "Rule 4: each failed attempt of %s is aborted once", task)
                        .filteredOn(attempt -> attempt.task().equals(task))
                        .isEqualTo(IntStream.range(0, failureCount)
                                .mapToObj(task::getAttemptId)
                                .toList());
                assertThat(fake.committed)
                        .as(context + "Rule 4: only the successful attempt of %s is committed, once", task)
                        .filteredOn(attempt -> attempt.task().equals(task))
                        .isEqualTo(failureCount == 4 ? List.of() : List.of(task.getAttemptId(failureCount)));
            }
            assertThat(fake.rounds.stream().flatMap(List::stream).map(TaskAssignment::files))
                    .as(context + "Every attempt gets all of jobFiles")
                    .containsOnly(FILES);
            if (!failureCounts.contains(4)) {
                assertSameThrown(context + "Rule 5: each task has four attempts", null, thrown);
                return;
            }
            String message = String.valueOf(
                    assertThrown(context + "Rule 5: the fourth failure fails the job", RunFailedException.class, thrown)
                            .getMessage());
            assertThat(stage.getTaskIds())
                    .as(context + "Rule 5: '%s' must name a task that failed four times, and its last error", message)
                    .anyMatch(task -> failureCounts.get(task.index()) == 4
                            && message.contains(task.toString())
                            && message.contains("attempt 3 of task " + task.index()));
        }

        @Test
        void failsTheJobIfTheLastErrorHasNoMessage() {
            cluster.createCause = _ -> new IOException();
            cluster.failFirstAttempts(4, MAP_1);

            assertThat(assertThrows(
                            "Rule 5: the fourth failure fails the job, even if getMessage() is null",
                            RunFailedException.class,
                            () -> tracker.runStage(MAPS)))
                    .as("Rule 5: the message has the task's id")
                    .hasMessageContaining(MAP_1.toString());
        }

        @Test
        void countsTheAttemptsOfEachStageSeparately() {
            Cycles.checkCycles("stage", number -> {
                Stage stage = new Stage(new JobId(1).getStageId(number), StageOperation.MAP, 1);
                TaskId task = stage.id().getTaskId(0);
                cluster.failFirstAttempts(3, task);

                assertDoesNotThrow("Rule 5: each task has its own four attempts", () -> tracker.runStage(stage));
                assertThat(cluster.committed)
                        .as("Rule 5: attempts are numbered from 0 in each stage")
                        .endsWith(task.getAttemptId(3));
            });
        }

        @Test
        void submitsAStageOfAnySizeInOneRound() {
            SeededValues.checkSizes("taskCount", 0, 200, taskCount -> {
                FakeCluster fake = new FakeCluster();
                Stage stage = new Stage(MAPS.id(), StageOperation.MAP, taskCount);

                createTracker(fake, fake, FILES).runStage(stage);

                assertThat(fake.rounds.size())
                        .as("The first round has every task")
                        .isLessThan(2);
                assertThat(fake.committed.stream().map(AttemptId::task).sorted().toList())
                        .as("Rule 4: every task is committed once")
                        .isEqualTo(stage.getTaskIds());
            });
        }

        @Test
        void retriesAndReportsEveryKindOfIoException() {
            String message = "100% of {0} is used:\n" + "x".repeat(300);
            for (IOException cause : List.of(
                    new FileNotFoundException(message),
                    new InterruptedIOException(message),
                    new IOException(message, new IllegalStateException("the cause of the error")))) {
                FakeCluster fake = new FakeCluster();
                fake.createCause = _ -> cause;
                fake.failFirstAttempts(4, MAP_1);

                RunFailedException thrown = assertThrows(
                        "Rule 5: the fourth failure fails the job",
                        RunFailedException.class,
                        () -> createTracker(fake, fake, FILES).runStage(MAPS));

                assertThat(fake.aborted)
                        .as("Rule 5: a task gets four attempts, even if each fails with the same %s", cause.getClass())
                        .hasSize(4);
                assertThat(thrown.getMessage())
                        .as("Rule 5: the message contains the whole message of the last exception, not of its cause")
                        .contains(message);
            }
        }
    }

    @Nested
    @Step(number = 3, title = "Commit or abort the job")
    class JobCompletion {
        @Test
        void runsEveryStageAndThenCommitsTheJob() throws Exception {
            tracker.runJob(List.of(MAPS, REDUCES));

            assertThat(cluster.committed)
                    .as("Rule 6: every task of every stage is committed")
                    .containsExactlyInAnyOrder(MAP_0.getAttemptId(0), MAP_1.getAttemptId(0), REDUCE.getAttemptId(0));
            assertThat(cluster.log)
                    .as("Rule 6: the job is committed once, after its last task")
                    .containsOnlyOnce("commit job")
                    .endsWith("commit job");
        }

        @Test
        void startsNoReduceUntilEveryMapIsCommitted() throws Exception {
            cluster.failFirstAttempts(2, MAP_0);

            tracker.runJob(List.of(MAPS, REDUCES));

            assertThat(cluster.log)
                    .as("Rule 6: a reduce that starts early misses the output of a map that is being retried")
                    .containsSubsequence("commit " + MAP_0.getAttemptId(2), "run " + REDUCE.getAttemptId(0));
        }

        @Test
        void runsMoreThanTwoStages() throws Exception {
            Stage ranking = new Stage(new JobId(1).getStageId(2), StageOperation.RANK, 1);

            tracker.runJob(List.of(MAPS, REDUCES, ranking));

            assertThat(cluster.log)
                    .as("A job may have more than two stages")
                    .endsWith("commit " + ranking.id().getTaskId(0).getAttemptId(0), "commit job");
        }

        @Test
        void abortsWhenATaskExceedsMaxAttempts() {
            cluster.failFirstAttempts(4, MAP_0);

            assertThrown(
                    "Rule 6: runJob rethrows",
                    RunFailedException.class,
                    runJobExpectingAbort("a task failed four times"));
            assertThat(cluster.getLaunchedAttempts())
                    .as("Rule 6: no reduce follows a failed map")
                    .doesNotContain(REDUCE.getAttemptId(0));
        }

        @Test
        void abortsOnBadInputWithNoRetry() {
            assertAbortsOn(
                    "run " + MAP_0.getAttemptId(0), new InvalidInputException("The input is not valid UTF-8 text."));
            assertThat(cluster.rounds)
                    .as("InvalidInputException is not retryable")
                    .hasSize(1);
        }

        @Test
        void abortsOnAnInterrupt() {
            assertAbortsOn("run " + REDUCE.getAttemptId(0), new InterruptedException());
        }

        @Test
        void abortsWhenATaskCannotBeCommitted() {
            assertAbortsOn("commit " + MAP_1.getAttemptId(0), new IOException("the disk is full"));
        }

        @Test
        void abortsWhenJobCommitFails() {
            assertAbortsOn("commit job", new IOException("the disk is full"));
            DesignRules.of(DirectJobTracker.class).forbidDependenciesOnOtherExercises();
        }

        @Test
        void suppressesAnIoExceptionFromAbortJob() {
            assertSuppressesAbortFailure(new IOException("the staging directory cannot be deleted"));
        }

        @Test
        void suppressesAnUncheckedExceptionFromAbortJob() {
            assertSuppressesAbortFailure(new IllegalStateException("a bug in the committer"));
        }

        @Test
        void suppressesAnErrorFromAbortJob() {
            assertSuppressesAbortFailure(new StackOverflowError());
        }

        @Test
        void abortsWhicheverCallThrows() {
            for (boolean abortFails : List.of(false, true)) {
                FailureInjector.checkEachCall(injector -> {
                    FakeCluster fake = new FakeCluster();
                    fake.failFirstAttempts(1, MAP_0);
                    IOException abortFailure = new IOException("the staging directory cannot be deleted");
                    if (abortFails) {
                        fake.injectException("abort job", abortFailure);
                    }
                    DirectJobTracker failingTracker = createTracker(
                            injector.wrap(TaskTracker.class, fake),
                            injector.wrap(Committer.class, fake, "commitAttempt", "abortAttempt", "commitJob"),
                            FILES);

                    injector.assertPropagates(
                            "Rule 6: runJob rethrows the first exception unchanged",
                            () -> failingTracker.runJob(List.of(MAPS, REDUCES)));

                    injector.findInjectedFailure().ifPresent(failure -> {
                        assertThat(fake.log)
                                .as("Rule 6: a failed job is not committed")
                                .doesNotContain("commit job");
                        if (abortFails) {
                            assertThat(failure.getSuppressed())
                                    .as("The exception from abortJob is added to the first exception as suppressed")
                                    .containsExactly(abortFailure);
                        } else {
                            assertThat(fake.log)
                                    .as("Rule 6: any Throwable aborts the job")
                                    .endsWith("abort job");
                        }
                    });
                });
            }
        }

        @Test
        void suppressesAnExceptionFromAbortJobAfterFourFailures() {
            IOException abortFailure = new IOException("the staging directory cannot be deleted");
            cluster.injectException("abort job", abortFailure);
            cluster.failFirstAttempts(4, REDUCE);

            assertThat(assertThrows(
                                    "Rule 6: runJob rethrows the first exception",
                                    RunFailedException.class,
                                    () -> tracker.runJob(List.of(MAPS, REDUCES)))
                            .getSuppressed())
                    .as("The exception from abortJob is added to the first exception as suppressed")
                    .contains(abortFailure);
        }

        @Test
        void commitsAJobWithNoStages() throws Exception {
            tracker.runJob(List.of());

            assertThat(cluster.log)
                    .as("Rule 6: a job is always either committed or aborted")
                    .containsExactly("commit job");
        }

        @Test
        void runsTheStagesInListOrderPastAnEmptyOne() throws Exception {
            tracker.runJob(List.of(REDUCES, new Stage(new JobId(1).getStageId(2), StageOperation.MAP, 0), MAPS));

            assertThat(cluster.committed.stream().map(attempt -> attempt.task().stage()))
                    .as("Rule 6: the stages run in the order of the list")
                    .containsExactly(REDUCES.id(), MAPS.id(), MAPS.id());
        }

        @Test
        void startsNoRoundAfterAnExceptionFromTheCommitter() {
            FailureInjector.checkEachCall(injector -> {
                FakeCluster fake = new FakeCluster();
                fake.failFirstAttempts(1, MAP_0);
                TaskTracker checkingTracker = assignments -> {
                    assertThat(injector.findInjectedFailure())
                            .as("Rule 6: an exception aborts the job, but %s started after it", assignments)
                            .isEmpty();
                    return fake.runAll(assignments);
                };
                DirectJobTracker failingTracker = createTracker(
                        checkingTracker, injector.wrap(Committer.class, fake, "commitAttempt", "abortAttempt"), FILES);

                injector.assertPropagates(
                        "Rule 6: runJob rethrows", () -> failingTracker.runJob(List.of(MAPS, REDUCES)));
            });
        }

        @Test
        void abortsWhenTheInterruptStatusIsSet() {
            RuntimeException failure = new IllegalStateException("the task tracker was interrupted");
            TaskTracker interruptedTracker = _ -> {
                Thread.currentThread().interrupt();
                throw failure;
            };
            DirectJobTracker failingTracker = new DirectJobTracker(interruptedTracker, cluster, FILES);

            try {
                assertRethrows("Rule 6: runJob rethrows", failure, () -> failingTracker.runJob(List.of(MAPS)));
            } finally {
                var _ = Thread.interrupted();
            }

            assertThat(cluster.log)
                    .as("Rule 6: any Throwable aborts the job, even on an interrupted thread")
                    .containsExactly("abort job");
        }

        private void assertSuppressesAbortFailure(Throwable abortFailure) {
            IOException commitFailure = new IOException("the disk is full");
            cluster.injectException("commit job", commitFailure);
            cluster.injectException("abort job", abortFailure);

            assertRethrows(
                    "Rule 6: an exception from abortJob must not replace the exception that failed the job",
                    commitFailure,
                    () -> tracker.runJob(List.of(MAPS, REDUCES)));
            assertThat(commitFailure.getSuppressed())
                    .as("The exception from abortJob is added to the first exception as suppressed")
                    .containsExactly(abortFailure);
        }

        private void assertAbortsOn(String line, Exception exception) {
            cluster.injectException(line, exception);
            Throwable thrown = runJobExpectingAbort(
                    "'" + line + "' threw " + exception.getClass().getSimpleName());
            assertSameThrown("Rule 6: the exception propagates to the caller unchanged", exception, thrown);
        }

        private Throwable runJobExpectingAbort(String cause) {
            Throwable thrown = captureThrowable(() -> tracker.runJob(List.of(MAPS, REDUCES)));
            assertThat(cluster.log)
                    .as("Rule 6: %s, so the job is aborted and not committed", cause)
                    .doesNotContain("commit job")
                    .endsWith("abort job");
            return thrown;
        }
    }
}
