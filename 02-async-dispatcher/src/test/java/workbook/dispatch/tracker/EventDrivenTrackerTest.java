package workbook.dispatch.tracker;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.spi.TaskNode;
import workbook.dispatch.fixtures.Failures;
import workbook.testkit.CallSequence;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("02")
@Tag("2.4")
class EventDrivenTrackerTest {
    private static final AttemptId FIRST_ATTEMPT =
            new JobId(1).getStageId(0).getTaskId(0).getAttemptId(0);
    private static final AttemptId SECOND_ATTEMPT =
            new JobId(1).getStageId(0).getTaskId(1).getAttemptId(0);

    private final TrackerFixture fixture = new TrackerFixture();
    private final IOException networkError = new IOException("the link is down");

    /** Makes each call to {@code execute} fail in turn, for an attempt in which {@code failingCall} fails. */
    private void assertPropagatesFromExecutor(String failingCall, boolean isKilled) {
        FailureInjector.checkEachCall(injector -> {
            TrackerFixture newFixture = new TrackerFixture(node -> node, executor -> task -> {
                injector.onCall("Executor.execute", RejectedExecutionException.class);
                executor.execute(task);
            });
            newFixture.injectFault(failingCall, networkError);

            injector.assertPropagates("Rule 3: an exception from execute reaches the dispatcher's error policy", () -> {
                newFixture.assignAttempt(FIRST_ATTEMPT, "job.jar");
                if (isKilled) {
                    newFixture.killAttempt(FIRST_ATTEMPT);
                }
                newFixture.runUntilIdle();
            });
        });
    }

    @Nested
    @Step(number = 1, title = "Download on an executor")
    class Downloading {
        @Test
        void submitsTheDownloadToTheIoExecutor() {
            fixture.assignAttempt(FIRST_ATTEMPT, "job.jar");

            assertThat(fixture.ioTasks)
                    .as("Rule 6: the download is submitted to ioExecutor")
                    .hasSize(1);
            assertThat(fixture.queue)
                    .as("No event is posted until the download has run")
                    .isEmpty();
        }

        @Test
        void downloadsFilesInOrderAndPostsTheResult() {
            fixture.assignAttempt(FIRST_ATTEMPT, "job.jar", "job.xml");

            fixture.runAllTasks(fixture.ioTasks);

            assertThat(fixture.getCalls(FIRST_ATTEMPT))
                    .as("Each file is downloaded once, in order")
                    .containsExactly("download job.jar", "download job.xml");
            assertThat(fixture.queue)
                    .as("Rule 7: the executor's result is posted as an event")
                    .containsExactly(new TrackerEvent.Downloaded(FIRST_ATTEMPT));
            assertThat(fixture.launchTasks)
                    .as("Rule 7: only the handler starts a launch")
                    .isEmpty();
        }

        @Test
        void postsDownloadedForAnAttemptWithNoFiles() {
            fixture.assignAttempt(FIRST_ATTEMPT);

            fixture.runAllTasks(fixture.ioTasks);

            assertThat(fixture.queue)
                    .as("Rule 7: Downloaded is posted even if there are no files")
                    .containsExactly(new TrackerEvent.Downloaded(FIRST_ATTEMPT));
        }

        @Test
        void stopsDownloadingAndPostsFailedOnTheFirstError() {
            fixture.injectFault("download job.jar", networkError);
            fixture.assignAttempt(FIRST_ATTEMPT, "job.jar", "job.xml");

            fixture.runAllTasks(fixture.ioTasks);

            assertThat(fixture.getCalls(FIRST_ATTEMPT))
                    .as("The first error ends the downloads")
                    .containsExactly("download job.jar");
            assertThat(fixture.queue)
                    .as("Rule 7: a failure is posted as an event, instead of Downloaded")
                    .containsExactly(new TrackerEvent.Failed(FIRST_ATTEMPT, networkError));
        }

