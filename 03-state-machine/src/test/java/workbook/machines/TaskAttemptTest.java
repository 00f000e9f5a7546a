package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.machines.api.event.AttemptEventType.*;
import static workbook.machines.api.event.AttemptState.*;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.AttemptState;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobCounter;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppMasterListener;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Step;

@Exercise
@Tag("03")
@Tag("3.4")
class TaskAttemptTest {
    private static final JobId JOB = new JobId(7);
    private static final AttemptId ATTEMPT_ID = JOB.getStageId(2).getTaskId(3).getAttemptId(1);
    private static final List<AttemptEventType> LATE_EVENT_TYPES =
            List.of(TA_CONTAINER_LAUNCHED, TA_UPDATE, TA_COMMIT_PENDING, TA_DONE, TA_FAILMSG, TA_KILL);

    private final RecordingEventSink sink = new RecordingEventSink();

    @BeforeEach
    void invalidateTables() {
        MachineComponentFactory.invalidateTables();
    }

    /** Returns a new attempt that has received {@code TA_SCHEDULE} and then events of {@code types}. */
    private StatefulEventHandler<AttemptState, AttemptEvent> createAttemptAfter(AttemptEventType... types) {
        var attempt = MachineComponentFactory.createEntityFactory(sink, AppMasterListener.NO_OP)
                .createAttempt(ATTEMPT_ID);
        sink.deliverEvent(attempt, createEvent(TA_SCHEDULE));
        for (AttemptEventType type : types) {
            sink.deliverEvent(attempt, createEvent(type));
        }
        return attempt;
    }

    private static AttemptEvent createEvent(AttemptEventType type) {
        return switch (type) {
            case TA_UPDATE -> new AttemptEvent.ProgressUpdate(ATTEMPT_ID, 0.5);
            case TA_FAILMSG, TA_TOO_MANY_FETCH_FAILURE -> new AttemptEvent.Failure(ATTEMPT_ID, type, "bad disk", false);
            default -> new AttemptEvent.SimpleEvent(ATTEMPT_ID, type);
        };
    }

    private static TaskEvent createTaskEvent(TaskEventType type) {
        return new TaskEvent.AttemptStateChanged(ATTEMPT_ID, type);
    }

    private void assertEnded(TaskEvent taskEvent, JobCounter counter) {
        assertThat(sink.getEvents())
                .as(sink.describeResult("the posted events"))
                .containsExactlyInAnyOrder(
                        taskEvent,
                        new SpeculatorEvent.AttemptEnded(ATTEMPT_ID, false),
                        new JobEvent.CounterUpdate(JOB, counter, 1));
    }

    @Nested
    @Step(number = 1, title = "Commit and succeed")
    class Finishing {
        @Test
        void requestsAContainerAndReportsLaunchAndProgress() {
            var attempt = createAttemptAfter();
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new ContainerEvent.RequestContainer(ATTEMPT_ID));

            sink.deliverEvent(attempt, createEvent(TA_CONTAINER_LAUNCHED));
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactlyInAnyOrder(
                            createTaskEvent(TaskEventType.T_ATTEMPT_LAUNCHED),
                            new SpeculatorEvent.AttemptStarted(ATTEMPT_ID),
                            new JobEvent.CounterUpdate(JOB, JobCounter.LAUNCHED_ATTEMPTS, 1));

