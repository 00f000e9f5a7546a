package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static workbook.machines.api.event.JobEventType.*;
import static workbook.machines.api.event.JobState.*;
import static workbook.testkit.ExceptionAssertions.assertRethrows;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.StageOperation;
import workbook.calls.api.TaskId;
import workbook.machines.api.event.CommitterEvent;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobCounter;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.JobReport;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppMasterListener;
import workbook.machines.table.InvalidStateTransitionException;
import workbook.testkit.CallSequence;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Step;

@Exercise
@Tag("03")
@Tag("3.6")
class JobTest {
    private static final JobId JOB_ID = new JobId(1);
    private static final TaskId MAP_0 = JOB_ID.getStageId(0).getTaskId(0);
    private static final TaskId MAP_1 = JOB_ID.getStageId(0).getTaskId(1);
    private static final TaskId MIDDLE_TASK = JOB_ID.getStageId(1).getTaskId(0);
    private static final TaskId LAST_0 = JOB_ID.getStageId(2).getTaskId(0);
    private static final TaskId LAST_1 = JOB_ID.getStageId(2).getTaskId(1);

    private final RecordingEventSink sink = new RecordingEventSink();
    private final List<TaskId> createdTasks = new ArrayList<>();
    private StatefulEventHandler<JobState, JobEvent> job;

    @BeforeEach
    void createThreeStageJob() {
        MachineComponentFactory.invalidateTables();
        job = createJob(2, 1, 2);
    }

    private StatefulEventHandler<JobState, JobEvent> createJob(int... tasks) {
        List<Stage> stages = IntStream.range(0, tasks.length)
                .mapToObj(index -> new Stage(JOB_ID.getStageId(index), StageOperation.MAP, tasks[index]))
                .toList();
        return MachineComponentFactory.createEntityFactory(sink, AppMasterListener.NO_OP)
                .createJob(JOB_ID, stages, createdTasks::add);
    }

    private void deliverEventTypes(JobEventType... types) {
        for (JobEventType type : types) {
            deliverEvent(new JobEvent.SimpleEvent(JOB_ID, type));
        }
    }

    private void deliverEvent(JobEvent event) {
        sink.deliverEvent(job, event);
    }

    private void completeTasks(TaskId... tasks) {
        for (TaskId task : tasks) {
            deliverEvent(new JobEvent.TaskSucceeded(task.getAttemptId(0)));
        }
    }

    private void runUntilCommitting() {
        deliverEventTypes(JOB_INIT, JOB_START);
        completeTasks(MAP_0, MAP_1, MIDDLE_TASK, LAST_1, LAST_0);
    }

    private JobReport assertFinalReport(JobState state) {
        assertThat(job.getState()).as(sink.describeResult("the state")).isEqualTo(state);
        assertThat(sink.getEventsOfType(JobReport.class))
                .as(sink.describeResult("the posted events"))
                .extracting(JobReport::state)
                .containsExactly(state);
        return sink.getEventsOfType(JobReport.class).get(0);
    }

    private static TaskEvent createKillEvent(TaskId task) {
        return new TaskEvent.SimpleEvent(task, TaskEventType.T_KILL);
    }

    @Nested
    @Step(number = 1, title = "Add the transitions from NEW")
    class TransitionsFromNew {
        @Test
        void initCreatesEveryTaskAndStartsNone() {
            deliverEventTypes(JOB_INIT);

            assertThat(job.getState()).as(sink.describeResult("the state")).isEqualTo(INITED);
            assertThat(createdTasks)
                    .as("the ids passed to taskCreator")
                    .containsExactly(MAP_0, MAP_1, MIDDLE_TASK, LAST_0, LAST_1);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .isEmpty();
        }

        @Test
        void startSchedulesEveryTaskAndOpensOnlyTheFirstStage() {
            deliverEventTypes(JOB_INIT, JOB_START);

            assertThat(sink.getEventsOfType(TaskEvent.class))
                    .as(sink.describeResult("the posted events"))
                    .extracting(TaskEvent::task)
                    .containsExactly(MAP_0, MAP_1, MIDDLE_TASK, LAST_0, LAST_1);
            assertThat(sink.getEventsOfType(ContainerEvent.class))
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new ContainerEvent.OpenStage(0, List.of()));
        }

        @Test
        void initFailsAJobWithNoTasks() {
            for (var empty : List.of(createJob(), createJob(0), createJob(2, 0), createJob(0, 1), createJob(1, 0, 1))) {
                job = empty;
                deliverEventTypes(JOB_INIT);

                assertThat(assertFinalReport(FAILED).diagnostics())
                        .as("the report has one diagnostic, which gives the cause")
                        .hasSize(1);
                assertThat(createdTasks).as("the ids passed to taskCreator").isEmpty();
            }
        }

