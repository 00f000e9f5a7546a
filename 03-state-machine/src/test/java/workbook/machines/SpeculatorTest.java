package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.StageId;
import workbook.calls.api.TaskId;
import workbook.kit.time.ManualClock;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.SeededValues;
import workbook.testkit.Step;

@Exercise
@Tag("03")
@Tag("3.9")
class SpeculatorTest {
    private static final StageId MAPS = new JobId(1).getStageId(0);
    private static final AttemptId FAST_ATTEMPT = MAPS.getTaskId(0).getAttemptId(0);
    private static final AttemptId SLOW_ATTEMPT = MAPS.getTaskId(1).getAttemptId(0);
    private static final AttemptId OTHER_ATTEMPT = MAPS.getTaskId(2).getAttemptId(0);

    private final ManualClock time = new ManualClock();
    private final RecordingEventSink sink = new RecordingEventSink();
    private Speculator speculator = new Speculator(time, sink);

    private void startAttempts(AttemptId... attempts) {
        for (AttemptId attempt : attempts) {
            speculator.handle(new SpeculatorEvent.AttemptStarted(attempt));
        }
    }

    private void advanceSeconds(int seconds) {
        time.advanceBy(Duration.ofSeconds(seconds));
    }

    private void reportProgress(AttemptId attempt, double fraction) {
        speculator.handle(new SpeculatorEvent.AttemptProgressed(attempt, fraction));
    }

    private void endAttempt(AttemptId attempt, boolean succeeded) {
        speculator.handle(new SpeculatorEvent.AttemptEnded(attempt, succeeded));
    }

    /** Starts {@code attempts} and one attempt that succeeds after 10 s, then advances to 20 s after the start. */
    private void runWithSuccessfulAttempt(AttemptId... attempts) {
        advanceSeconds(100);
        startAttempts(FAST_ATTEMPT);
        startAttempts(attempts);
        advanceSeconds(10);
        endAttempt(FAST_ATTEMPT, true);
        advanceSeconds(10);
    }

    private List<TaskId> scanForSpeculatedTasks() {
        sink.clear();
        speculator.handle(new SpeculatorEvent.ScanForStragglers());
        assertThat(sink.getEventTypes())
                .as("the events that a scan posts")
                .isSubsetOf(TaskEventType.T_ADD_SPEC_ATTEMPT);
        return sink.getEventsOfType(TaskEvent.class).stream()
                .map(TaskEvent::task)
                .toList();
    }

    @Nested
    @Step(number = 1, title = "Estimate the gain of a speculative attempt")
    class GainEstimation {
        @Test
        void speculatesAnAttemptSlowerThanANewOne() {
            runWithSuccessfulAttempt(SLOW_ATTEMPT);
            reportProgress(SLOW_ATTEMPT, 0.65);

            assertThat(scanForSpeculatedTasks())
                    .as("the running attempt needs 10.8 s more, and a new attempt 10 s")
                    .containsExactly(SLOW_ATTEMPT.task());
        }

        @Test
        void skipsASlowAttemptThatIsNearlyDone() {
            runWithSuccessfulAttempt(SLOW_ATTEMPT);
            reportProgress(SLOW_ATTEMPT, 0.7);
            reportProgress(SLOW_ATTEMPT, 0.1);

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the running attempt needs 8.6 s more, and a new attempt 10 s")
                    .isEmpty();
        }

        @Test
        void skipsARecentAttemptWithNoProgressReport() {
            runWithSuccessfulAttempt();
            startAttempts(SLOW_ATTEMPT);
            advanceSeconds(10);
            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the attempt has run for no longer than the mean")
                    .isEmpty();

            advanceSeconds(1);

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .containsExactly(SLOW_ATTEMPT.task());
        }

        @Test
        void comparesOnlyWithSuccessfulAttemptsOfTheSameStage() {
            runWithSuccessfulAttempt(MAPS.job().getStageId(1).getTaskId(0).getAttemptId(0));

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .isEmpty();
        }

        @Test
        void countsAFailedAttemptAsNeitherSuccessfulNorRunning() {
            startAttempts(FAST_ATTEMPT, SLOW_ATTEMPT);
            advanceSeconds(1);
            endAttempt(FAST_ATTEMPT, false);
            advanceSeconds(100);
            assertThat(scanForSpeculatedTasks())
                    .as("the run time of a failed attempt must not count toward the mean")
                    .isEmpty();

            endAttempt(SLOW_ATTEMPT, false);
            runWithSuccessfulAttempt();

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .isEmpty();
        }

        @Test
        void choosesTheGreatestGain() {
            runWithSuccessfulAttempt(SLOW_ATTEMPT, OTHER_ATTEMPT);
            reportProgress(SLOW_ATTEMPT, 0.5);
            reportProgress(OTHER_ATTEMPT, 0.2);

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .containsExactly(OTHER_ATTEMPT.task());
        }