            sink.deliverEvent(attempt, createEvent(TA_UPDATE));
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new SpeculatorEvent.AttemptProgressed(ATTEMPT_ID, 0.5));
        }

        @Test
        void forwardsEveryCommitRequestToItsTask() {
            var attempt = createAttemptAfter(TA_CONTAINER_LAUNCHED);
            for (int iteration = 0; iteration < 2; iteration++) {
                sink.deliverEvent(attempt, createEvent(TA_COMMIT_PENDING));

                assertThat(attempt.getState())
                        .as(sink.describeResult("the state"))
                        .isEqualTo(COMMIT_PENDING);
                assertThat(sink.getEvents())
                        .as(sink.describeResult("the posted events"))
                        .containsExactly(createTaskEvent(TaskEventType.T_ATTEMPT_COMMIT_PENDING));
            }
        }

        @Test
        void succeedsWithOrWithoutACommit() {
            for (AttemptEventType before : List.of(TA_UPDATE, TA_COMMIT_PENDING)) {
                assertThat(createAttemptAfter(TA_CONTAINER_LAUNCHED, before, TA_DONE)
                                .getState())
                        .as(sink.describeResult("the state"))
                        .isEqualTo(SUCCEEDED);
                assertThat(sink.getEvents())
                        .as(sink.describeResult("the posted events"))
                        .containsExactlyInAnyOrder(
                                createTaskEvent(TaskEventType.T_ATTEMPT_SUCCEEDED),
                                new SpeculatorEvent.AttemptEnded(ATTEMPT_ID, true));
            }
        }

        @Test
        void forwardsCommitRequestsBetweenProgressReports() {
            var attempt = createAttemptAfter(TA_CONTAINER_LAUNCHED);
            Cycles.checkCycles("commit request", 5, _ -> {
                sink.deliverEvent(attempt, createEvent(TA_COMMIT_PENDING));
                assertThat(sink.getEvents())
                        .as(sink.describeResult("the posted events"))
                        .containsExactly(createTaskEvent(TaskEventType.T_ATTEMPT_COMMIT_PENDING));

                sink.deliverEvent(attempt, createEvent(TA_UPDATE));
                assertThat(attempt.getState())
                        .as(sink.describeResult("the state"))
                        .isEqualTo(COMMIT_PENDING);
            });
        }
    }

    @Nested
    @Step(number = 2, title = "Handle a kill")
    class Killing {
        @Test
        void notifiesItsTaskOnlyAfterItsContainerStops() {
            for (var attempt : List.of(
                    createAttemptAfter(),
                    createAttemptAfter(TA_CONTAINER_LAUNCHED),
                    createAttemptAfter(TA_CONTAINER_LAUNCHED, TA_COMMIT_PENDING))) {
                sink.deliverEvent(attempt, createEvent(TA_KILL));
                assertThat(attempt.getState())
                        .as("Rule 7: a kill is a request, and the container may still be running")
                        .isEqualTo(KILL_CONTAINER_CLEANUP);
                assertThat(sink.getEvents())
                        .as(sink.describeResult("the posted events"))
                        .containsExactly(new ContainerEvent.CleanUpContainer(ATTEMPT_ID));

                sink.deliverEvent(attempt, createEvent(TA_CONTAINER_CLEANED));
                assertThat(attempt.getState())
                        .as(sink.describeResult("the state"))
                        .isEqualTo(KILLED);
                assertEnded(createTaskEvent(TaskEventType.T_ATTEMPT_KILLED), JobCounter.KILLED_ATTEMPTS);
            }
        }
    }

    @Nested
    @Step(number = 3, title = "Handle lost output")
    class OutputLoss {
        @Test
        void treatsOutputLostWithItsNodeAsAKill() {
            assertThat(createAttemptAfter(TA_CONTAINER_LAUNCHED, TA_DONE, TA_KILL)
                            .getState())
                    .as("Rule 8: SUCCEEDED is not final, and the container has already stopped")
                    .isEqualTo(KILLED);
            assertEnded(createTaskEvent(TaskEventType.T_ATTEMPT_KILLED), JobCounter.KILLED_ATTEMPTS);
        }

        @Test
        void treatsUnreadableOutputAsAFailure() {
            assertThat(createAttemptAfter(TA_CONTAINER_LAUNCHED, TA_DONE, TA_TOO_MANY_FETCH_FAILURE)
                            .getState())
                    .as(sink.describeResult("the state"))
                    .isEqualTo(FAILED);
            assertEnded(new TaskEvent.AttemptFailed(ATTEMPT_ID, "bad disk", false), JobCounter.FAILED_ATTEMPTS);
        }
    }

    @Nested
    @Step(number = 4, title = "Ignore late events")
    class LateEvents {
        private void assertIgnores(
                StatefulEventHandler<AttemptState, AttemptEvent> attempt, List<AttemptEventType> types) {
            AttemptState state = attempt.getState();
            for (AttemptEventType type : types) {
                sink.deliverEvent(attempt, createEvent(type));

                assertThat(attempt.getState())
                        .as("the state after a late %s at %s", type, state)
                        .isEqualTo(state);
                assertThat(sink.getEvents())
                        .as("the events posted after a late %s at %s", type, state)
                        .isEmpty();
            }
        }

        @Test
        void ignoresReportsConcurrentWithTheKill() {
            assertIgnores(createAttemptAfter(TA_KILL), LATE_EVENT_TYPES);
        }

        @Test
        void ignoresLateEventsWhenKilled() {
            var attempt = createAttemptAfter(TA_KILL, TA_CONTAINER_CLEANED);

            assertIgnores(attempt, LATE_EVENT_TYPES);
            assertIgnores(attempt, List.of(TA_CONTAINER_CLEANED));
        }

        @Test
        @DisplayName("MAPREDUCE-5409: a fetch failure arrives after the output was lost with its node")
        void ignoresAFetchFailureAfterAKill() {
            assertIgnores(
                    createAttemptAfter(TA_CONTAINER_LAUNCHED, TA_DONE, TA_KILL), List.of(TA_TOO_MANY_FETCH_FAILURE));
        }

        @Test
        void ignoresRepeatedReportsAfterSuccessOrFailure() {
            assertIgnores(createAttemptAfter(TA_FAILMSG), LATE_EVENT_TYPES);
            assertIgnores(
                    createAttemptAfter(TA_CONTAINER_LAUNCHED, TA_DONE),
                    List.of(TA_DONE, TA_FAILMSG, TA_CONTAINER_CLEANED));
        }

        @Test
        void treatsASecondScheduleAsInvalid() {
            for (var attempt :
                    List.of(createAttemptAfter(TA_KILL), createAttemptAfter(TA_KILL, TA_CONTAINER_CLEANED))) {
                sink.clear();
                attempt.handle(createEvent(TA_SCHEDULE));

                assertThat(sink.getEventTypes())
                        .as("Rule 2: ignore only possible events. A task schedules an attempt only once")
                        .containsExactly(JobEventType.JOB_DIAGNOSTIC_UPDATE, JobEventType.INTERNAL_ERROR);
            }
        }

        @Test
        void treatsEveryOtherImpossibleEventAsInvalid() {
            assertInvalid(createAttemptAfter(), TA_UPDATE, TA_COMMIT_PENDING, TA_DONE, TA_TOO_MANY_FETCH_FAILURE);
            assertInvalid(createAttemptAfter(TA_CONTAINER_LAUNCHED), TA_TOO_MANY_FETCH_FAILURE);
            assertInvalid(createAttemptAfter(TA_CONTAINER_LAUNCHED, TA_COMMIT_PENDING), TA_TOO_MANY_FETCH_FAILURE);
            assertInvalid(createAttemptAfter(TA_KILL), TA_TOO_MANY_FETCH_FAILURE);
            assertInvalid(createAttemptAfter(TA_CONTAINER_LAUNCHED, TA_DONE), TA_SCHEDULE);
            assertInvalid(createAttemptAfter(), TA_SCHEDULE);
            assertInvalid(createAttemptAfter(TA_CONTAINER_LAUNCHED), TA_SCHEDULE);
            assertInvalid(createAttemptAfter(TA_CONTAINER_LAUNCHED, TA_COMMIT_PENDING), TA_SCHEDULE);
            assertInvalid(
                    MachineComponentFactory.createEntityFactory(sink, AppMasterListener.NO_OP)
                            .createAttempt(ATTEMPT_ID),
                    TA_UPDATE,
                    TA_COMMIT_PENDING,
                    TA_DONE,
                    TA_TOO_MANY_FETCH_FAILURE);
        }

        private void assertInvalid(
                StatefulEventHandler<AttemptState, AttemptEvent> attempt, AttemptEventType... types) {
            for (AttemptEventType type : types) {
                sink.deliverAnyEvent(attempt, createEvent(type));

                assertThat(sink.getEventTypes())
                        .as("Rule 2: %s cannot occur at %s, so it must have no transition", type, attempt.getState())
                        .containsExactly(JobEventType.JOB_DIAGNOSTIC_UPDATE, JobEventType.INTERNAL_ERROR);
            }
        }

        @Test
        void endsOnceAfterLateReportsDuringTheCleanup() {
            for (var attempt : List.of(
                    createAttemptAfter(TA_KILL),
                    createAttemptAfter(TA_CONTAINER_LAUNCHED, TA_KILL),
                    createAttemptAfter(TA_CONTAINER_LAUNCHED, TA_COMMIT_PENDING, TA_KILL))) {
                assertIgnores(attempt, LATE_EVENT_TYPES);

                sink.deliverEvent(attempt, createEvent(TA_CONTAINER_CLEANED));

                assertEnded(createTaskEvent(TaskEventType.T_ATTEMPT_KILLED), JobCounter.KILLED_ATTEMPTS);
                assertIgnores(attempt, LATE_EVENT_TYPES);
            }
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(TaskAttempt.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidThreadCreation()
                    .forbidLocks();
        }
    }
}
