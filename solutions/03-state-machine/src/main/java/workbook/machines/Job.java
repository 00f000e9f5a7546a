package workbook.machines;

import static workbook.machines.api.event.JobEventType.*;
import static workbook.machines.api.event.JobState.*;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.dispatch.EventSink;
import workbook.machines.api.event.CommitterEvent;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobCounter;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.JobReport;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.table.InvalidStateTransitionException;
import workbook.machines.table.StateMachine;
import workbook.machines.table.StateMachineProvider;
import workbook.machines.table.TransitionTableBuilder;

/**
 * Exercise 3.6. A job is a list of stages, each of which reads the output of the previous one. It schedules all its
 * tasks at the start, opens a stage when its input is complete, and holds it when input is lost. Confined to the
 * dispatcher thread.
 */
public final class Job implements StatefulEventHandler<JobState, JobEvent> {
    private final JobId id;
    private final List<Stage> stages;
    private final EventSink sink;
    private final Consumer<TaskId> taskCreator;
    private final StateMachine<JobState, JobEventType, JobEvent> machine;
    private final TaskOutputTracker outputTracker;

    /** The tasks from which this job still expects a {@code JOB_TASK_COMPLETED}. */
    private final Set<TaskId> unfinishedTasks = new LinkedHashSet<>();

    private final List<String> diagnostics = new ArrayList<>();
    private final Map<JobCounter, Long> counters = new EnumMap<>(JobCounter.class);

    public Job(
            JobId id,
            List<Stage> stages,
            EventSink sink,
            Consumer<TaskId> taskCreator,
            StateMachineProvider<Job, JobState, JobEventType, JobEvent> machineProvider) {
        this.id = id;
        this.stages = List.copyOf(stages);
        this.sink = sink;
        this.taskCreator = taskCreator;
        this.outputTracker = new TaskOutputTracker(stages);
        this.machine = machineProvider.createMachine(this);
    }

    public static void addTransitions(TransitionTableBuilder<Job, JobState, JobEventType, JobEvent> table) {
        // @swap new-transitions 1
        // @with // TODO 3.6, step 1: Add the six transitions from NEW that the lesson lists. About 7 lines.
        table.from(NEW)
                .on(JOB_DIAGNOSTIC_UPDATE, NEW, Job::addDiagnostic)
                .on(JOB_COUNTER_UPDATE, NEW, Job::addToCounter)
                .on(JOB_INIT, EnumSet.of(INITED, FAILED), Job::createTasks)
                .on(JOB_KILL, KILLED)
                .on(INTERNAL_ERROR, ERROR)
                .on(JOB_AM_REBOOT, REBOOT);
        // @end
        table.from(INITED)
                .on(JOB_START, RUNNING, Job::startJob)
                .on(JOB_KILL, KILLED)
                .on(JOB_AM_REBOOT, REBOOT);
        table.from(RUNNING)
                .on(JOB_TASK_COMPLETED, EnumSet.of(RUNNING, COMMITTING, FAIL_WAIT, FAIL_ABORT), Job::onTaskCompleted)
                .on(JOB_MAP_TASK_RESCHEDULED, RUNNING, Job::onTaskRescheduled)
                .on(JOB_KILL, KILL_WAIT, Job::stopTasks)
                .on(JOB_AM_REBOOT, REBOOT, Job::stopTasks);
        table.from(COMMITTING)
                .on(JOB_COMMIT_COMPLETED, SUCCEEDED)
                .on(JOB_COMMIT_FAILED, FAIL_ABORT, Job::abortFailedCommit)
                .on(JOB_KILL, KILL_ABORT, Job::abortJob)
                .on(JOB_AM_REBOOT, REBOOT);
        table.from(FAIL_WAIT)
                .on(JOB_TASK_COMPLETED, EnumSet.of(FAIL_WAIT, FAIL_ABORT), Job::awaitTasksThenFail)
                .ignore(JOB_KILL, JOB_MAP_TASK_RESCHEDULED, JOB_AM_REBOOT);
        table.from(KILL_WAIT)
                .on(JOB_TASK_COMPLETED, EnumSet.of(KILL_WAIT, KILL_ABORT), Job::awaitTasksThenKill)
                .ignore(JOB_KILL, JOB_MAP_TASK_RESCHEDULED, JOB_AM_REBOOT);
        table.from(FAIL_ABORT)
                .on(JOB_ABORT_COMPLETED, FAILED)
                .ignore(JOB_KILL, JOB_TASK_COMPLETED, JOB_MAP_TASK_RESCHEDULED, JOB_AM_REBOOT);
        table.from(KILL_ABORT)
                .on(JOB_ABORT_COMPLETED, KILLED)
                .ignore(JOB_KILL, JOB_TASK_COMPLETED, JOB_MAP_TASK_RESCHEDULED, JOB_AM_REBOOT)
                .ignore(JOB_COMMIT_COMPLETED, JOB_COMMIT_FAILED);
        // @swap late-events 4
        // @with // TODO 3.6, step 4: Ignore the two late task event types at COMMITTING and at SUCCEEDED.
        // @with // About 2 lines.
        table.from(COMMITTING).ignore(JOB_TASK_COMPLETED, JOB_MAP_TASK_RESCHEDULED);
        table.from(SUCCEEDED).ignore(JOB_TASK_COMPLETED, JOB_MAP_TASK_RESCHEDULED);
        // @end
        table.from(SUCCEEDED)
                .ignore(JOB_KILL, JOB_DIAGNOSTIC_UPDATE, JOB_COUNTER_UPDATE, INTERNAL_ERROR, JOB_AM_REBOOT);
        for (JobState finalState : List.of(FAILED, KILLED, ERROR, REBOOT)) {
            table.ignore(finalState, EnumSet.allOf(JobEventType.class));
        }
        for (JobState activeState :
                List.of(INITED, RUNNING, COMMITTING, FAIL_WAIT, FAIL_ABORT, KILL_WAIT, KILL_ABORT)) {
            table.from(activeState)
                    .on(JOB_DIAGNOSTIC_UPDATE, activeState, Job::addDiagnostic)
                    .on(JOB_COUNTER_UPDATE, activeState, Job::addToCounter)
                    .on(INTERNAL_ERROR, ERROR, Job::stopTasks);
        }
    }