        @Test
        void postsFailedForAnUncheckedException() {
            List<Throwable> errors = new ArrayList<>(Failures.createFailures());
            errors.addAll(List.of(
                    new UncheckedIOException(networkError),
                    new CompletionException(networkError),
                    new CancellationException(),
                    new OutOfMemoryError("thrown by the node")));
            for (Throwable unexpectedError : errors) {
                TrackerFixture newFixture = new TrackerFixture();
                newFixture.injectFault("download job.jar", unexpectedError);
                newFixture.assignAttempt(FIRST_ATTEMPT, "job.jar");

                assertDoesNotThrow(
                        "Rule 8: if an exception escapes an executor's task, its attempt never completes",
                        () -> newFixture.runAllTasks(newFixture.ioTasks));
                assertThat(newFixture.queue)
                        .as("Rule 8: any Throwable is posted as the cause of a Failed event")
                        .containsExactly(new TrackerEvent.Failed(FIRST_ATTEMPT, unexpectedError));
            }
        }

        @Test
        void postsExactlyOneResultWhicheverDownloadThrows() {
            List<String> downloads = List.of("download c", "download a", "download b", "download a");
            FailureInjector.checkEachCall(injector -> {
                TrackerFixture newFixture =
                        new TrackerFixture(node -> injector.wrap(TaskNode.class, node), executor -> executor);
                newFixture.assignAttempt(FIRST_ATTEMPT, "c", "a", "b", "a");

                assertDoesNotThrow(
                        "Rule 8: if an exception escapes an executor's task, its attempt never completes",
                        () -> newFixture.runAllTasks(newFixture.ioTasks));

                assertThat(newFixture.queue)
                        .as("Rule 7: exactly one event is posted, and Failed has the original cause")
                        .containsExactly(injector.findInjectedFailure()
                                .<TrackerEvent>map(cause -> new TrackerEvent.Failed(FIRST_ATTEMPT, cause))
                                .orElse(new TrackerEvent.Downloaded(FIRST_ATTEMPT)));
                if (injector.findInjectedFailure().isEmpty()) {
                    assertThat(newFixture.getCalls(FIRST_ATTEMPT))
                            .as("Every listed file is downloaded, in order")
                            .isEqualTo(downloads);
                }
            });
        }
    }

    @Nested
    @Step(number = 2, title = "Launch, clean up, complete")
    class Launching {
        @Test
        void launchesInASlotAndPostsFinished() {
            fixture.assignAttempt(FIRST_ATTEMPT, "job.jar");
            fixture.runAllTasks(fixture.ioTasks);
            fixture.deliverAllEvents();
            assertThat(fixture.launchTasks)
                    .as("Rule 6: the launch is submitted to launchExecutor")
                    .hasSize(1);

            fixture.runAllTasks(fixture.launchTasks);

            assertThat(fixture.queue)
                    .as("Rule 7: a successful launch posts Finished")
                    .containsExactly(new TrackerEvent.Finished(FIRST_ATTEMPT));
        }

        @Test
        void downloadsLaunchesCleansUpAndCompletesInOrder() {
            fixture.assignAttempt(FIRST_ATTEMPT, "job.jar");

            fixture.runUntilIdle();

            assertThat(fixture.getCalls(FIRST_ATTEMPT))
                    .as("Rule 8: the completion event is posted last, after the cleanup")
                    .containsExactly("download job.jar", "launch", "cleanUp", "completion");
            assertThat(fixture.completions)
                    .as("Rule 8: one completion event is posted")
                    .containsExactly(new AttemptCompletionEvent.Succeeded(FIRST_ATTEMPT));
        }

        @Test
        void cleansUpWithoutLaunchAfterAFailedDownload() {
            fixture.injectFault("download job.jar", networkError);
            fixture.assignAttempt(FIRST_ATTEMPT, "job.jar");

            fixture.runUntilIdle();

            assertThat(fixture.getCalls(FIRST_ATTEMPT))
                    .as("Rule 8: a failed download is followed by a cleanup, and no launch")
                    .containsExactly("download job.jar", "cleanUp", "completion");
            assertThat(fixture.completions)
                    .as("Rule 8: the completion event has the cause of the failure")
                    .containsExactly(new AttemptCompletionEvent.Failed(FIRST_ATTEMPT, networkError));
        }

