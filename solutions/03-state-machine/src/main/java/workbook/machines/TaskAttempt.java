package workbook.machines;

import static workbook.machines.api.event.AttemptEventType.*;
import static workbook.machines.api.event.AttemptState.*;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import workbook.calls.api.AttemptId;
import workbook.dispatch.EventSink;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.AttemptState;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobCounter;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.spi.JobEventReporter;
import workbook.machines.table.InvalidStateTransitionException;
import workbook.machines.table.StateMachine;
import workbook.machines.table.StateMachineProvider;
import workbook.machines.table.TransitionTableBuilder;

/**
 * Exercise 3.4. One execution of a task. It translates its container's reports into events for its task. Reports can be
 * delayed or duplicated, so most of its transitions ignore an event. An impossible event has no transition: a
 * second {@code TA_SCHEDULE}, or a fetch failure at a state that cannot follow SUCCEEDED, such as
 * KILL_CONTAINER_CLEANUP. Confined to the dispatcher thread.
 */
public final class TaskAttempt implements StatefulEventHandler<AttemptState, AttemptEvent> {
    private final AttemptId id;
    private final EventSink sink;
    private final StateMachine<AttemptState, AttemptEventType, AttemptEvent> machine;

    public TaskAttempt(
            AttemptId id,
            EventSink sink,
            StateMachineProvider<TaskAttempt, AttemptState, AttemptEventType, AttemptEvent> machineProvider) {
        this.id = id;
        this.sink = sink;
        this.machine = machineProvider.createMachine(this);
    }

    public static void addTransitions(
            TransitionTableBuilder<TaskAttempt, AttemptState, AttemptEventType, AttemptEvent> table) {
        table.from(NEW)
                .on(TA_SCHEDULE, UNASSIGNED, TaskAttempt::requestContainer)
                .on(TA_KILL, KILLED, TaskAttempt::reportKilled);
        table.from(UNASSIGNED)
                .on(TA_CONTAINER_LAUNCHED, RUNNING, TaskAttempt::reportLaunched)
                .on(TA_FAILMSG, FAILED, TaskAttempt::reportFailed)
                .on(TA_CONTAINER_CLEANED, KILLED, TaskAttempt::reportKilled);
        for (AttemptState activeState : List.of(RUNNING, COMMIT_PENDING)) {
            table.from(activeState)
                    .on(TA_UPDATE, activeState, TaskAttempt::reportProgress)
                    .on(TA_FAILMSG, FAILED, TaskAttempt::reportFailed)
                    .on(TA_CONTAINER_CLEANED, KILLED, TaskAttempt::reportKilled)
                    .ignore(TA_CONTAINER_LAUNCHED);
            // @swap finish-transitions 1
            // @with // TODO 3.4, step 1: Add the transitions for TA_COMMIT_PENDING and TA_DONE. About 3 lines.
            table.from(activeState)
                    .on(TA_COMMIT_PENDING, COMMIT_PENDING, TaskAttempt::requestCommitPermit)
                    .on(TA_DONE, SUCCEEDED, TaskAttempt::reportSucceeded);
            // @end
        }
        // @swap kill-transitions 2
        // @with // TODO 3.4, step 2: Add TA_KILL at the three states that have requested a container, and the
        // @with // transition that leaves KILL_CONTAINER_CLEANUP. About 4 lines.
        for (AttemptState liveState : List.of(UNASSIGNED, RUNNING, COMMIT_PENDING)) {
            table.from(liveState).on(TA_KILL, KILL_CONTAINER_CLEANUP, TaskAttempt::stopContainer);
        }
        table.from(KILL_CONTAINER_CLEANUP).on(TA_CONTAINER_CLEANED, KILLED, TaskAttempt::reportKilled);
        // @end
        // @swap lost-output-transitions 3
        // @with // TODO 3.4, step 3: Add the two transitions for the lost output of a SUCCEEDED attempt. About 3 lines.
        table.from(SUCCEEDED)
                .on(TA_KILL, KILLED, TaskAttempt::reportKilled)
                .on(TA_TOO_MANY_FETCH_FAILURE, FAILED, TaskAttempt::reportFailed);
        // @end

        Set<AttemptEventType> lateReports =
                EnumSet.of(TA_CONTAINER_LAUNCHED, TA_UPDATE, TA_COMMIT_PENDING, TA_DONE, TA_FAILMSG);
        table.ignore(SUCCEEDED, lateReports);
        table.from(SUCCEEDED).ignore(TA_CONTAINER_CLEANED);
        table.ignore(FAILED, EnumSet.complementOf(EnumSet.of(TA_SCHEDULE)));
        // @swap late-events 4
        // @with // TODO 3.4, step 4: Ignore the late events at KILL_CONTAINER_CLEANUP and KILLED. About 3 lines.
        table.ignore(KILL_CONTAINER_CLEANUP, lateReports);
        table.from(KILL_CONTAINER_CLEANUP).ignore(TA_KILL);
        table.ignore(KILLED, EnumSet.complementOf(EnumSet.of(TA_SCHEDULE)));
        // @end
    }

