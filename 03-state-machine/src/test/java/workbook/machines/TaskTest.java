package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.machines.api.event.TaskEventType.*;
import static workbook.machines.api.event.TaskState.*;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.TaskId;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.api.event.TaskState;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppMasterListener;
import workbook.testkit.CallSequence;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Step;

@Exercise
@Tag("03")
@Tag("3.5")
class TaskTest {
    private static final TaskId TASK_ID = new JobId(7).getStageId(2).getTaskId(3);

    private final RecordingEventSink sink = new RecordingEventSink();
    private final List<AttemptId> createdAttempts = new ArrayList<>();
    private StatefulEventHandler<TaskState, TaskEvent> task;

    @BeforeEach
    void launchTheFirstAttempt() {
        MachineComponentFactory.invalidateTables();
        task = MachineComponentFactory.createEntityFactory(sink, AppMasterListener.NO_OP)
                .createTask(TASK_ID, createdAttempts::add);
        deliverTaskEvent(T_SCHEDULE);
        deliverAttemptEvent(0, T_ATTEMPT_LAUNCHED);
    }

    private void deliverTaskEvent(TaskEventType type) {
        sink.deliverEvent(task, new TaskEvent.SimpleEvent(TASK_ID, type));
    }

    private void deliverAttemptEvent(int attempt, TaskEventType type) {
        AttemptId id = TASK_ID.getAttemptId(attempt);
        sink.deliverEvent(
                task,
                type == T_ATTEMPT_FAILED
                        ? new TaskEvent.AttemptFailed(id, "reason " + attempt, false)
                        : new TaskEvent.AttemptStateChanged(id, type));
    }

    private void failFirstAttempts(int attempts) {
        for (int attempt = 0; attempt < attempts; attempt++) {
            deliverAttemptEvent(attempt, T_ATTEMPT_FAILED);
        }
    }

    private static AttemptEvent createScheduleEvent(int attempt) {
        return new AttemptEvent.SimpleEvent(TASK_ID.getAttemptId(attempt), AttemptEventType.TA_SCHEDULE);
    }

    private static AttemptEvent createKillEvent(int attempt) {
        return new AttemptEvent.SimpleEvent(TASK_ID.getAttemptId(attempt), AttemptEventType.TA_KILL);
    }

    private static ContainerEvent createPermitEvent(int attempt) {
        return new ContainerEvent.PermitCommit(TASK_ID.getAttemptId(attempt));
    }

    @Nested
    @Step(number = 1, title = "Record the successful attempt")
    class AttemptSuccess {
        @Test
        void reportsTheSuccessfulAttemptWithoutKillingIt() {
            deliverAttemptEvent(0, T_ATTEMPT_SUCCEEDED);

            assertThat(task.getState()).as(sink.describeResult("the state")).isEqualTo(SUCCEEDED);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new JobEvent.TaskSucceeded(TASK_ID.getAttemptId(0)));
        }

        @Test
        void killsTheRedundantAttempt() {
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverAttemptEvent(1, T_ATTEMPT_SUCCEEDED);

            assertThat(createdAttempts)
                    .as("the ids passed to attemptCreator")
                    .containsExactly(TASK_ID.getAttemptId(0), TASK_ID.getAttemptId(1));
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactlyInAnyOrder(new JobEvent.TaskSucceeded(TASK_ID.getAttemptId(1)), createKillEvent(0));
        }

