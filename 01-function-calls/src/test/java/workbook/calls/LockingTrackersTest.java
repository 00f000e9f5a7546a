package workbook.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.Interleavings.assertTrue;
import static workbook.testkit.Interleavings.runInParallel;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.spi.TaskTrackerProtocol;
import workbook.kit.threads.NamedThreadFactory;
import workbook.testkit.AsyncCall;
import workbook.testkit.Await;
import workbook.testkit.CallSequence;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Interleavings;
import workbook.testkit.ModelChecked;
import workbook.testkit.Reentrancy;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("01")
@Tag("1.5")
class LockingTrackersTest {
    private static final AttemptId FIRST_ATTEMPT =
            new JobId(1).getStageId(0).getTaskId(0).getAttemptId(0);
    private static final AttemptId SECOND_ATTEMPT =
            new JobId(1).getStageId(0).getTaskId(1).getAttemptId(0);

    // Lincheck detects races only on objects that threads reach through static volatile fields like these.
    private static volatile LockingJobTracker jobTracker = new LockingJobTracker();
    private static volatile LockingTaskTracker taskTracker = new LockingTaskTracker(jobTracker);

    private final NamedThreadFactory callers = new NamedThreadFactory("caller");
    private final CountDownLatch blockingCallStarted = new CountDownLatch(1);
    private final CompletableFuture<Boolean> blockingCallResult = new CompletableFuture<>();

    @AfterEach
    void stopThreads() {
        blockingCallResult.complete(true);
        callers.joinAll();
    }

    @Nested
    @Step(number = 1, title = "Break the deadlock")
    class Deadlock {
        @Test
        @ModelChecked
        void avoidsDeadlockOnConcurrentKillAndFinish() {
            Interleavings.checkInvariant(
                    "Rule 9: concurrent killJob and finishAttempt neither deadlock nor count twice.", 200, () -> {
                        startJob(FIRST_ATTEMPT);
                        runInParallel(() -> jobTracker.killJob(), () -> taskTracker.finishAttempt(FIRST_ATTEMPT));
                        assertTrue(
                                jobTracker.getFinishedCount() + jobTracker.getKilledCount() == 1,
                                "The attempt should be counted exactly once, as finished or as killed.");
                    });
        }

        @Test
        void countsOnlyAttemptsFinishedBeforeTheKill() {
            startJob(FIRST_ATTEMPT, SECOND_ATTEMPT);

            taskTracker.finishAttempt(FIRST_ATTEMPT);
            taskTracker.finishAttempt(FIRST_ATTEMPT);
            jobTracker.killJob();
            taskTracker.finishAttempt(SECOND_ATTEMPT);

            assertThat(jobTracker.getFinishedCount())
                    .as("Attempts that finished")
                    .isOne();
            assertThat(jobTracker.getKilledCount())
                    .as("Attempts that were killed")
                    .isOne();
        }

        @Test
        void killsEachRunningAttemptOnce() {
            List<AttemptId> kills = new ArrayList<>();
            LockingJobTracker job = new LockingJobTracker();
            job.trackAttempt(FIRST_ATTEMPT, kills::add);
            job.trackAttempt(SECOND_ATTEMPT, kills::add);

            job.onAttemptFinished(FIRST_ATTEMPT);
            job.killJob();
            job.killJob();

            assertThat(kills)
                    .as("A finished or killed attempt is no longer tracked")
                    .containsExactly(SECOND_ATTEMPT);
        }

        @Test
        @ModelChecked
        void endsAnAttemptOnceForEveryPairOfTaskTrackerCalls() throws Throwable {
            Interleavings.forEachPair(() -> new Trackers(FIRST_ATTEMPT))
                    .addCommand("finishAttempt", trackers -> trackers.task.finishAttempt(FIRST_ATTEMPT))
                    .addCall("killAttempt", trackers -> trackers.task.killAttempt(FIRST_ATTEMPT))
                    .addCommand(
                            "launchAttempt of another attempt", trackers -> trackers.task.launchAttempt(SECOND_ATTEMPT))
                    .checkInvariant(
                            "Rule 9: an attempt either finishes or is killed, exactly once.",
                            30,
                            trackers -> trackers.formatCounts() + ", other attempt running: "
                                    + trackers.task.killAttempt(SECOND_ATTEMPT));
        }