        @ParameterizedTest
        @CsvSource({"JOB_KILL, KILLED", "INTERNAL_ERROR, ERROR", "JOB_AM_REBOOT, REBOOT"})
        void endsWithItsDiagnosticsAndCounters(JobEventType terminalEventType, JobState finalState) {
            deliverEvent(new JobEvent.DiagnosticUpdate(JOB_ID, "queue is busy"));
            deliverEvent(new JobEvent.CounterUpdate(JOB_ID, JobCounter.FAILED_ATTEMPTS, 2));
            deliverEvent(new JobEvent.CounterUpdate(JOB_ID, JobCounter.FAILED_ATTEMPTS, 3));
            assertThat(job.getState()).as(sink.describeResult("the state")).isEqualTo(NEW);

            deliverEventTypes(terminalEventType);

            assertThat(sink.getEventsOfType(CommitterEvent.class))
                    .as("a job that never started has no output to abort")
                    .isEmpty();
            assertThat(assertFinalReport(finalState))
                    .as("the report has the diagnostics and the counters that the job received at NEW")
                    .isEqualTo(new JobReport(
                            JOB_ID, finalState, List.of("queue is busy"), Map.of(JobCounter.FAILED_ATTEMPTS, 5L)));
        }

        @Test
        void createsAndSchedulesTheTasksOfALargeJobInOrder() {
            job = createJob(131, 1, 17);
            deliverEventTypes(JOB_INIT, JOB_START);

            assertThat(createdTasks)
                    .as("the created tasks of stages with 131, 1 and 17 tasks")
                    .hasSize(149)
                    .doesNotHaveDuplicates()
                    .isSorted();
            assertThat(sink.getEventsOfType(TaskEvent.class).stream().map(TaskEvent::task))
                    .as("the tasks that receive T_SCHEDULE")
                    .containsExactlyElementsOf(createdTasks);
        }
    }

    @Nested
    @Step(number = 2, title = "Run the stages in sequence")
    class StageSequencing {
        @Test
        void opensAStageWhenAllOfItsInputExists() {
            deliverEventTypes(JOB_INIT, JOB_START);
            completeTasks(MAP_1);
            assertThat(sink.getEvents())
                    .as("Rule 8: a stage waits for every task of the previous stage")
                    .isEmpty();

            completeTasks(MAP_0);

            assertThat(job.getState()).as(sink.describeResult("the state")).isEqualTo(RUNNING);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(
                            new ContainerEvent.OpenStage(1, List.of(MAP_0.getAttemptId(0), MAP_1.getAttemptId(0))));
        }

        @Test
        void commitsTheLastStageOutputBeforeSucceeding() {
            runUntilCommitting();
            assertThat(job.getState()).as(sink.describeResult("the state")).isEqualTo(COMMITTING);
            assertThat(sink.getEventsOfType(CommitterEvent.class))
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(
                            new CommitterEvent.CommitJob(List.of(LAST_0.getAttemptId(0), LAST_1.getAttemptId(0))));
            assertThat(sink.getEventsOfType(JobReport.class))
                    .as(sink.describeResult("the posted events"))
                    .isEmpty();

            deliverEventTypes(JOB_COMMIT_COMPLETED);

            assertThat(assertFinalReport(SUCCEEDED).diagnostics())
                    .as("the diagnostics of a successful job")
                    .isEmpty();
        }

        @Test
        void holdsTheNextStageUntilLostOutputIsRecomputed() {
            deliverEventTypes(JOB_INIT, JOB_START);
            completeTasks(MAP_0, MAP_1);
            deliverEvent(new JobEvent.TaskRescheduled(MAP_0));
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new ContainerEvent.HoldStage(1));
            deliverEvent(new JobEvent.TaskRescheduled(MAP_1));
            deliverEvent(new JobEvent.TaskSucceeded(MAP_0.getAttemptId(1)));
            assertThat(sink.getEvents())
                    .as("Rule 8: the other map's output is still lost")
                    .isEmpty();

            deliverEvent(new JobEvent.TaskSucceeded(MAP_1.getAttemptId(1)));

            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(
                            new ContainerEvent.OpenStage(1, List.of(MAP_0.getAttemptId(1), MAP_1.getAttemptId(1))));
        }

        @Test
        void doesNotCommitLostOutputOfTheLastStage() {
            deliverEventTypes(JOB_INIT, JOB_START);
            completeTasks(MAP_0, MAP_1, MIDDLE_TASK, LAST_0);
            deliverEvent(new JobEvent.TaskRescheduled(LAST_0));
            assertThat(sink.getEvents()).as("no stage comes after the last").isEmpty();

            completeTasks(LAST_1);

            assertThat(job.getState())
                    .as("Rule 9: partial output is never committed")
                    .isEqualTo(RUNNING);
        }

        @Test
        void holdsEveryStageOnceItCommits() {
            runUntilCommitting();

            assertThat(sink.getEventsOfType(ContainerEvent.class))
                    .as("Rule 8: output can be lost during the commit, and its task must not launch again")
                    .containsExactlyInAnyOrder(
                            new ContainerEvent.HoldStage(0),
                            new ContainerEvent.HoldStage(1),
                            new ContainerEvent.HoldStage(2));
        }

        @Test
        void killsAnUnneededRerunBeforeTheCommit() {
            deliverEventTypes(JOB_INIT, JOB_START);
            completeTasks(MAP_0, MAP_1, MIDDLE_TASK);
            deliverEvent(new JobEvent.TaskRescheduled(MAP_1));
            completeTasks(LAST_0, LAST_1);

            assertThat(job.getState()).as(sink.describeResult("the state")).isEqualTo(COMMITTING);
            assertThat(sink.getEventsOfType(TaskEvent.class))
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createKillEvent(MAP_1));
            assertThat(sink.getEventTypes())
                    .as(sink.describeResult("the posted events"))
                    .endsWith(CommitterEvent.Type.JOB_COMMIT);
        }
    }

    @Nested
    @Step(number = 3, title = "Abort after a failure or a kill")
    class Stopping {
        @BeforeEach
        void runUntilTwoTasksRemain() {
            deliverEventTypes(JOB_INIT, JOB_START);
            completeTasks(MAP_0, MAP_1, MIDDLE_TASK);
        }

        private void assertAborts(JobState state) {
            assertThat(job.getState()).as(sink.describeResult("the state")).isEqualTo(state);
            assertThat(sink.getEventsOfType(CommitterEvent.class))
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(new CommitterEvent.AbortJob());
            deliverEventTypes(JOB_ABORT_COMPLETED);
        }

        @Test
        void killsOtherTasksAndAbortsAfterATaskFails() {
            deliverEvent(new JobEvent.TaskFailed(LAST_0, "bad disk"));
            assertThat(job.getState())
                    .as("Rule 7: abort only when no task can still write")
                    .isEqualTo(FAIL_WAIT);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(
                            new ContainerEvent.HoldStage(0),
                            new ContainerEvent.HoldStage(1),
                            new ContainerEvent.HoldStage(2),
                            createKillEvent(LAST_1));

            deliverEvent(new JobEvent.TaskKilled(LAST_1));

            assertAborts(FAIL_ABORT);
            assertThat(assertFinalReport(FAILED).diagnostics())
                    .as("the report has one diagnostic, which gives the cause")
                    .singleElement()
                    .asString()
                    .contains("bad disk");
        }

        @Test
        void killWaitsForEveryTaskToEnd() {
            deliverEventTypes(JOB_KILL);
            assertThat(sink.getEventsOfType(TaskEvent.class))
                    .as(sink.describeResult("the posted events"))
                    .containsExactly(createKillEvent(LAST_0), createKillEvent(LAST_1));
            completeTasks(LAST_0);
            assertThat(job.getState())
                    .as("Rule 7: abort only when no task can still write")
                    .isEqualTo(KILL_WAIT);
            assertThat(sink.getEvents())
                    .as(sink.describeResult("the posted events"))
                    .isEmpty();

            deliverEvent(new JobEvent.TaskFailed(LAST_1, "bad disk"));

            assertAborts(KILL_ABORT);
            assertThat(assertFinalReport(KILLED).job())
                    .as("the job of the report")
                    .isEqualTo(JOB_ID);
        }

        @Test
        void abortsAfterAFailedCommit() {
            completeTasks(LAST_0, LAST_1);
            deliverEvent(new JobEvent.CommitFailed(JOB_ID, "disk full"));

            assertAborts(FAIL_ABORT);
            assertThat(assertFinalReport(FAILED).diagnostics())
                    .as("the report has one diagnostic, which gives the cause")
                    .singleElement()
                    .asString()
                    .contains("disk full");
        }

        @Test
        void keepsEarlierDiagnosticsAfterAFailedCommit() {
            deliverEvent(new JobEvent.DiagnosticUpdate(JOB_ID, "queue is busy"));
            completeTasks(LAST_0, LAST_1);
            deliverEvent(new JobEvent.CommitFailed(JOB_ID, "disk 100% full"));
            assertAborts(FAIL_ABORT);

            assertThat(String.join("\n", assertFinalReport(FAILED).diagnostics()))
                    .as("the report's diagnostics, in chronological order")
                    .containsSubsequence("queue is busy", "disk 100% full");
        }
    }

    @Nested
    @Step(number = 4, title = "Ignore late events")
    class LateEvents {
        private void assertLateEventsIgnoredAt(JobState state) {
            for (JobEvent late : List.of(
                    new JobEvent.TaskRescheduled(MAP_0),
                    new JobEvent.TaskKilled(MAP_0),
                    new JobEvent.TaskRescheduled(LAST_0),
                    new JobEvent.TaskSucceeded(LAST_0.getAttemptId(1)),
                    new JobEvent.TaskFailed(MAP_1, "bad disk"))) {
                deliverEvent(late);

                assertThat(job.getState()).as(sink.describeResult("the state")).isEqualTo(state);
                assertThat(sink.getEvents())
                        .as("Rule 9: a job commits once and reports once")
                        .isEmpty();
            }
        }

        @Test
        @DisplayName("MAPREDUCE-6826: a task completes while the job commits")
        void ignoresLateEventsDuringTheCommit() {
            runUntilCommitting();

            assertLateEventsIgnoredAt(COMMITTING);
        }

        @ParameterizedTest
        @CsvSource({"JOB_KILL, KILLED", "INTERNAL_ERROR, ERROR", "JOB_AM_REBOOT, REBOOT"})
        void ignoresLateEventsAfterEndingWithoutACommit(JobEventType terminalEventType, JobState finalState) {
            deliverEventTypes(JOB_INIT, terminalEventType);

            assertLateEventsIgnoredAt(finalState);
        }

        @Test
        @DisplayName("MAPREDUCE-6826: a task completes after the job has succeeded")
        void ignoresLateEventsAfterTheCommit() {
            runUntilCommitting();
            deliverEventTypes(JOB_COMMIT_COMPLETED);

            assertLateEventsIgnoredAt(SUCCEEDED);
        }

        @Test
        void satisfiesTheRulesInRandomEventSequences() {
            for (List<Integer> tasksPerStage : List.of(List.of(2), List.of(2, 1), List.of(2, 2, 2))) {
                CallSequence.checkRandomSequences(
                        60, 100, calls -> new JobScenario(tasksPerStage).addOperations(calls));
            }
        }

        @Test
        void omitsLateEventsFromTheReport() {
            runUntilCommitting();
            assertLateEventsIgnoredAt(COMMITTING);

            deliverEventTypes(JOB_COMMIT_COMPLETED);

            assertThat(assertFinalReport(SUCCEEDED).diagnostics())
                    .as("Rule 2: an ignored event has no effect, so it adds no diagnostic")
                    .isEmpty();
        }
    }

    @Nested
    @Step(number = 5, title = "Report an invalid event as an error")
    class InvalidEvents {
        @Test
        void postsInternalErrorForAnInvalidEvent() {
            deliverEventTypes(JOB_INIT, JOB_START);
            sink.clear();

            try {
                job.handle(new JobEvent.SimpleEvent(JOB_ID, JOB_COMMIT_COMPLETED));
            } catch (InvalidStateTransitionException escaped) {
                fail(
                        "Rule 2: an invalid event must end the job and not the dispatcher, but handle threw %s",
                        escaped.toString());
            }
            assertThat(sink.getEventTypes())
                    .as("Rule 2: an invalid event is never silently dropped")
                    .containsOnlyOnce(INTERNAL_ERROR)
                    .as("Rule 4: the transition for INTERNAL_ERROR does the remaining work")
                    .isSubsetOf(JOB_DIAGNOSTIC_UPDATE, INTERNAL_ERROR);
            assertThat(job.getState()).as(sink.describeResult("the state")).isEqualTo(RUNNING);

            List<JobEvent> posted = sink.getEventsOfType(JobEvent.class);
            sink.clear();
            posted.forEach(job::handle);

            assertThat(sink.getEventsOfType(TaskEvent.class))
                    .as(sink.describeResult("the posted events"))
                    .contains(createKillEvent(MAP_0));
            assertThat(assertFinalReport(ERROR).diagnostics())
                    .as("the report names the invalid event, so the diagnostic must come before the error")
                    .singleElement()
                    .asString()
                    .contains("JOB_COMMIT_COMPLETED", "RUNNING");
        }

        @Test
        void propagatesAnExceptionFromAHook() {
            String rule = "An exception from a hook must propagate to the dispatcher's error policy";
            FailureInjector.checkEachCall(injector ->
                    injector.assertPropagates(rule, () -> initJobWith(_ -> injector.onCall("taskCreator"))));
            for (RuntimeException failure : List.of(new IllegalStateException(), new IllegalArgumentException())) {
                assertRethrows(
                        rule,
                        failure,
                        () -> initJobWith(_ -> {
                            throw failure;
                        }));
                assertThat(sink.getEvents())
                        .as("only an invalid event causes an INTERNAL_ERROR")
                        .isEmpty();
            }
        }

        private void initJobWith(Consumer<TaskId> taskCreator) {
            job = MachineComponentFactory.createEntityFactory(sink, AppMasterListener.NO_OP)
                    .createJob(JOB_ID, List.of(new Stage(JOB_ID.getStageId(0), StageOperation.MAP, 1)), taskCreator);
            sink.deliverAnyEvent(job, new JobEvent.SimpleEvent(JOB_ID, JOB_INIT));
        }

        @Test
        void reportsEveryImpossibleEventAtEachState() {
            assertInvalid(
                    JOB_START,
                    JOB_TASK_COMPLETED,
                    JOB_MAP_TASK_RESCHEDULED,
                    JOB_COMMIT_COMPLETED,
                    JOB_COMMIT_FAILED,
                    JOB_ABORT_COMPLETED);
            runUntilCommitting();
            assertInvalid(JOB_INIT, JOB_START, JOB_ABORT_COMPLETED);
            deliverEventTypes(JOB_COMMIT_COMPLETED);
            assertInvalid(JOB_INIT, JOB_START, JOB_COMMIT_COMPLETED, JOB_COMMIT_FAILED, JOB_ABORT_COMPLETED);
        }

        private void assertInvalid(JobEventType... types) {
            JobState state = job.getState();
            for (JobEventType type : types) {
                sink.deliverAnyEvent(job, new JobEvent.SimpleEvent(JOB_ID, type));

                assertThat(sink.getEventTypes())
                        .as("Rule 2: %s cannot occur at %s, so it is reported as an invalid event", type, state)
                        .containsOnlyOnce(INTERNAL_ERROR)
                        .isSubsetOf(JOB_DIAGNOSTIC_UPDATE, INTERNAL_ERROR);
                assertThat(job.getState())
                        .as("Rule 2: an invalid event leaves the state unchanged")
                        .isEqualTo(state);
            }
        }

        @Test
        void keepsEarlierDiagnosticsAndReportsOnceAfterTwoInvalidEvents() {
            deliverEvent(new JobEvent.DiagnosticUpdate(JOB_ID, "queue is busy"));
            List<JobEvent> posted = new ArrayList<>();
            for (JobEventType type : List.of(JOB_START, JOB_ABORT_COMPLETED)) {
                sink.deliverAnyEvent(job, new JobEvent.SimpleEvent(JOB_ID, type));
                posted.addAll(sink.getEventsOfType(JobEvent.class));
            }
            sink.clear();
            posted.forEach(job::handle);

            assertThat(posted)
                    .extracting(JobEvent::job)
                    .as("the job of each posted event")
                    .containsOnly(JOB_ID);
            assertThat(String.join("\n", assertFinalReport(ERROR).diagnostics()))
                    .as("the report keeps earlier diagnostics, in chronological order")
                    .containsSubsequence("queue is busy", "JOB_START");
        }

        @Test
        void reportsTheMessageOfEveryInvalidEvent() {
            List<JobEvent> posted = new ArrayList<>();
            for (JobEventType type : List.of(JOB_START, JOB_START, JOB_ABORT_COMPLETED)) {
                sink.deliverAnyEvent(job, new JobEvent.SimpleEvent(JOB_ID, type));
                posted.addAll(sink.getEventsOfType(JobEvent.DiagnosticUpdate.class));
            }
            posted.forEach(job::handle);

            deliverEventTypes(INTERNAL_ERROR);

            assertThat(String.join("\n", assertFinalReport(ERROR).diagnostics()))
                    .as("each invalid event adds its message, even a repeated one")
                    .containsSubsequence("JOB_START", "JOB_START", "JOB_ABORT_COMPLETED");
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(Job.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidThreadCreation()
                    .forbidLocks();
        }
    }
}