        @Test
        void cleansUpAndReportsAFailedLaunch() {
            fixture.injectFault("launch", networkError);
            fixture.assignAttempt(FIRST_ATTEMPT);

            fixture.runUntilIdle();

            assertThat(fixture.getCalls(FIRST_ATTEMPT))
                    .as("Rule 8: a failed launch is followed by a cleanup")
                    .containsExactly("launch", "cleanUp", "completion");
            assertThat(fixture.completions)
                    .as("Rule 8: the completion event has the cause of the failure")
                    .containsExactly(new AttemptCompletionEvent.Failed(FIRST_ATTEMPT, networkError));
        }

        @Test
        void runsOtherAttemptsDuringASlowDownload() {
            fixture.assignAttempt(FIRST_ATTEMPT, "dictionary.zip");
            Runnable slowDownload = fixture.ioTasks.remove();
            fixture.assignAttempt(SECOND_ATTEMPT, "job.jar");

            fixture.runUntilIdle();
            fixture.ioTasks.add(slowDownload);
            fixture.runUntilIdle();

            assertThat(fixture.completions)
                    .as("Rule 6: a slow download does not delay another attempt")
                    .containsExactly(
                            new AttemptCompletionEvent.Succeeded(SECOND_ATTEMPT),
                            new AttemptCompletionEvent.Succeeded(FIRST_ATTEMPT));
        }

        @Test
        void completesOnceWhicheverOperationThrows() {
            FailureInjector.checkEachCall(injector -> {
                TrackerFixture newFixture = new TrackerFixture(
                        node -> injector.wrap(TaskNode.class, node, "downloadFile", "launchAttempt"),
                        executor -> executor);
                newFixture.assignAttempt(FIRST_ATTEMPT, "job.jar");

                newFixture.runUntilIdle();

                assertThat(newFixture.completions)
                        .as("Rule 8: exactly one completion event is posted, and Failed has the original cause")
                        .containsExactly(injector.findInjectedFailure()
                                .<AttemptCompletionEvent>map(
                                        cause -> new AttemptCompletionEvent.Failed(FIRST_ATTEMPT, cause))
                                .orElse(new AttemptCompletionEvent.Succeeded(FIRST_ATTEMPT)));
                assertThat(newFixture.getCalls(FIRST_ATTEMPT))
                        .as("Rule 8: exactly one cleanup, and then the completion event")
                        .containsOnlyOnce("cleanUp")
                        .endsWith("cleanUp", "completion");
            });
        }

        @Test
        void propagatesAnExceptionFromAnExecutor() {
            for (String failingCall : List.of("nothing", "download job.jar", "launch")) {
                assertPropagatesFromExecutor(failingCall, false);
            }
        }

        @Test
        void keepsTheFilesAndTheResultOfEachAttemptSeparate() {
            List<AttemptId> attempts = IntStream.range(0, 40)
                    .mapToObj(FIRST_ATTEMPT.task()::getAttemptId)
                    .toList();
            List<AttemptCompletionEvent> expected = new ArrayList<>();
            for (AttemptId attempt : attempts) {
                if (attempt.number() % 3 == 0) {
                    expected.add(new AttemptCompletionEvent.Succeeded(attempt));
                } else {
                    IOException cause = new IOException("the file is missing", networkError);
                    fixture.injectFault("download " + attempt, cause);
                    expected.add(new AttemptCompletionEvent.Failed(attempt, cause));
                }
                fixture.assignAttempt(attempt, attempt.toString());
            }

            fixture.runUntilIdle();

            assertThat(fixture.completions)
                    .as("Rule 8: each of 40 concurrent attempts completes once, with its own result and cause")
                    .containsExactlyInAnyOrderElementsOf(expected);
            attempts.forEach(attempt -> assertThat(fixture.getCalls(attempt))
                    .as("Rule 8: %s downloads its own file, and is cleaned up before it completes", attempt)
                    .startsWith("download " + attempt)
                    .endsWith("cleanUp", "completion"));
        }
    }

