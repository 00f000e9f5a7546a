package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.machines.api.event.TaskEventType.*;
import static workbook.machines.api.event.TaskState.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.TaskId;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.api.event.TaskState;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppMasterListener;
import workbook.testkit.CallSequence;

/** Acts as a task's job and attempts, and checks the lesson's rules after each event. Not thread-safe. */
final class TaskScenario {
    private static final TaskId TASK_ID = new JobId(1).getStageId(0).getTaskId(0);
    private static final List<Integer> ATTEMPT_NUMBERS = List.of(0, 1, 2, 3, 4, 5);

    private final RecordingEventSink sink = new RecordingEventSink();
    private final Set<AttemptId> liveAttempts = new TreeSet<>();
    private final Set<AttemptId> launchedAttempts = new TreeSet<>();
    private final Set<AttemptId> attemptsWithOutput = new TreeSet<>();
    private final Set<AttemptId> killRequested = new TreeSet<>();
    private final Set<AttemptId> permitHolders = new TreeSet<>();
    private final StatefulEventHandler<TaskState, TaskEvent> task = MachineComponentFactory.createEntityFactory(
                    sink, AppMasterListener.NO_OP)
            .createTask(TASK_ID, liveAttempts::add);
    private @Nullable AttemptId reportedAttempt;
    private int failureCount;

    void addOperations(CallSequence calls) {
        sink.deliverEvent(task, new TaskEvent.SimpleEvent(TASK_ID, T_SCHEDULE));
        Predicate<AttemptId> isRunning =
                attempt -> liveAttempts.contains(attempt) && launchedAttempts.contains(attempt);
        Predicate<AttemptId> canEnd = attempt -> liveAttempts.contains(attempt) || attemptsWithOutput.contains(attempt);
        // Single events rarely lead to several running attempts, so these two commands each deliver several.
        calls.addCommand("%s attempts in total are created and launched", List.of(2, 3), this::launchAttempts)
                .onlyIf(() -> launchedAttempts.isEmpty() && liveAttempts.contains(TASK_ID.getAttemptId(0)));
        calls.addCommand(
                        "T_ATTEMPT_COMMIT_PENDING of each running attempt, newest first",
                        () -> liveAttempts.stream()
                                .filter(isRunning)
                                .toList()
                                .reversed()
                                .forEach(attempt -> deliverEvent(
                                        new TaskEvent.AttemptStateChanged(attempt, T_ATTEMPT_COMMIT_PENDING))))
                .onlyIf(() -> liveAttempts.stream().filter(isRunning).count() > 1);
        addAttemptEvent(calls, T_ATTEMPT_LAUNCHED, isRunning.negate().and(liveAttempts::contains));
        addAttemptEvent(calls, T_ATTEMPT_COMMIT_PENDING, isRunning);
        addAttemptEvent(calls, T_ATTEMPT_SUCCEEDED, isRunning);
        addAttemptEvent(calls, T_ATTEMPT_KILLED, canEnd);
        addAttemptEvent(calls, T_ATTEMPT_FAILED, canEnd);
        // A fatal failure or a kill ends the task, so the two preconditions below keep most sequences long.
        calls.addCommand(
                        "T_ATTEMPT_FAILED of attempt %s, fatal",
                        ATTEMPT_NUMBERS,
                        number -> deliverEvent(
                                new TaskEvent.AttemptFailed(TASK_ID.getAttemptId(number), "not text", true)))
                .onlyIfArgument(number -> number == 2 && canEnd.test(TASK_ID.getAttemptId(number)));
        calls.addCommand("T_KILL", () -> deliverEvent(new TaskEvent.SimpleEvent(TASK_ID, T_KILL)))
                .onlyIf(() -> launchedAttempts.contains(TASK_ID.getAttemptId(3))
                        || killRequested.contains(TASK_ID.getAttemptId(0)));
        calls.addCommand(
                        "T_ADD_SPEC_ATTEMPT",
                        () -> deliverEvent(new TaskEvent.SimpleEvent(TASK_ID, T_ADD_SPEC_ATTEMPT)))
                .onlyIf(() -> task.getState() == RUNNING && liveAttempts.size() < 3);
    }

    private void launchAttempts(int attemptCount) {
        for (int number = 0; number < attemptCount; number++) {
            if (number > 0) {
                deliverEvent(new TaskEvent.SimpleEvent(TASK_ID, T_ADD_SPEC_ATTEMPT));
            }
            deliverEvent(new TaskEvent.AttemptStateChanged(TASK_ID.getAttemptId(number), T_ATTEMPT_LAUNCHED));
        }
    }

    private void addAttemptEvent(CallSequence calls, TaskEventType type, Predicate<AttemptId> isPossible) {
        calls.addCommand(type + " of attempt %s", ATTEMPT_NUMBERS, number -> {
                    AttemptId attempt = TASK_ID.getAttemptId(number);
                    deliverEvent(
                            type == T_ATTEMPT_FAILED
                                    ? new TaskEvent.AttemptFailed(attempt, "reason " + number, false)
                                    : new TaskEvent.AttemptStateChanged(attempt, type));
                })
                .onlyIfArgument(number -> isPossible.test(TASK_ID.getAttemptId(number)));
    }

