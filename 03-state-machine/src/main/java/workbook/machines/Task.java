package workbook.machines;

import static workbook.machines.api.event.TaskEventType.*;
import static workbook.machines.api.event.TaskState.*;

import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.api.TaskId;
import workbook.dispatch.EventSink;
import workbook.kit.Todo;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.api.event.TaskState;
import workbook.machines.spi.JobEventReporter;
import workbook.machines.table.InvalidStateTransitionException;
import workbook.machines.table.StateMachine;
import workbook.machines.table.StateMachineProvider;
import workbook.machines.table.TransitionTableBuilder;

/**
 * Exercise 3.5. One unit of work of a stage. It creates attempts until one succeeds, and reports its result to the job.
 * Most transitions are provided; you write the hooks. Confined to the dispatcher thread.
 */
public final class Task implements StatefulEventHandler<TaskState, TaskEvent> {
    /** A task fails when this many of its attempts have failed. Killed attempts do not count. */
    public static final int MAX_FAILURES = 4;

    private final TaskId id;
    private final EventSink sink;
    private final Consumer<AttemptId> attemptCreator;
    private final StateMachine<TaskState, TaskEventType, TaskEvent> machine;

    /** The attempts that have not yet succeeded, failed or been killed, in creation order. */
    private final Set<AttemptId> liveAttempts = new LinkedHashSet<>();

    private int attemptCount;
    private int failureCount;
    private @Nullable AttemptId commitAttempt;
    private @Nullable AttemptId successfulAttempt;

    public Task(
            TaskId id,
            EventSink sink,
            Consumer<AttemptId> attemptCreator,
            StateMachineProvider<Task, TaskState, TaskEventType, TaskEvent> machineProvider) {
        this.id = id;
        this.sink = sink;
        this.attemptCreator = attemptCreator;
        this.machine = machineProvider.createMachine(this);
    }

    public static void addTransitions(TransitionTableBuilder<Task, TaskState, TaskEventType, TaskEvent> table) {
        table.from(NEW)
                .on(T_SCHEDULE, SCHEDULED, (task, event) -> task.addAttempt())
                .on(T_KILL, KILLED, (task, event) -> task.reportKilled());
        // A task returns to SCHEDULED when its output is lost. A redundant attempt may still send events then.
        table.from(SCHEDULED)
                .on(T_ATTEMPT_LAUNCHED, RUNNING)
                .on(T_ATTEMPT_FAILED, EnumSet.of(SCHEDULED, FAILED), Task::retryOrFailTask)
                .on(T_ATTEMPT_KILLED, SCHEDULED, Task::replaceAttempt)
                .on(T_ATTEMPT_SUCCEEDED, SCHEDULED, Task::replaceAttempt)
                .on(T_KILL, KILL_WAIT, (task, event) -> task.killLiveAttempts())
                .ignore(T_ADD_SPEC_ATTEMPT, T_ATTEMPT_COMMIT_PENDING);
        table.from(RUNNING)
                .on(T_ADD_SPEC_ATTEMPT, RUNNING, (task, event) -> task.addAttempt())
                .on(T_ATTEMPT_COMMIT_PENDING, RUNNING, Task::grantPermitOrKill)
                .on(T_ATTEMPT_SUCCEEDED, SUCCEEDED, Task::onAttemptSucceeded)
                .on(T_ATTEMPT_FAILED, EnumSet.of(RUNNING, FAILED), Task::retryOrFailTask)
                .on(T_ATTEMPT_KILLED, RUNNING, Task::replaceAttempt)
                .on(T_KILL, KILL_WAIT, (task, event) -> task.killLiveAttempts())
                .ignore(T_ATTEMPT_LAUNCHED);
        table.from(KILL_WAIT).ignore(T_KILL, T_ADD_SPEC_ATTEMPT, T_ATTEMPT_LAUNCHED, T_ATTEMPT_COMMIT_PENDING);
        // TODO 3.5, step 4: Add the transitions by which a task leaves KILL_WAIT. About 3 lines.
        table.from(SUCCEEDED).ignore(T_KILL, T_ADD_SPEC_ATTEMPT, T_ATTEMPT_LAUNCHED, T_ATTEMPT_COMMIT_PENDING);
        // TODO 3.5, step 5: Add the transitions from SUCCEEDED for the three ways an attempt can end.
        // About 4 lines.
        table.ignore(FAILED, EnumSet.complementOf(EnumSet.of(T_SCHEDULE)));
        table.from(KILLED).ignore(T_SCHEDULE, T_KILL, T_ADD_SPEC_ATTEMPT, T_ATTEMPT_KILLED, T_ATTEMPT_FAILED);
    }