    @Nested
    @Step(number = 3, title = "Handle a kill in any state")
    class Killing {
        @Test
        void killDuringTheDownloadPreventsTheLaunch() {
            fixture.assignAttempt(FIRST_ATTEMPT, "job.jar");

            fixture.killAttempt(FIRST_ATTEMPT);
            fixture.runUntilIdle();

            assertThat(fixture.getCalls(FIRST_ATTEMPT))
                    .as("Rule 8: after a kill, the running download completes, and nothing is launched")
                    .containsExactly("download job.jar", "cleanUp", "completion");
            assertThat(fixture.completions)
                    .as("Rule 8: a killed attempt completes as Killed")
                    .containsExactly(new AttemptCompletionEvent.Killed(FIRST_ATTEMPT));
        }

        @Test
        void defersCleanUpUntilTheDownloadEnds() {
            fixture.assignAttempt(FIRST_ATTEMPT, "job.jar");
            Runnable slowDownload = fixture.ioTasks.remove();

            fixture.killAttempt(FIRST_ATTEMPT);
            fixture.runUntilIdle();
            fixture.ioTasks.add(slowDownload);
            fixture.runUntilIdle();

            assertThat(fixture.getCalls(FIRST_ATTEMPT))
                    .as("Rule 8: a cleanup that runs before the download ends leaks the downloaded files")
                    .containsExactly("download job.jar", "cleanUp", "completion");
        }

        @Test
        void killBeforeTheDownloadedEventPreventsTheLaunch() {
            fixture.assignAttempt(FIRST_ATTEMPT, "job.jar");
            fixture.runAllTasks(fixture.ioTasks);

            fixture.killAttempt(FIRST_ATTEMPT);
            fixture.runUntilIdle();

            assertThat(fixture.getCalls(FIRST_ATTEMPT))
                    .as("Rule 8: a killed attempt is not launched")
                    .doesNotContain("launch");
        }

        @Test
        void reportsAKilledAttemptAsKilledEvenIfItSucceeds() {
            fixture.assignAttempt(FIRST_ATTEMPT);
            fixture.runAllTasks(fixture.ioTasks);
            fixture.deliverAllEvents();

            fixture.killAttempt(FIRST_ATTEMPT);
            fixture.runUntilIdle();

            assertThat(fixture.completions)
                    .as("Rule 8: a killed attempt completes as Killed, even if its launch succeeds")
                    .containsExactly(new AttemptCompletionEvent.Killed(FIRST_ATTEMPT));
        }

        @Test
        void reportsAKilledAttemptAsKilledEvenIfItFails() {
            fixture.injectFault("download job.jar", networkError);
            fixture.assignAttempt(FIRST_ATTEMPT, "job.jar");

            fixture.killAttempt(FIRST_ATTEMPT);
            fixture.killAttempt(FIRST_ATTEMPT);
            fixture.runUntilIdle();

            assertThat(fixture.completions)
                    .as("Rule 8: a killed attempt completes as Killed, not as Failed")
                    .containsExactly(new AttemptCompletionEvent.Killed(FIRST_ATTEMPT));
        }

        @Test
        void ignoresAKillForAnUnknownOrEndedAttempt() {
            fixture.killAttempt(FIRST_ATTEMPT);
            fixture.assignAttempt(FIRST_ATTEMPT);
            fixture.runUntilIdle();

            fixture.killAttempt(FIRST_ATTEMPT);
            fixture.runUntilIdle();

            assertThat(fixture.completions)
                    .as("Rule 8: a kill for an unknown or completed attempt has no effect")
                    .containsExactly(new AttemptCompletionEvent.Succeeded(FIRST_ATTEMPT));
        }