        @Test
        void countsEachAttemptOnceInAnySequenceOfCalls() {
            List<AttemptId> attempts = List.of(
                    FIRST_ATTEMPT,
                    FIRST_ATTEMPT.getNextAttemptId(),
                    SECOND_ATTEMPT,
                    new JobId(2).getStageId(0).getTaskId(0).getAttemptId(0));
            CallSequence.checkRandomSequences(60, 16, calls -> {
                LockingJobTracker job = new LockingJobTracker();
                List<LockingTaskTracker> nodes = List.of(new LockingTaskTracker(job), new LockingTaskTracker(job));
                Function<AttemptId, LockingTaskTracker> getNode =
                        attempt -> nodes.get(attempt.task().index());
                Set<AttemptId> launched = new HashSet<>();
                Set<AttemptId> ended = new HashSet<>();
                Set<AttemptId> finished = new HashSet<>();
                calls.addCommand(
                                "launch and track %s",
                                attempts, attempt -> {
                                    launched.add(attempt);
                                    getNode.apply(attempt).launchAttempt(SimilarIds.copyOf(attempt));
                                    job.trackAttempt(SimilarIds.copyOf(attempt), getNode.apply(attempt));
                                })
                        .onlyIfArgument(attempt -> !launched.contains(attempt));
                calls.addCommand(
                        "finishAttempt(%s)",
                        attempts, attempt -> {
                            if (launched.contains(attempt) && ended.add(attempt)) {
                                finished.add(attempt);
                            }
                            getNode.apply(attempt).finishAttempt(SimilarIds.copyOf(attempt));
                        });
                calls.addCommand("killJob()", () -> {
                    ended.addAll(launched);
                    job.killJob();
                });
                calls.addInvariant(
                        "Rule 9: the finished and killed counts include each attempt that has ended, once",
                        _ -> assertThat(List.of(job.getFinishedCount(), job.getKilledCount()))
                                .containsExactly(finished.size(), ended.size() - finished.size()));
            });
        }

        @Test
        void killAttemptReturnsTrueOnlyForARunningAttempt() {
            LockingTaskTracker tracker = new Trackers(FIRST_ATTEMPT, SECOND_ATTEMPT).task;
            tracker.finishAttempt(SECOND_ATTEMPT);

            assertThat(Stream.of(FIRST_ATTEMPT, FIRST_ATTEMPT, SECOND_ATTEMPT).map(tracker::killAttempt))
                    .as("The results of killAttempt for a running, a killed and a finished attempt")
                    .containsExactly(true, false, false);
        }

        @Test
        void stopsTrackingAnAttemptWhoseKillReturnsFalse() {
            List<AttemptId> kills = new ArrayList<>();
            LockingJobTracker job = new LockingJobTracker();
            job.trackAttempt(FIRST_ATTEMPT, attempt -> !kills.add(attempt));
            job.trackAttempt(SECOND_ATTEMPT, attempt -> !kills.add(attempt));

            job.killJob();
            job.killJob();

            assertThat(kills)
                    .as("killJob calls killAttempt for each attempt and stops tracking it, whatever the call returns")
                    .containsExactlyInAnyOrder(FIRST_ATTEMPT, SECOND_ATTEMPT);
        }
    }

    @Nested
    @Step(number = 2, title = "Hold no lock across a call")
    class OpenCalls {
        @Test
        void acceptsKillWhileFinishCallbackBlocks() throws Exception {
            LockingTaskTracker tracker = new LockingTaskTracker(attempt -> blockUntilReleased());
            tracker.launchAttempt(FIRST_ATTEMPT);
            tracker.launchAttempt(SECOND_ATTEMPT);
            AsyncCall.runAsync(callers, () -> tracker.finishAttempt(FIRST_ATTEMPT));
            Await.waitForLatch(blockingCallStarted, "finishAttempt calls the job tracker");

            List<Boolean> killed = AsyncCall.supplyAsync(
                            callers,
                            () -> List.of(tracker.killAttempt(FIRST_ATTEMPT), tracker.killAttempt(SECOND_ATTEMPT)))
                    .awaitResult("killAttempt returns while a call to the job tracker blocks (rule 9)");

            assertThat(killed)
                    .as("killAttempt returns false for the finishing attempt, and true for the other one")
                    .containsExactly(false, true);
        }