    @Override
    public TaskState getState() {
        return machine.getCurrentState();
    }

    @Override
    public void handle(TaskEvent event) {
        try {
            machine.doTransition(event.type(), event);
        } catch (InvalidStateTransitionException invalid) {
            new JobEventReporter(id.getJobId(), sink).reportInvalidEvent(id, invalid);
        }
    }

    /** Records the successful attempt, reports it to the job, and kills every other live attempt. */
    private void onAttemptSucceeded(TaskEvent event) {
        // TODO 3.5, step 1: Call recordAttemptEnd first, as in every hook for the end of an attempt. About 4 lines.
        throw new Todo("3.5", "record the first successful attempt");
    }

    /** Records the end of an attempt with no usable output, and creates a new attempt unless another is live. */
    private void replaceAttempt(TaskEvent event) {
        // TODO 3.5, step 2: Replace an attempt that has ended. About 4 lines.
        throw new Todo("3.5", "replace an attempt that has ended");
    }

    /**
     * Handles a failed attempt. If the failure is fatal or is number {@link #MAX_FAILURES}, kills the live attempts,
     * reports its reason to the job and returns {@code FAILED}. Otherwise replaces the attempt and returns the current
     * state.
     */
    private TaskState retryOrFailTask(TaskEvent event) {
        // TODO 3.5, step 2: The event is a TaskEvent.AttemptFailed. About 11 lines.
        throw new Todo("3.5", "retry a failed attempt, or fail the task");
    }

    /**
     * Handles a commit request. Posts a {@link ContainerEvent.PermitCommit} if no other attempt holds the commit
     * permit, and otherwise kills the requesting attempt. The permit is released when {@code commitAttempt} ends.
     */
    private void grantPermitOrKill(TaskEvent event) {
        // TODO 3.5, step 3: Grant the commit permit to one attempt at a time. About 7 lines.
        throw new Todo("3.5", "grant the commit permit to one attempt at a time");
    }

    /** Records the end of an attempt at KILL_WAIT. If no attempt is live, notifies the job and returns KILLED. */
    private TaskState awaitLastAttempt(TaskEvent event) {
        // TODO 3.5, step 4: Wait for the last attempt to end. About 6 lines.
        throw new Todo("3.5", "wait for the last attempt to end");
    }

    /**
     * Handles an attempt that was killed or failed while the task is SUCCEEDED. A redundant attempt causes no state
     * change and does not count as a failure. For {@code successfulAttempt} the output is lost: first posts
     * {@link JobEvent.TaskRescheduled}, then handles the event as at RUNNING, and returns SCHEDULED, or FAILED if no
     * retry is allowed.
     */
    private TaskState rescheduleIfOutputLost(TaskEvent event) {
        // TODO 3.5, step 5: Reschedule the task when its output is lost. About 10 lines.
        throw new Todo("3.5", "reschedule the task when its output is lost");
    }

    /** Records that the attempt of {@code event} has ended. Idempotent. */
    private void recordAttemptEnd(TaskEvent event) {
        liveAttempts.remove(getAttemptId(event));
        // TODO 3.5, step 3: Release the commit permit if this attempt holds it. About 3 lines.
    }

    private void addAttempt() {
        AttemptId attempt = id.getAttemptId(attemptCount++);
        attemptCreator.accept(attempt);
        liveAttempts.add(attempt);
        sink.post(new AttemptEvent.SimpleEvent(attempt, AttemptEventType.TA_SCHEDULE));
    }

    private void killLiveAttempts() {
        liveAttempts.forEach(this::killAttempt);
    }

    private void killAttempt(AttemptId attempt) {
        sink.post(new AttemptEvent.SimpleEvent(attempt, AttemptEventType.TA_KILL));
    }

    private void reportKilled() {
        sink.post(new JobEvent.TaskKilled(id));
    }

    private static AttemptId getAttemptId(TaskEvent event) {
        return ((TaskEvent.TaskAttemptEvent) event).attempt();
    }
}