    @Override
    public JobState getState() {
        return machine.getCurrentState();
    }

    @Override
    public void handle(JobEvent event) {
        JobState before = getState();
        applyEvent(event);
        if (getState().isFinal() && !before.isFinal()) {
            sink.post(new JobReport(id, getState(), diagnostics, counters));
        }
    }

    /**
     * Performs the transition for {@code event}. On an {@link InvalidStateTransitionException}, adds its message to the
     * diagnostics, directly or by posting a {@link JobEvent.DiagnosticUpdate}, and then posts an
     * {@code INTERNAL_ERROR}. Any other exception propagates to the caller.
     */
    private void applyEvent(JobEvent event) {
        // @swap invalid-event 5
        // @with // TODO 3.6, step 5: Report an invalid event with a diagnostic and an INTERNAL_ERROR. About 6 lines.
        // @with machine.doTransition(event.type(), event);
        try {
            machine.doTransition(event.type(), event);
        } catch (InvalidStateTransitionException invalid) {
            diagnostics.add(id + ": " + invalid.getMessage());
            sink.post(new JobEvent.SimpleEvent(id, INTERNAL_ERROR));
        }
        // @end
    }

    /**
     * Creates every task of every stage, in order, and adds it to {@code unfinishedTasks}. If {@code stages} is empty
     * or a stage has no tasks, creates no task, adds a diagnostic and returns {@code FAILED}.
     */
    private JobState createTasks(JobEvent event) {
        // @todo create-tasks 1 create the job's tasks
        // @say Pass each id from a stage's getTaskIds() to taskCreator.
        // @part reject-empty
        if (stages.isEmpty() || stages.stream().anyMatch(stage -> stage.taskCount() == 0)) {
            diagnostics.add("A job needs at least one stage, and each stage at least one task");
            return FAILED;
        }
        // @end
        stages.forEach(stage -> unfinishedTasks.addAll(stage.getTaskIds()));
        unfinishedTasks.forEach(taskCreator);
        return INITED;
        // @end
    }

    private void startJob(JobEvent event) {
        postToUnfinishedTasks(TaskEventType.T_SCHEDULE);
        sink.post(new ContainerEvent.OpenStage(0, List.of()));
    }

    private JobState onTaskCompleted(JobEvent event) {
        unfinishedTasks.remove(getTaskId(event));
        return event instanceof JobEvent.TaskSucceeded success ? onTaskSucceeded(success) : failJob(event);
    }