        @Test
        void cancelsNoSubmittedOperation() {
            fixture.assignAttempt(SECOND_ATTEMPT);
            fixture.runAllTasks(fixture.ioTasks);
            fixture.deliverAllEvents();
            fixture.assignAttempt(FIRST_ATTEMPT, "a", "b");

            fixture.killAttempt(FIRST_ATTEMPT);
            fixture.killAttempt(SECOND_ATTEMPT);
            fixture.runUntilIdle();

            assertThat(fixture.getCalls(FIRST_ATTEMPT))
                    .as("Rule 7: submitted downloads are not cancelled: an executor reads no tracker state")
                    .containsExactly("download a", "download b", "cleanUp", "completion");
            assertThat(fixture.getCalls(SECOND_ATTEMPT))
                    .as("Rule 7: a submitted launch runs, because an executor cannot read the tracker's state")
                    .containsExactly("launch", "cleanUp", "completion");
        }

        @Test
        void killsOnlyTheAttemptWithAnEqualId() {
            List<AttemptId> candidates = IntStream.range(0, 80)
                    .mapToObj(index ->
                            FIRST_ATTEMPT.task().stage().getTaskId(index % 2).getAttemptId(index / 2))
                    .toList();
            SimilarIds.checkHashCollision(candidates, Killing::assertKillsOnlyFirst);
            assertKillsOnlyFirst(FIRST_ATTEMPT, FIRST_ATTEMPT.getNextAttemptId());
            assertKillsOnlyFirst(
                    FIRST_ATTEMPT, new JobId(1).getStageId(1).getTaskId(0).getAttemptId(0));
            assertKillsOnlyFirst(
                    FIRST_ATTEMPT, new JobId(2).getStageId(0).getTaskId(0).getAttemptId(0));
        }

        private static void assertKillsOnlyFirst(AttemptId first, AttemptId second) {
            TrackerFixture newFixture = new TrackerFixture();
            newFixture.assignAttempt(first);
            newFixture.assignAttempt(second);

            newFixture.killAttempt(first);
            new TrackerFixture().killAttempt(second);
            newFixture.runUntilIdle();

            assertThat(newFixture.completions)
                    .as("Rule 8: a kill affects no other attempt, and no other tracker")
                    .containsExactlyInAnyOrder(
                            new AttemptCompletionEvent.Killed(first), new AttemptCompletionEvent.Succeeded(second));
        }

        @Test
        void appliesAKillAtEveryPointOfEveryOutcome() {
            for (String failingCall : List.of("nothing", "download job.jar", "launch")) {
                for (int stepCount = 0; stepCount <= 5; stepCount++) {
                    for (int killCount = 0; killCount <= 2; killCount++) {
                        assertKillAfterSteps(failingCall, stepCount, killCount);
                    }
                }
            }
        }

        /** Steps alternately run a task and handle its result. Handling the last result submits the cleanup. */
        private void assertKillAfterSteps(String failingCall, int stepCount, int killCount) {
            TrackerFixture newFixture = new TrackerFixture();
            newFixture.injectFault(failingCall, networkError);
            newFixture.assignAttempt(FIRST_ATTEMPT, "job.jar");
            for (int step = 0; step < stepCount; step++) {
                if (step % 2 == 0) {
                    newFixture.runAllTasks(newFixture.ioTasks);
                    newFixture.runAllTasks(newFixture.launchTasks);
                } else {
                    newFixture.deliverAllEvents();
                }
            }
            String context = "When %s fails, and %d kills arrive after the calls %s and %d handled results. "
                    .formatted(failingCall, killCount, newFixture.getCalls(FIRST_ATTEMPT), Math.min(2, stepCount / 2));

            IntStream.range(0, killCount).forEach(_ -> newFixture.killAttempt(FIRST_ATTEMPT));
            newFixture.runUntilIdle();

            AttemptCompletionEvent unkilled = failingCall.equals("nothing")
                    ? new AttemptCompletionEvent.Succeeded(FIRST_ATTEMPT)
                    : new AttemptCompletionEvent.Failed(FIRST_ATTEMPT, networkError);
            boolean isKilled = killCount > 0 && stepCount < (failingCall.startsWith("download") ? 2 : 4);
            assertThat(newFixture.completions)
                    .as(context + "Rule 8: a kill takes effect if and only if the cleanup has not been submitted")
                    .containsExactly(isKilled ? new AttemptCompletionEvent.Killed(FIRST_ATTEMPT) : unkilled);
            assertThat(newFixture.getCalls(FIRST_ATTEMPT))
                    .as(context + "Rule 8: exactly one cleanup, and then the completion event")
                    .doesNotHaveDuplicates()
                    .endsWith("cleanUp", "completion");
            assertThat(newFixture.getCalls(FIRST_ATTEMPT).contains("launch"))
                    .as(context + "The attempt is launched unless its download fails, or a kill precedes Downloaded")
                    .isEqualTo(!failingCall.startsWith("download") && (killCount == 0 || stepCount >= 2));
            newFixture
                    .getReachability()
                    .assertNoneMatch(
                            context + "Nothing about a completed attempt is kept", AttemptId.class::isInstance);
        }