        @Test
        void countsOnlyTheFirstSuccessfulAttemptOfATask() {
            AttemptId speculativeAttempt = FAST_ATTEMPT.getNextAttemptId();
            startAttempts(FAST_ATTEMPT, SLOW_ATTEMPT);
            advanceSeconds(90);
            startAttempts(speculativeAttempt);
            advanceSeconds(10);
            endAttempt(speculativeAttempt, true);
            endAttempt(FAST_ATTEMPT, true);
            reportProgress(SLOW_ATTEMPT, 0.8);

            assertThat(scanForSpeculatedTasks())
                    .as("the first successful attempt took 10 s, and the slow attempt needs 25 s more")
                    .containsExactly(SLOW_ATTEMPT.task());
        }

        @Test
        void comparesTheElapsedTimeWithTheMeanInNanoseconds() {
            SeededValues.checkDurations("the mean run time", Duration.ofNanos(2), Duration.ofDays(30), mean -> {
                speculator = new Speculator(time, sink);
                startAttempts(FAST_ATTEMPT, SLOW_ATTEMPT);
                time.advanceBy(mean);
                endAttempt(FAST_ATTEMPT, true);
                assertThat(scanForSpeculatedTasks())
                        .as("Rule 10: elapsed equals the mean")
                        .isEmpty();

                time.advanceBy(Duration.ofNanos(1));

                assertThat(scanForSpeculatedTasks())
                        .as("an attempt with no progress has run for 1 ns more than the mean")
                        .containsExactly(SLOW_ATTEMPT.task());
            });
        }

        @ParameterizedTest(name = "progress {0} after 30 s: speculated = {1}")
        @CsvSource({"0.749, true", "0.75, false", "1, false"})
        void comparesTheRemainingTimeWithTheMeanOfAllSuccessfulAttempts(double progress, boolean speculated) {
            startAttempts(SLOW_ATTEMPT);
            List<Integer> runSeconds = List.of(4, 23, 3);
            for (int index = 0; index < runSeconds.size(); index++) {
                AttemptId attempt = MAPS.getTaskId(200 + index).getAttemptId(0);
                startAttempts(attempt);
                advanceSeconds(runSeconds.get(index));
                endAttempt(attempt, true);
            }
            reportProgress(SLOW_ATTEMPT, progress);

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the mean of 4 s, 23 s and 3 s is 10 s, the remaining time at progress 0.75")
                    .hasSize(speculated ? 1 : 0);
        }

        @ParameterizedTest(name = "progress {0} against an attempt that has run for {1} s")
        @CsvSource({"0, 39", "0, 41", "0.00005, 39", "0.00005, 41"})
        void usesMinProgressForAnAttemptWithLessProgress(double progress, int otherElapsedSeconds) {
            startAttempts(OTHER_ATTEMPT, FAST_ATTEMPT);
            advanceSeconds(1);
            endAttempt(FAST_ATTEMPT, true);
            advanceSeconds(otherElapsedSeconds - 21);
            startAttempts(SLOW_ATTEMPT);
            advanceSeconds(20);
            reportProgress(SLOW_ATTEMPT, progress);
            reportProgress(OTHER_ATTEMPT, 0.0002);

            assertThat(scanForSpeculatedTasks())
                    .as("20 s at MIN_PROGRESS or less has the same estimated run time as 40 s at twice MIN_PROGRESS")
                    .containsExactly((otherElapsedSeconds > 40 ? OTHER_ATTEMPT : SLOW_ATTEMPT).task());
        }

        @ParameterizedTest(name = "progress {0} in the slower stage selects stage {1}")
        @CsvSource({"0.6, 0", "0.55, 1"})
        void subtractsTheMeanOfEachAttempt_sOwnStage(double reduceProgress, int expectedStage) {
            StageId reduces = MAPS.job().getStageId(1);
            AttemptId fastReduce = reduces.getTaskId(0).getAttemptId(0);
            AttemptId slowReduce = reduces.getTaskId(1).getAttemptId(0);
            startAttempts(FAST_ATTEMPT, SLOW_ATTEMPT, fastReduce, slowReduce);
            advanceSeconds(10);
            endAttempt(FAST_ATTEMPT, true);
            advanceSeconds(90);
            endAttempt(fastReduce, true);
            advanceSeconds(100);
            reportProgress(SLOW_ATTEMPT, 0.8);
            reportProgress(slowReduce, reduceProgress);

            assertThat(scanForSpeculatedTasks())
                    .as("the gain is 50 s - 10 s in stage 0, and %.0f s - 100 s in stage 1", 200 / reduceProgress - 200)
                    .containsExactly(MAPS.job().getStageId(expectedStage).getTaskId(1));
        }

        @Test
        void keepsTheOtherAttemptOfATaskWhenOneFails() {
            runWithSuccessfulAttempt(SLOW_ATTEMPT, SLOW_ATTEMPT.getNextAttemptId());
            endAttempt(SLOW_ATTEMPT.getNextAttemptId(), false);

            assertThat(scanForSpeculatedTasks())
                    .as("the first attempt is still running after the second has failed")
                    .containsExactly(SLOW_ATTEMPT.task());
        }

