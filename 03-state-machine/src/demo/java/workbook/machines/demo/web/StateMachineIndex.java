package workbook.machines.demo.web;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.TaskId;
import workbook.dispatch.Event;
import workbook.kit.InvalidInputException;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.CommitterEvent;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobCounter;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.table.Transition;
import workbook.machines.table.TransitionTable;

/** Tracks the state of each machine of one job by name, and creates events to inject. Not thread-safe. */
final class StateMachineIndex {
    private static final String INJECTED_REASON = "injected by the user";

    private record MachineEntry(Object id, Enum<?> state) {}

    private final Map<String, MachineEntry> machines = new HashMap<>();

    StateMachineIndex(JobId job) {
        recordState(job, JobState.NEW);
    }

    /**
     * Records each table in {@code trace}, one transition per line: its state, event type and targets. Ignored events
     * are in a separate detail, because students must find them in the exercises.
     */
    static void recordTables(Trace trace) {
        recordTable("job", MachineComponentFactory.getJobTable(), JobEventType.values(), trace);
        recordTable("task", MachineComponentFactory.getTaskTable(), TaskEventType.values(), trace);
        recordTable("attempt", MachineComponentFactory.getAttemptTable(), AttemptEventType.values(), trace);
    }

    static Optional<Object> findMachineId(Event<?> event) {
        return switch (event) {
            case JobEvent job -> Optional.of(job.job());
            case TaskEvent task -> Optional.of(task.task());
            case AttemptEvent attempt -> Optional.of(attempt.attempt());
            default -> Optional.empty();
        };
    }

    static String getRecipientName(Event<?> event) {
        return switch (event) {
            case ContainerEvent _ -> "allocator";
            case CommitterEvent _ -> "committer";
            case SpeculatorEvent _ -> "speculator";
            default -> findMachineId(event).map(Object::toString).orElse("client");
        };
    }

    void recordState(Object id, Enum<?> state) {
        machines.put(id.toString(), new MachineEntry(id, state));
    }

    /** Returns the state of the machine that receives {@code event}, if that state has no transition for it. */
    Optional<Enum<?>> findStateWithoutTransition(Event<?> event) {
        MachineEntry entry = machines.get(getRecipientName(event));
        if (entry == null) {
            return Optional.empty();
        }
        boolean hasTransition = Stream.of(
                        MachineComponentFactory.getJobTable(),
                        MachineComponentFactory.getTaskTable(),
                        MachineComponentFactory.getAttemptTable())
                .flatMap(table -> table.getTransitions().stream())
                .anyMatch(transition -> transition.from().equals(entry.state())
                        && transition.on().equals(event.type()));
        return hasTransition ? Optional.empty() : Optional.of(entry.state());
    }

    /** Parses a string such as {@code job1.s0.t0 T_KILL}. An event that needs a task or attempt id gets index 0. */
    Event<?> parseEvent(String machineAndType) {
        String[] words = machineAndType.split(" ", 2);
        MachineEntry entry = machines.get(words[0]);
        if (entry == null || words.length < 2) {
            throw new InvalidInputException(
                    "Expected the id of a machine that has handled an event, followed by an event type.");
        }
        return switch (entry.id()) {
            case AttemptId attempt -> createEvent(attempt, parseEventType(AttemptEventType.values(), words[1]));
            case TaskId task -> createEvent(task, parseEventType(TaskEventType.values(), words[1]));
            default -> createEvent((JobId) entry.id(), parseEventType(JobEventType.values(), words[1]));
        };
    }

    private static AttemptEvent createEvent(AttemptId attempt, AttemptEventType type) {
        return switch (type) {
            case TA_UPDATE -> new AttemptEvent.ProgressUpdate(attempt, 0.5);
            case TA_FAILMSG, TA_TOO_MANY_FETCH_FAILURE ->
                new AttemptEvent.Failure(attempt, type, INJECTED_REASON, false);
            default -> new AttemptEvent.SimpleEvent(attempt, type);
        };
    }

    private static TaskEvent createEvent(TaskId task, TaskEventType type) {
        return switch (type) {
            case T_SCHEDULE, T_KILL, T_ADD_SPEC_ATTEMPT -> new TaskEvent.SimpleEvent(task, type);
            case T_ATTEMPT_FAILED -> new TaskEvent.AttemptFailed(task.getAttemptId(0), INJECTED_REASON, false);
            default -> new TaskEvent.AttemptStateChanged(task.getAttemptId(0), type);
        };
    }

    private static JobEvent createEvent(JobId job, JobEventType type) {
        return switch (type) {
            case JOB_TASK_COMPLETED -> new JobEvent.TaskFailed(job.getStageId(0).getTaskId(0), INJECTED_REASON);
            case JOB_MAP_TASK_RESCHEDULED ->
                new JobEvent.TaskRescheduled(job.getStageId(0).getTaskId(0));
            case JOB_COMMIT_FAILED -> new JobEvent.CommitFailed(job, INJECTED_REASON);
            case JOB_DIAGNOSTIC_UPDATE -> new JobEvent.DiagnosticUpdate(job, INJECTED_REASON);
            case JOB_COUNTER_UPDATE -> new JobEvent.CounterUpdate(job, JobCounter.LAUNCHED_ATTEMPTS, 0);
            default -> new JobEvent.SimpleEvent(job, type);
        };
    }

    private static <T extends Enum<T>> T parseEventType(T[] eventTypes, String name) {
        return Stream.of(eventTypes)
                .filter(type -> type.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("Unknown event type '" + name + "' for this machine."));
    }

    private static void recordTable(String name, TransitionTable<?, ?, ?, ?> table, Enum<?>[] types, Trace trace) {
        Map<Boolean, String> linesByIgnored = table.getTransitions().stream()
                .collect(Collectors.partitioningBy(
                        transition -> transition instanceof Transition.Ignored,
                        Collectors.mapping(StateMachineIndex::formatTransition, Collectors.joining("\n"))));
        String[] details = {
            "table",
            name,
            "initial",
            table.initialState().name(),
            "types",
            joinNames(Stream.of(types)),
            "rows",
            linesByIgnored.getOrDefault(false, ""),
            TraceKeys.LIVE,
            linesByIgnored.getOrDefault(true, "")
        };
        trace.recordEvent(
                Trace.Kind.NOTE,
                "",
                "the " + name + " table has " + table.getTransitions().size() + " transitions",
                details);
    }

    private static String formatTransition(Transition<?, ?, ?, ?> transition) {
        return transition.from() + " " + transition.on() + " " + joinNames(transition.targets().stream());
    }

    private static String joinNames(Stream<?> constants) {
        return constants.map(Object::toString).collect(Collectors.joining(" "));
    }
}