        @Test
        void acceptsFinishWhileKillBlocks() throws Exception {
            LockingJobTracker job = new LockingJobTracker();
            job.trackAttempt(FIRST_ATTEMPT, attempt -> blockUntilReleased());
            job.trackAttempt(SECOND_ATTEMPT, attempt -> !blockUntilReleased());
            AsyncCall<?> killCall = AsyncCall.runAsync(callers, job::killJob);
            Await.waitForLatch(blockingCallStarted, "killJob calls a task tracker");

            AsyncCall.runAsync(callers, () -> job.onAttemptFinished(SECOND_ATTEMPT))
                    .awaitResult("onAttemptFinished returns while a call to a task tracker blocks (rule 9)");
            blockingCallResult.complete(true);
            killCall.awaitResult("killJob returns");

            assertThat(List.of(job.getFinishedCount(), job.getKilledCount()))
                    .as("One attempt finished during the kill, and the other was killed")
                    .containsExactly(1, 1);
            DesignRules.of(LockingJobTracker.class, LockingTaskTracker.class)
                    .forbidSleep()
                    .forbidDependenciesOnOtherExercises();
        }

        @Test
        void tracksAnAttemptThatStartsDuringAKill() throws Exception {
            List<AttemptId> kills = new ArrayList<>();
            LockingJobTracker job = new LockingJobTracker();
            job.trackAttempt(FIRST_ATTEMPT, attempt -> blockUntilReleased());
            AsyncCall<?> killCall = AsyncCall.runAsync(callers, job::killJob);
            Await.waitForLatch(blockingCallStarted, "killJob calls a task tracker");

            AsyncCall.runAsync(callers, () -> job.trackAttempt(SECOND_ATTEMPT, kills::add))
                    .awaitResult("trackAttempt returns during killJob (rule 9)");
            blockingCallResult.complete(true);
            killCall.awaitResult("killJob returns");
            job.killJob();

            assertThat(kills)
                    .as("An attempt that starts during killJob stays tracked, so the next killJob kills it")
                    .containsExactly(SECOND_ATTEMPT);
        }

        @Test
        void acceptsEveryCallDuringEachKill() {
            Reentrancy.checkEachCallback("the job tracker on another thread", reentrancy -> {
                LockingJobTracker job = new LockingJobTracker();
                List<AttemptId> kills = new ArrayList<>();
                AttemptId finishing = FIRST_ATTEMPT.getNextAttemptId();
                AttemptId starting = SECOND_ATTEMPT.getNextAttemptId();
                Set<AttemptId> running = new HashSet<>(List.of(FIRST_ATTEMPT, SECOND_ATTEMPT, starting));
                TaskTrackerProtocol node = attempt -> {
                    kills.add(attempt);
                    boolean wasRunning = running.remove(attempt);
                    reentrancy.onCallback(() -> AsyncCall.runAsync(callers, () -> {
                                job.onAttemptFinished(finishing);
                                job.trackAttempt(starting, running::remove);
                                job.killJob();
                                var _ = job.getFinishedCount() + job.getKilledCount();
                            })
                            .awaitResult(
                                    "the job tracker's methods return while a call to a task tracker blocks (rule 9)"));
                    return wasRunning;
                };
                List.of(FIRST_ATTEMPT, finishing, SECOND_ATTEMPT).forEach(attempt -> job.trackAttempt(attempt, node));

                job.killJob();

                assertThat(List.of(job.getFinishedCount(), job.getKilledCount()))
                        .as("Rule 9: one attempt finished, and two overlapping killJob calls killed three")
                        .containsExactly(1, 3);
                kills.clear();
                job.killJob();
                assertThat(kills)
                        .as("killJob stops tracking each attempt, whatever killAttempt returns")
                        .isEmpty();
            });
        }