    private void deliverEvent(TaskEvent event) {
        TaskState before = task.getState();
        AttemptId sender = event instanceof TaskEvent.TaskAttemptEvent attemptEvent ? attemptEvent.attempt() : null;
        if (sender != null) {
            recordAttemptEvent(sender, event.type());
        }
        int liveCountBefore = liveAttempts.size();
        boolean losesOutput = before == SUCCEEDED
                && sender != null
                && sender.equals(reportedAttempt)
                && !attemptsWithOutput.contains(sender);

        sink.deliverEvent(task, event);

        if (before == SUCCEEDED) {
            assertThat(task.getState())
                    .as(
                            "Rule 8: a task leaves SUCCEEDED only if, and whenever, the output of %s is lost",
                            reportedAttempt)
                    .isIn(losesOutput ? List.of(SCHEDULED, FAILED) : List.of(SUCCEEDED));
        }
        if (event instanceof TaskEvent.AttemptFailed failure && (isActive(before) || losesOutput)) {
            failureCount++;
            assertThat(task.getState() == FAILED)
                    .as("Rule 5: whether the task is FAILED after counted failure number %d", failureCount)
                    .isEqualTo(failure.fatal() || failureCount == Task.MAX_FAILURES);
        }
        checkJobEvents(before, event);
        checkCreatedAttempts(event, liveCountBefore);
        checkPermitsAndKills(before == RUNNING && event.type() == T_ATTEMPT_COMMIT_PENDING ? sender : null);
    }

    private void recordAttemptEvent(AttemptId attempt, TaskEventType type) {
        if (type == T_ATTEMPT_LAUNCHED) {
            launchedAttempts.add(attempt);
        } else if (type != T_ATTEMPT_COMMIT_PENDING) {
            liveAttempts.remove(attempt);
            permitHolders.remove(attempt);
            attemptsWithOutput.remove(attempt);
        }
        if (type == T_ATTEMPT_SUCCEEDED) {
            attemptsWithOutput.add(attempt);
        }
    }

    private void checkJobEvents(TaskState before, TaskEvent event) {
        TaskState after = task.getState();
        List<JobEvent> expected = new ArrayList<>();
        if (after != before) {
            if (before == SUCCEEDED) {
                expected.add(new JobEvent.TaskRescheduled(TASK_ID));
            }
            switch (event) {
                case TaskEvent.TaskAttemptEvent success
                when after == SUCCEEDED -> {
                    reportedAttempt = success.attempt();
                    expected.add(new JobEvent.TaskSucceeded(success.attempt()));
                }
                case TaskEvent.AttemptFailed failure
                when after == FAILED -> expected.add(new JobEvent.TaskFailed(TASK_ID, failure.reason()));
                case TaskEvent _ when after == KILLED -> expected.add(new JobEvent.TaskKilled(TASK_ID));
                default -> {}
            }
        }
        assertThat(sink.getEventsOfType(JobEvent.class))
                .as("Rules 6 to 8: the events for the job when the task goes from %s to %s", before, after)
                .isEqualTo(expected);
    }

    private void checkCreatedAttempts(TaskEvent event, int liveCountBefore) {
        boolean needsAttempt =
                isActive(task.getState()) && (liveCountBefore == 0 || event.type() == T_ADD_SPEC_ATTEMPT);
        assertThat(liveAttempts.size() - liveCountBefore)
                .as(
                        "Rule 5: the number of new attempts at %s, with %d other live attempts",
                        task.getState(), liveCountBefore)
                .isEqualTo(needsAttempt ? 1 : 0);
        if (task.getState() == KILL_WAIT || task.getState() == KILLED) {
            assertThat(task.getState())
                    .as("Rule 7: the state of a killed task whose live attempts are %s", liveAttempts)
                    .isEqualTo(liveAttempts.isEmpty() ? KILLED : KILL_WAIT);
        }
    }

    /** {@code requester} is the attempt whose commit request the task has just handled, if any. */
    private void checkPermitsAndKills(@Nullable AttemptId requester) {
        List<AttemptId> newKills = sink.getEventsOfType(AttemptEvent.class).stream()
                .filter(event -> event.type() == AttemptEventType.TA_KILL)
                .map(AttemptEvent::attempt)
                .toList();
        killRequested.addAll(newKills);
        boolean mayCommit = requester != null && Set.of(requester).containsAll(permitHolders);
        assertThat(sink.getEventsOfType(ContainerEvent.PermitCommit.class).stream()
                        .map(ContainerEvent.PermitCommit::attempt)
                        .toList())
                .as("Rule 6: the attempts that are granted the permit while it is held by %s", permitHolders)
                .isEqualTo(mayCommit ? List.of(requester) : List.of());
        Set<AttemptId> unneeded = isActive(task.getState()) ? new TreeSet<>() : new TreeSet<>(liveAttempts);
        if (requester != null) {
            (mayCommit ? permitHolders : unneeded).add(requester);
        }
        assertThat(killRequested)
                .as("Rules 6 and 7: the attempts that were sent TA_KILL include each unneeded live attempt")
                .containsAll(unneeded);
        assertThat(newKills)
                .as("TA_KILL is sent only to live attempts that are not needed")
                .isSubsetOf(unneeded);
    }

    private static boolean isActive(TaskState state) {
        return state == SCHEDULED || state == RUNNING;
    }
}