        @Test
        void measuresATaskAgainAfterItsOutputIsLost() {
            runWithSuccessfulAttempt(SLOW_ATTEMPT);
            endAttempt(FAST_ATTEMPT, false);
            startAttempts(FAST_ATTEMPT.getNextAttemptId());
            advanceSeconds(30);
            endAttempt(FAST_ATTEMPT.getNextAttemptId(), true);
            reportProgress(SLOW_ATTEMPT, 0.75);

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the mean of 10 s and 30 s is 20 s, and the slow attempt needs 16.7 s more")
                    .isEmpty();
        }

        @ParameterizedTest(name = "progress {0} after 2 ns: speculated = {1}")
        @CsvSource({"0.55, true", "0.6, false"})
        void roundsNeitherTheMeanNorTheGain(double progress, boolean speculated) {
            startAttempts(FAST_ATTEMPT, OTHER_ATTEMPT, SLOW_ATTEMPT);
            for (AttemptId attempt : List.of(FAST_ATTEMPT, OTHER_ATTEMPT)) {
                time.advanceBy(Duration.ofNanos(1));
                endAttempt(attempt, true);
            }
            reportProgress(SLOW_ATTEMPT, progress);

            assertThat(scanForSpeculatedTasks())
                    .as(
                            "Rule 10: the mean of 1 ns and 2 ns is 1.5 ns, and the attempt needs %.2f ns more",
                            2 / progress - 2)
                    .hasSize(speculated ? 1 : 0);
        }

        @Test
        void detectsAGainOfOneNanosecond() {
            SeededValues.checkDurations("the mean run time", Duration.ofNanos(2), Duration.ofDays(1), mean -> {
                speculator = new Speculator(time, sink);
                startAttempts(FAST_ATTEMPT, SLOW_ATTEMPT);
                time.advanceBy(mean);
                endAttempt(FAST_ATTEMPT, true);
                time.advanceBy(Duration.ofNanos(1));
                reportProgress(SLOW_ATTEMPT, 0.5);

                assertThat(scanForSpeculatedTasks())
                        .as("Rule 10: at progress 0.5, the attempt needs 1 ns more than the mean")
                        .containsExactly(SLOW_ATTEMPT.task());
            });
        }

        @Test
        void countsASuccessWithARunTimeOfZero() {
            startAttempts(FAST_ATTEMPT, SLOW_ATTEMPT);
            endAttempt(FAST_ATTEMPT, true);
            advanceSeconds(1);

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the stage has a successful attempt, and its mean run time is 0")
                    .containsExactly(SLOW_ATTEMPT.task());
        }
    }

    @Nested
    @Step(number = 2, title = "Request only one speculative attempt")
    class SpeculationLimit {
        @Test
        void doesNotSpeculateAgainWhileAContainerIsPending() {
            runWithSuccessfulAttempt(SLOW_ATTEMPT, OTHER_ATTEMPT);
            reportProgress(OTHER_ATTEMPT, 0.2);

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .containsExactly(SLOW_ATTEMPT.task());
            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: at most one speculative attempt is requested per attempt")
                    .containsExactly(OTHER_ATTEMPT.task());
            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .isEmpty();
        }

        @Test
        void skipsATaskWithTwoRunningAttempts() {
            runWithSuccessfulAttempt(SLOW_ATTEMPT, SLOW_ATTEMPT.getNextAttemptId());

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .isEmpty();
        }

        @Test
        void speculatesAgainAfterTheOriginalAttemptFails() {
            runWithSuccessfulAttempt(SLOW_ATTEMPT);
            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .containsExactly(SLOW_ATTEMPT.task());
            startAttempts(SLOW_ATTEMPT.getNextAttemptId());
            endAttempt(SLOW_ATTEMPT, false);
            advanceSeconds(20);

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .containsExactly(SLOW_ATTEMPT.task());
        }

        @Test
        void doesNotSpeculateAgainAfterTheSpeculativeAttemptFails() {
            runWithSuccessfulAttempt(SLOW_ATTEMPT);
            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .containsExactly(SLOW_ATTEMPT.task());
            startAttempts(SLOW_ATTEMPT.getNextAttemptId());
            advanceSeconds(20);
            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the task has two running attempts")
                    .isEmpty();

            endAttempt(SLOW_ATTEMPT.getNextAttemptId(), false);

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the first attempt has already had its speculative attempt")
                    .isEmpty();
        }

        @Test
        void skipsATaskWithThreeRunningAttempts() {
            runWithSuccessfulAttempt(
                    SLOW_ATTEMPT,
                    SLOW_ATTEMPT.getNextAttemptId(),
                    SLOW_ATTEMPT.task().getAttemptId(2));

            assertThat(scanForSpeculatedTasks())
                    .as("Rule 10: the tasks for which the scan requests a speculative attempt")
                    .isEmpty();
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(Speculator.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidSystemClock()
                    .forbidBlockingCalls()
                    .forbidThreadCreation();
        }
    }
}
