package workbook.machines;

import static workbook.machines.api.event.TaskEventType.*;
import static workbook.machines.api.event.TaskState.*;

import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.api.TaskId;
import workbook.dispatch.EventSink;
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
        // @swap kill-wait-transitions 4
        // @with // TODO 3.5, step 4: Add the transitions by which a task leaves KILL_WAIT. About 3 lines.
        for (TaskEventType endEventType : List.of(T_ATTEMPT_KILLED, T_ATTEMPT_FAILED, T_ATTEMPT_SUCCEEDED)) {
            table.from(KILL_WAIT).on(endEventType, EnumSet.of(KILL_WAIT, KILLED), Task::awaitLastAttempt);
        }
        // @end
        table.from(SUCCEEDED).ignore(T_KILL, T_ADD_SPEC_ATTEMPT, T_ATTEMPT_LAUNCHED, T_ATTEMPT_COMMIT_PENDING);
        // @swap succeeded-transitions 5
        // @with // TODO 3.5, step 5: Add the transitions from SUCCEEDED for the three ways an attempt can end.
        // @with // About 4 lines.
        table.from(SUCCEEDED)
                .on(T_ATTEMPT_SUCCEEDED, SUCCEEDED, Task::recordAttemptEnd)
                .on(T_ATTEMPT_KILLED, EnumSet.of(SUCCEEDED, SCHEDULED), Task::rescheduleIfOutputLost)
                .on(T_ATTEMPT_FAILED, EnumSet.of(SUCCEEDED, SCHEDULED, FAILED), Task::rescheduleIfOutputLost);
        // @end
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
        // @todo keep-successful 1 record the first successful attempt
        // @say Call recordAttemptEnd first, as in every hook for the end of an attempt.
        recordAttemptEnd(event);
        successfulAttempt = getAttemptId(event);
        sink.post(new JobEvent.TaskSucceeded(successfulAttempt));
        killLiveAttempts();
        // @end
    }

    /** Records the end of an attempt with no usable output, and creates a new attempt unless another is live. */
    private void replaceAttempt(TaskEvent event) {
        // @todo replace 2 replace an attempt that has ended
        recordAttemptEnd(event);
        if (liveAttempts.isEmpty()) {
            addAttempt();
        }
        // @end
    }

    /**
     * Handles a failed attempt. If the failure is fatal or is number {@link #MAX_FAILURES}, kills the live attempts,
     * reports its reason to the job and returns {@code FAILED}. Otherwise replaces the attempt and returns the current
     * state.
     */
    private TaskState retryOrFailTask(TaskEvent event) {
        // @todo retry 2 retry a failed attempt, or fail the task
        // @say The event is a TaskEvent.AttemptFailed.
        TaskEvent.AttemptFailed failure = (TaskEvent.AttemptFailed) event;
        failureCount++;
        // @part may-retry
        boolean mayRetry = failureCount < MAX_FAILURES && !failure.fatal();
        // @end
        if (mayRetry) {
            replaceAttempt(event);
            return getState();
        }
        recordAttemptEnd(event);
        killLiveAttempts();
        sink.post(new JobEvent.TaskFailed(id, failure.reason()));
        return FAILED;
        // @end
    }

    /**
     * Handles a commit request. Posts a {@link ContainerEvent.PermitCommit} if no other attempt holds the commit
     * permit, and otherwise kills the requesting attempt. The permit is released when {@code commitAttempt} ends.
     */
    private void grantPermitOrKill(TaskEvent event) {
        // @todo permit 3 grant the commit permit to one attempt at a time
        AttemptId requester = getAttemptId(event);
        if (commitAttempt == null || commitAttempt.equals(requester)) {
            commitAttempt = requester;
            sink.post(new ContainerEvent.PermitCommit(requester));
        } else {
            killAttempt(requester);
        }
        // @end
    }

    /** Records the end of an attempt at KILL_WAIT. If no attempt is live, notifies the job and returns KILLED. */
    private TaskState awaitLastAttempt(TaskEvent event) {
        // @todo await-last 4 wait for the last attempt to end
        recordAttemptEnd(event);
        if (!liveAttempts.isEmpty()) {
            return KILL_WAIT;
        }
        reportKilled();
        return KILLED;
        // @end
    }

    /**
     * Handles an attempt that was killed or failed while the task is SUCCEEDED. A redundant attempt causes no state
     * change and does not count as a failure. For {@code successfulAttempt} the output is lost: first posts
     * {@link JobEvent.TaskRescheduled}, then handles the event as at RUNNING, and returns SCHEDULED, or FAILED if no
     * retry is allowed.
     */
    private TaskState rescheduleIfOutputLost(TaskEvent event) {
        // @todo rerun 5 reschedule the task when its output is lost
        // @part kill-redundant
        if (!getAttemptId(event).equals(successfulAttempt)) {
            recordAttemptEnd(event);
            return SUCCEEDED;
        }
        // @end
        sink.post(new JobEvent.TaskRescheduled(id));
        if (event instanceof TaskEvent.AttemptFailed) {
            return retryOrFailTask(event) == FAILED ? FAILED : SCHEDULED;
        }
        replaceAttempt(event);
        return SCHEDULED;
        // @end
    }

    /** Records that the attempt of {@code event} has ended. Idempotent. */
    private void recordAttemptEnd(TaskEvent event) {
        liveAttempts.remove(getAttemptId(event));
        // @swap release-permit 3
        // @with // TODO 3.5, step 3: Release the commit permit if this attempt holds it. About 3 lines.
        if (getAttemptId(event).equals(commitAttempt)) {
            commitAttempt = null;
        }
        // @end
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