    /**
     * Registers the successful attempt with {@code outputTracker}. If its stage is now complete, opens the next stage.
     * If the last stage is complete, calls {@link #stopTasks}, because no task needs to run again, and then requests
     * the commit.
     */
    private JobState onTaskSucceeded(JobEvent.TaskSucceeded success) {
        // @todo advance 2 open the next stage, or commit
        // @say Post a ContainerEvent.OpenStage or a CommitterEvent.CommitJob.
        int stage = success.task().stage().index();
        outputTracker.registerOutput(success.successfulAttempt());
        // @part await-stage
        if (!outputTracker.isStageComplete(stage)) {
            return RUNNING;
        }
        // @end
        if (stage < getLastStageIndex()) {
            sink.post(new ContainerEvent.OpenStage(stage + 1, outputTracker.getSuccessfulAttempts(stage)));
            return RUNNING;
        }
        // @part stop-reruns
        stopTasks(success);
        // @end
        sink.post(new CommitterEvent.CommitJob(outputTracker.getSuccessfulAttempts(stage)));
        return COMMITTING;
        // @end
    }

    /** Marks a task that lost its output as unfinished again, and holds the next stage if there is one. */
    private void onTaskRescheduled(JobEvent event) {
        // @todo await-rerun 2 wait for a rescheduled task
        TaskId task = getTaskId(event);
        unfinishedTasks.add(task);
        outputTracker.unregisterOutput(task);
        if (task.stage().index() < getLastStageIndex()) {
            sink.post(new ContainerEvent.HoldStage(task.stage().index() + 1));
        }
        // @end
    }

    private JobState failJob(JobEvent event) {
        String description =
                event instanceof JobEvent.TaskFailed failure ? " failed: " + failure.reason() : " was killed";
        diagnostics.add(getTaskId(event) + description);
        stopTasks(event);
        return awaitTasksThenFail(event);
    }

    private JobState awaitTasksThenFail(JobEvent event) {
        return abortIfLastTask(event) ? FAIL_ABORT : FAIL_WAIT;
    }

    private JobState awaitTasksThenKill(JobEvent event) {
        return abortIfLastTask(event) ? KILL_ABORT : KILL_WAIT;
    }

    /**
     * Marks the task of {@code event} as finished, whatever its result. If no unfinished task remains, aborts the job
     * and returns true. An earlier abort could delete files that a task is still writing.
     */
    private boolean abortIfLastTask(JobEvent event) {
        // @todo abort-if-last 3 abort once the last task has ended
        unfinishedTasks.remove(getTaskId(event));
        if (!unfinishedTasks.isEmpty()) {
            return false;
        }
        abortJob(event);
        return true;
        // @end
    }

    /** Adds the reason of a {@link JobEvent.CommitFailed} to the diagnostics, and aborts. */
    private void abortFailedCommit(JobEvent event) {
        // @todo commit-failed 3 abort after a failed commit
        diagnostics.add("The commit failed: " + ((JobEvent.CommitFailed) event).reason());
        abortJob(event);
        // @end
    }

    private void abortJob(JobEvent event) {
        sink.post(new CommitterEvent.AbortJob());
    }

    /**
     * Kills the unfinished tasks. Also holds every stage, because a task that later loses its output requests a
     * container.
     */
    private void stopTasks(JobEvent event) {
        for (int stage = 0; stage < stages.size(); stage++) {
            sink.post(new ContainerEvent.HoldStage(stage));
        }
        postToUnfinishedTasks(TaskEventType.T_KILL);
    }

    private void addDiagnostic(JobEvent event) {
        diagnostics.add(((JobEvent.DiagnosticUpdate) event).message());
    }

    private void addToCounter(JobEvent event) {
        JobEvent.CounterUpdate update = (JobEvent.CounterUpdate) event;
        counters.merge(update.counter(), update.amount(), Long::sum);
    }

    private void postToUnfinishedTasks(TaskEventType type) {
        unfinishedTasks.forEach(task -> sink.post(new TaskEvent.SimpleEvent(task, type)));
    }

    private int getLastStageIndex() {
        return stages.size() - 1;
    }

    private static TaskId getTaskId(JobEvent event) {
        return ((JobEvent.JobTaskEvent) event).task();
    }
}