        @Test
        @ModelChecked
        void losesNoAttemptForEveryPairOfJobTrackerCalls() throws Throwable {
            Interleavings.forEachPair(() -> {
                        Trackers trackers = new Trackers(FIRST_ATTEMPT);
                        trackers.task.launchAttempt(SECOND_ATTEMPT);
                        return trackers;
                    })
                    .addCommand("killJob", trackers -> trackers.job.killJob())
                    .addCommand("trackAttempt", trackers -> trackers.job.trackAttempt(SECOND_ATTEMPT, trackers.task))
                    .addCommand(
                            "onAttemptFinished",
                            trackers -> trackers.job.onAttemptFinished(FIRST_ATTEMPT.getNextAttemptId()))
                    .checkInvariant(
                            "Rule 9: after a final killJob, each attempt has been counted once.", 30, trackers -> {
                                trackers.job.killJob();
                                return trackers.formatCounts();
                            });
        }

        @Test
        @ModelChecked
        void losesNoUpdateWhenTwoThreadsKill() {
            Interleavings.checkInvariant(
                    "Rule 9: a lost update. Every write to killedCount needs the same lock.", 100, () -> {
                        jobTracker = new LockingJobTracker();
                        AtomicBoolean firstRunning = new AtomicBoolean(true);
                        AtomicBoolean secondRunning = new AtomicBoolean(true);
                        jobTracker.trackAttempt(FIRST_ATTEMPT, _ -> firstRunning.getAndSet(false));
                        runInParallel(() -> jobTracker.killJob(), () -> {
                            jobTracker.trackAttempt(SECOND_ATTEMPT, _ -> secondRunning.getAndSet(false));
                            jobTracker.killJob();
                        });
                        assertTrue(
                                jobTracker.getKilledCount() == 2, "Each of the two attempts should be counted once.");
                    });
        }

        @Test
        void acceptsEveryCallWhileFinishCallbackBlocks() throws Exception {
            List<AttemptId> finished = new CopyOnWriteArrayList<>();
            LockingTaskTracker tracker = new LockingTaskTracker(attempt -> {
                finished.add(attempt);
                if (finished.size() == 1) {
                    blockUntilReleased();
                }
            });
            tracker.launchAttempt(FIRST_ATTEMPT);
            AsyncCall<?> finishCall = AsyncCall.runAsync(callers, () -> tracker.finishAttempt(FIRST_ATTEMPT));
            Await.waitForLatch(blockingCallStarted, "finishAttempt calls the job tracker");

            AsyncCall.runAsync(callers, () -> {
                        tracker.finishAttempt(FIRST_ATTEMPT);
                        tracker.launchAttempt(SECOND_ATTEMPT);
                        tracker.finishAttempt(SECOND_ATTEMPT);
                    })
                    .awaitResult("the task tracker's methods return while a call to the job tracker blocks (rule 9)");
            blockingCallResult.complete(true);
            finishCall.awaitResult("finishAttempt returns");

            assertThat(finished)
                    .as("Rule 9: the job tracker is notified once for each finished attempt")
                    .containsExactly(FIRST_ATTEMPT, SECOND_ATTEMPT);
        }

        @Test
        void synchronizesEveryAccessToSharedFields() {
            DataRaces.of(LockingJobTracker.class)
                    .calledByAnyThread(
                            "trackAttempt", "onAttemptFinished", "killJob", "getFinishedCount", "getKilledCount")
                    .assertNone("Rule 9: the job tracker is thread-safe.");
            DataRaces.of(LockingTaskTracker.class)
                    .calledByAnyThread("launchAttempt", "finishAttempt", "killAttempt")
                    .assertNone("Rule 9: the task tracker is thread-safe.");
        }

        private boolean blockUntilReleased() {
            blockingCallStarted.countDown();
            return blockingCallResult.join();
        }
    }

    private static void startJob(AttemptId... attempts) {
        Trackers trackers = new Trackers(attempts);
        jobTracker = trackers.job;
        taskTracker = trackers.task;
    }

    /** A job tracker and a task tracker that call each other. */
    private static final class Trackers {
        final LockingJobTracker job = new LockingJobTracker();
        final LockingTaskTracker task = new LockingTaskTracker(job);

        Trackers(AttemptId... runningAttempts) {
            for (AttemptId attempt : runningAttempts) {
                task.launchAttempt(attempt);
                job.trackAttempt(attempt, task);
            }
        }

        String formatCounts() {
            return "finished: " + job.getFinishedCount() + ", killed: " + job.getKilledCount();
        }
    }
}