        @Test
        void completesEachAttemptOnceInAnyEventOrder() {
            List<AttemptId> attempts = List.of(FIRST_ATTEMPT, SECOND_ATTEMPT, FIRST_ATTEMPT.getNextAttemptId());
            CallSequence.checkRandomSequences(60, 40, calls -> {
                TrackerFixture newFixture = new TrackerFixture();
                newFixture.injectFault("download missing.jar", networkError);
                Set<AttemptId> assigned = new HashSet<>();
                Set<AttemptId> killedAfterAssignment = new HashSet<>();
                Set<AttemptId> killedBeforeDownload = new HashSet<>();
                calls.addCommand(
                                "handle Assigned(%s)",
                                attempts, attempt -> {
                                    assigned.add(attempt);
                                    newFixture.assignAttempt(
                                            attempt, attempt.number() == 0 ? "job.jar" : "missing.jar");
                                })
                        .onlyIfArgument(attempt -> !assigned.contains(attempt));
                calls.addCommand(
                        "handle Kill(%s)",
                        attempts, attempt -> {
                            if (assigned.contains(attempt)) {
                                killedAfterAssignment.add(attempt);
                                if (newFixture.getCalls(attempt).isEmpty()) {
                                    killedBeforeDownload.add(attempt);
                                }
                            }
                            newFixture.killAttempt(attempt);
                        });
                calls.addCommand("run the next task of ioExecutor", () -> newFixture.runNextTask(newFixture.ioTasks));
                calls.addCommand(
                                "delay the next task of ioExecutor",
                                () -> newFixture.ioTasks.add(newFixture.ioTasks.remove()))
                        .onlyIf(() -> newFixture.ioTasks.size() > 1);
                calls.addCommand(
                        "run the next task of launchExecutor", () -> newFixture.runNextTask(newFixture.launchTasks));
                calls.addCommand("handle the next queued event", newFixture::deliverNextEvent);
                calls.addFinalCheck("Rule 8, after all remaining tasks and events have run", _ -> {
                    newFixture.runUntilIdle();
                    assigned.forEach(attempt -> assertThat(newFixture.getCalls(attempt))
                            .as("%s has exactly one cleanup and one completion event, and no later call", attempt)
                            .doesNotHaveDuplicates()
                            .endsWith("cleanUp", "completion"));
                    assertThat(newFixture.completions.stream().map(AttemptCompletionEvent::attempt))
                            .as("Only an assigned attempt completes")
                            .containsExactlyInAnyOrderElementsOf(assigned);
                    assertThat(newFixture.completions.stream()
                                    .filter(AttemptCompletionEvent.Killed.class::isInstance)
                                    .map(AttemptCompletionEvent::attempt)
                                    .toList())
                            .as("The attempts that complete as Killed")
                            .isSubsetOf(killedAfterAssignment)
                            .containsAll(killedBeforeDownload);
                    newFixture
                            .getReachability()
                            .assertNoneMatch(
                                    "Nothing about a completed or unknown attempt is kept",
                                    AttemptId.class::isInstance);
                });
            });
        }

        @Test
        void propagatesAnExceptionFromAnExecutorAfterAKill() {
            assertPropagatesFromExecutor("nothing", true);
        }

        @Test
        void usesNoLocksAndStartsNoThreads() {
            DesignRules.of(EventDrivenTracker.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidLocks()
                    .forbidThreadCreation();
        }
    }
}