    @Override
    public AttemptState getState() {
        return machine.getCurrentState();
    }

    @Override
    public void handle(AttemptEvent event) {
        try {
            machine.doTransition(event.type(), event);
        } catch (InvalidStateTransitionException invalid) {
            new JobEventReporter(id.task().getJobId(), sink).reportInvalidEvent(id, invalid);
        }
    }

    private void requestContainer(AttemptEvent event) {
        sink.post(new ContainerEvent.RequestContainer(id));
    }

    private void reportLaunched(AttemptEvent event) {
        incrementCounter(JobCounter.LAUNCHED_ATTEMPTS);
        sink.post(new SpeculatorEvent.AttemptStarted(id));
        postToTask(TaskEventType.T_ATTEMPT_LAUNCHED);
    }

    private void reportProgress(AttemptEvent event) {
        sink.post(new SpeculatorEvent.AttemptProgressed(id, ((AttemptEvent.ProgressUpdate) event).progress()));
    }

    private void reportFailed(AttemptEvent event) {
        AttemptEvent.Failure failure = (AttemptEvent.Failure) event;
        incrementCounter(JobCounter.FAILED_ATTEMPTS);
        sink.post(new SpeculatorEvent.AttemptEnded(id, false));
        sink.post(new TaskEvent.AttemptFailed(id, failure.reason(), failure.fatal()));
    }

    private void reportKilled(AttemptEvent event) {
        incrementCounter(JobCounter.KILLED_ATTEMPTS);
        sink.post(new SpeculatorEvent.AttemptEnded(id, false));
        postToTask(TaskEventType.T_ATTEMPT_KILLED);
    }

    /** Forwards the commit request to the task. It forwards duplicates too, because a response can be lost. */
    private void requestCommitPermit(AttemptEvent event) {
        // @todo ask 1 request the commit permit from the task
        postToTask(TaskEventType.T_ATTEMPT_COMMIT_PENDING);
        // @end
    }

    /** Notifies the speculator and the task that this attempt has succeeded. */
    private void reportSucceeded(AttemptEvent event) {
        // @todo succeed 1 report success
        sink.post(new SpeculatorEvent.AttemptEnded(id, true));
        postToTask(TaskEventType.T_ATTEMPT_SUCCEEDED);
        // @end
    }

    /** Requests the cleanup of the container. The task is notified only after the cleanup. */
    private void stopContainer(AttemptEvent event) {
        // @todo stop 2 stop the container
        sink.post(new ContainerEvent.CleanUpContainer(id));
        // @end
    }

    private void postToTask(TaskEventType type) {
        sink.post(new TaskEvent.AttemptStateChanged(id, type));
    }

    private void incrementCounter(JobCounter counter) {
        sink.post(new JobEvent.CounterUpdate(id.task().getJobId(), counter, 1));
    }
}