        @Test
        void killsEveryRedundantAttempt() {
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverAttemptEvent(1, T_ATTEMPT_SUCCEEDED);

            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactlyInAnyOrder(
                            new JobEvent.TaskSucceeded(TASK_ID.getAttemptId(1)),
                            createKillEvent(0),
                            createKillEvent(2));
        }
    }

    @Nested
    @Step(number = 2, title = "Retry or fail")
    class Retrying {
        @Test
        void retriesAfterThreeFailures() {
            failFirstAttempts(3);

            assertThat(task.getState())
                    .as("Rule 5: a task allows four attempts")
                    .isEqualTo(RUNNING);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createScheduleEvent(3));
        }

        @Test
        void failsAtTheFourthFailure() {
            failFirstAttempts(4);

            assertThat(task.getState())
                    .as("Rule 5: the fourth failure ends a task")
                    .isEqualTo(FAILED);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new JobEvent.TaskFailed(TASK_ID, "reason 3"));
        }

        @Test
        void doesNotCountKillsAsFailures() {
            for (int attempt = 0; attempt < 5; attempt++) {
                deliverAttemptEvent(attempt, T_ATTEMPT_KILLED);
                assertThat(sink.getEvents())
                        .as("Rule 5: a killed attempt is replaced")
                        .containsExactly(createScheduleEvent(attempt + 1));
            }
            deliverAttemptEvent(5, T_ATTEMPT_FAILED);

            assertThat(task.getState())
                    .as("Rule 5: killed attempts do not count toward MAX_FAILURES")
                    .isEqualTo(RUNNING);
        }

        @Test
        void failsAndKillsOtherAttemptsOnAFatalFailure() {
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            sink.deliverEvent(task, new TaskEvent.AttemptFailed(TASK_ID.getAttemptId(0), "not text", true));

            assertThat(task.getState()).as(sink.describeResult("the state")).isEqualTo(FAILED);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactlyInAnyOrder(new JobEvent.TaskFailed(TASK_ID, "not text"), createKillEvent(1));
        }

        @Test
        void ignoresLateAttemptEventsWhenFailed() {
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            sink.deliverEvent(task, new TaskEvent.AttemptFailed(TASK_ID.getAttemptId(0), "not text", true));
            for (TaskEventType late : List.of(T_ATTEMPT_LAUNCHED, T_ATTEMPT_SUCCEEDED, T_ATTEMPT_KILLED)) {
                deliverAttemptEvent(1, late);

                assertThat(task.getState()).as(sink.describeResult("the state")).isEqualTo(FAILED);
                assertThat(sink.getEvents())
                        .as("The task has already reported its result, so a late %s must post no event", late)
                        .isEmpty();
            }
        }

        @Test
        void createsNoAttemptWhileAnotherIsLive() {
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverAttemptEvent(0, T_ATTEMPT_FAILED);

            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .isEmpty();
        }

        @Test
        void staysScheduledWhenAnAttemptFailsBeforeItsLaunch() {
            task = MachineComponentFactory.createEntityFactory(sink, AppMasterListener.NO_OP)
                    .createTask(TASK_ID, createdAttempts::add);
            deliverTaskEvent(T_SCHEDULE);
            deliverAttemptEvent(0, T_ATTEMPT_FAILED);

            assertThat(task.getState()).as(sink.describeResult("the state")).isEqualTo(SCHEDULED);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createScheduleEvent(1));
        }

        @Test
        void countsFailuresWhileAnotherAttemptIsLive() {
            for (int attempt = 1; attempt <= Task.MAX_FAILURES; attempt++) {
                deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
                deliverAttemptEvent(attempt, T_ATTEMPT_FAILED);
            }

            assertThat(sink.getEvents())
                    .as("Rule 5: four speculative attempts have failed while the first attempt is still live")
                    .containsExactlyInAnyOrder(new JobEvent.TaskFailed(TASK_ID, "reason 4"), createKillEvent(0));
        }

        @Test
        void keepsTheFailureCountAcrossManyKills() {
            failFirstAttempts(3);
            for (int attempt = 3; attempt < 300; attempt++) {
                deliverAttemptEvent(attempt, T_ATTEMPT_KILLED);
                assertThat(sink.getEvents())
                        .as("Rule 5: every killed attempt is replaced")
                        .containsExactly(createScheduleEvent(attempt + 1));
            }

            deliverAttemptEvent(300, T_ATTEMPT_FAILED);

            assertThat(sink.getEvents())
                    .as("Rule 5: the fourth failure ends a task, whatever happened since the third")
                    .containsExactly(new JobEvent.TaskFailed(TASK_ID, "reason 300"));
        }
    }

    @Nested
    @Step(number = 3, title = "Grant one commit permit")
    class CommitPermits {
        @BeforeEach
        void requestPermitForFirstOfTwoAttempts() {
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverAttemptEvent(0, T_ATTEMPT_COMMIT_PENDING);
        }

        @Test
        void permitsTheFirstRequesterAndKillsTheSecond() {
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createPermitEvent(0));

            deliverAttemptEvent(1, T_ATTEMPT_COMMIT_PENDING);

            assertThat(sink.getEvents())
                    .as("Rule 6: one attempt at a time holds the permit")
                    .containsExactly(createKillEvent(1));
        }

        @Test
        void permitsTheSameAttemptAgain() {
            deliverAttemptEvent(0, T_ATTEMPT_COMMIT_PENDING);

            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createPermitEvent(0));
        }

        @Test
        @DisplayName("MAPREDUCE-5009: the commit permit is released when its attempt is killed")
        void releasesThePermitWhenItsAttemptIsKilled() {
            deliverAttemptEvent(0, T_ATTEMPT_KILLED);
            deliverAttemptEvent(1, T_ATTEMPT_COMMIT_PENDING);

            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createPermitEvent(1));
        }

        @Test
        void releasesThePermitWhenItsAttemptFails() {
            deliverAttemptEvent(0, T_ATTEMPT_FAILED);
            deliverAttemptEvent(1, T_ATTEMPT_COMMIT_PENDING);

            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createPermitEvent(1));
        }

        @Test
        void keepsThePermitWhenAnotherAttemptEnds() {
            deliverAttemptEvent(1, T_ATTEMPT_KILLED);
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverAttemptEvent(2, T_ATTEMPT_COMMIT_PENDING);

            assertThat(sink.getEvents())
                    .as("Rule 6: the first attempt still holds the permit")
                    .containsExactly(createKillEvent(2));
        }

        @Test
        void keepsThePermitAfterDenyingIt() {
            deliverAttemptEvent(1, T_ATTEMPT_COMMIT_PENDING);
            deliverAttemptEvent(1, T_ATTEMPT_COMMIT_PENDING);
            assertThat(sink.getEventsOfType(ContainerEvent.class))
                    .as("Rule 6: a repeated request from the second attempt is denied too")
                    .isEmpty();

            deliverAttemptEvent(0, T_ATTEMPT_COMMIT_PENDING);

            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createPermitEvent(0));
        }
    }

    @Nested
    @Step(number = 4, title = "Wait for killed attempts to end")
    class Killing {
        @Test
        void isKilledOnlyWhenEveryAttemptHasEnded() {
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverTaskEvent(T_KILL);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createKillEvent(0), createKillEvent(1));

            // An attempt that succeeds just before its kill arrives reports both.
            for (TaskEventType endEventType : List.of(T_ATTEMPT_SUCCEEDED, T_ATTEMPT_KILLED)) {
                deliverAttemptEvent(0, endEventType);
                assertThat(task.getState())
                        .as("Rule 7: the speculative attempt may still be running")
                        .isEqualTo(KILL_WAIT);
                assertThat(sink.getEvents())
                        .as(sink.describeResult("the posted events"))
                        .isEmpty();
            }
            deliverAttemptEvent(1, T_ATTEMPT_KILLED);

            assertThat(task.getState()).as(sink.describeResult("the state")).isEqualTo(KILLED);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new JobEvent.TaskKilled(TASK_ID));
        }

        @Test
        void killsAnUnscheduledTaskImmediately() {
            task = MachineComponentFactory.createEntityFactory(sink, AppMasterListener.NO_OP)
                    .createTask(TASK_ID, createdAttempts::add);
            deliverTaskEvent(T_KILL);

            assertThat(task.getState()).as(sink.describeResult("the state")).isEqualTo(KILLED);
            assertThat(sink.getEvents())
                    .as("Rule 7: the job waits for an event from every task that it kills")
                    .containsExactly(new JobEvent.TaskKilled(TASK_ID));
        }

        @ParameterizedTest(name = "MAPREDUCE-4751: {0} races with the kill")
        @EnumSource(names = {"T_ATTEMPT_SUCCEEDED", "T_ATTEMPT_FAILED"})
        void leavesKillWaitOnAnyAttemptEnd(TaskEventType endEventType) {
            deliverTaskEvent(T_KILL);
            deliverAttemptEvent(0, endEventType);

            assertThat(task.getState())
                    .as("Rule 7: any end of an attempt counts, or the task stays in KILL_WAIT (MAPREDUCE-4751)")
                    .isEqualTo(KILLED);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new JobEvent.TaskKilled(TASK_ID));
        }

        @Test
        void waitsForAnAttemptThatWasDeniedThePermit() {
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverAttemptEvent(0, T_ATTEMPT_COMMIT_PENDING);
            deliverAttemptEvent(1, T_ATTEMPT_COMMIT_PENDING);
            deliverTaskEvent(T_KILL);

            deliverAttemptEvent(0, T_ATTEMPT_KILLED);

            assertThat(task.getState())
                    .as("Rule 7: attempt 1 was sent TA_KILL for its commit request, but has not ended")
                    .isEqualTo(KILL_WAIT);
        }
    }

    @Nested
    @Step(number = 5, title = "Reschedule when the output is lost")
    class AfterSuccess {
        private void succeedWithSpeculativeAttemptRunning() {
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverAttemptEvent(0, T_ATTEMPT_COMMIT_PENDING);
            deliverAttemptEvent(0, T_ATTEMPT_SUCCEEDED);
        }

        @Test
        @DisplayName("MAPREDUCE-4748: two attempts succeed, and the task keeps the first")
        void keepsTheFirstOfTwoSuccessfulAttempts() {
            succeedWithSpeculativeAttemptRunning();
            deliverAttemptEvent(1, T_ATTEMPT_SUCCEEDED);
            assertThat(sink.getEvents())
                    .as("Rule 6: a task reports only one successful attempt to the job")
                    .isEmpty();

            deliverAttemptEvent(0, T_ATTEMPT_KILLED);

            assertThat(sink.getEvents())
                    .as("the second attempt has also ended, so lost output needs a new attempt")
                    .containsExactlyInAnyOrder(new JobEvent.TaskRescheduled(TASK_ID), createScheduleEvent(2));
        }

        @ParameterizedTest
        @EnumSource(names = {"T_ATTEMPT_KILLED", "T_ATTEMPT_FAILED"})
        void reschedulesOnlyWhenTheSuccessfulAttemptIsLost(TaskEventType endEventType) {
            succeedWithSpeculativeAttemptRunning();
            deliverAttemptEvent(1, endEventType);
            assertThat(task.getState())
                    .as("Rule 8: the end of a redundant attempt loses no output")
                    .isEqualTo(SUCCEEDED);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .isEmpty();

            deliverAttemptEvent(0, endEventType);

            assertThat(task.getState())
                    .as("Rule 8: the successful attempt's output is lost")
                    .isEqualTo(SCHEDULED);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new JobEvent.TaskRescheduled(TASK_ID), createScheduleEvent(2));
        }

        @Test
        void allowsTheNewAttemptToCommitAndSucceed() {
            succeedWithSpeculativeAttemptRunning();
            deliverAttemptEvent(0, T_ATTEMPT_KILLED);
            deliverAttemptEvent(1, T_ATTEMPT_KILLED);
            deliverAttemptEvent(2, T_ATTEMPT_LAUNCHED);
            deliverAttemptEvent(2, T_ATTEMPT_COMMIT_PENDING);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createPermitEvent(2));

            deliverAttemptEvent(2, T_ATTEMPT_SUCCEEDED);

            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new JobEvent.TaskSucceeded(TASK_ID.getAttemptId(2)));
        }

        @Test
        void countsUnreadableOutputAsAFailure() {
            failFirstAttempts(3);
            deliverAttemptEvent(3, T_ATTEMPT_SUCCEEDED);
            deliverAttemptEvent(3, T_ATTEMPT_FAILED);

            assertThat(task.getState())
                    .as("Rule 5: the fourth failure ends a task")
                    .isEqualTo(FAILED);
            assertThat(sink.getEventsOfType(JobEvent.class))
                    .as(sink.describeResult("the posted events"))
                    .endsWith(new JobEvent.TaskFailed(TASK_ID, "reason 3"));
        }

        @Test
        void doesNotCountOutputLostWithItsNodeAsAFailure() {
            failFirstAttempts(3);
            deliverAttemptEvent(3, T_ATTEMPT_SUCCEEDED);
            deliverAttemptEvent(3, T_ATTEMPT_KILLED);

            assertThat(task.getState()).as(sink.describeResult("the state")).isEqualTo(SCHEDULED);
        }

        @Test
        void postsInternalErrorForAnInvalidEvent() {
            sink.clear();
            task.handle(new TaskEvent.SimpleEvent(TASK_ID, T_SCHEDULE));

            assertThat(sink.getEventTypes())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(JobEventType.JOB_DIAGNOSTIC_UPDATE, JobEventType.INTERNAL_ERROR);
        }

        @Test
        void failsWhenOutputIsLostFatally() {
            succeedWithSpeculativeAttemptRunning();
            sink.deliverEvent(task, new TaskEvent.AttemptFailed(TASK_ID.getAttemptId(0), "not text", true));

            assertThat(sink.getEventsOfType(JobEvent.class))
                    .as("Rule 5: a fatal failure of the successful attempt is handled as at RUNNING")
                    .containsExactly(
                            new JobEvent.TaskRescheduled(TASK_ID), new JobEvent.TaskFailed(TASK_ID, "not text"));
        }

        @Test
        void treatsASecondScheduleAsInvalidAtKillWaitAndSucceeded() {
            for (Runnable leaveRunning :
                    List.<Runnable>of(() -> deliverTaskEvent(T_KILL), this::succeedWithSpeculativeAttemptRunning)) {
                launchTheFirstAttempt();
                leaveRunning.run();
                sink.deliverAnyEvent(task, new TaskEvent.SimpleEvent(TASK_ID, T_SCHEDULE));

                assertThat(sink.getEventTypes())
                        .as("Rule 2: T_SCHEDULE cannot occur at %s, so it must have no transition", task.getState())
                        .contains(JobEventType.INTERNAL_ERROR);
            }
        }

        @Test
        void satisfiesTheRulesInRandomEventSequences() {
            CallSequence.checkRandomSequences(300, 120, calls -> new TaskScenario().addOperations(calls));
        }

        @ParameterizedTest
        @EnumSource(names = {"T_ATTEMPT_KILLED", "T_ATTEMPT_FAILED"})
        void keepsThePermitOfALiveAttemptWhenAnotherLosesItsOutput(TaskEventType endEventType) {
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverTaskEvent(T_ADD_SPEC_ATTEMPT);
            deliverAttemptEvent(1, T_ATTEMPT_COMMIT_PENDING);
            deliverAttemptEvent(0, T_ATTEMPT_SUCCEEDED);
            deliverAttemptEvent(0, endEventType);
            deliverAttemptEvent(2, T_ATTEMPT_LAUNCHED);

            deliverAttemptEvent(2, T_ATTEMPT_COMMIT_PENDING);

            assertThat(sink.getEventsOfType(ContainerEvent.class))
                    .as("Rule 6: attempt 1 has not ended, so it still holds the permit that attempt 2 requests")
                    .isEmpty();
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(Task.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidThreadCreation()
                    .forbidLocks();
        }
    }
}
