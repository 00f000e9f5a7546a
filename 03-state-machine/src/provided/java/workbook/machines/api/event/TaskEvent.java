package workbook.machines.api.event;

import workbook.calls.api.AttemptId;
import workbook.calls.api.TaskId;
import workbook.dispatch.Event;

/** An event for one task. */
public sealed interface TaskEvent extends Event<TaskEventType> {
    TaskId task();

    /** {@code T_SCHEDULE}, {@code T_KILL} or {@code T_ADD_SPEC_ATTEMPT}. */
    record SimpleEvent(TaskId task, TaskEventType type) implements TaskEvent {}

    /** An event of any {@code T_ATTEMPT_} type. */
    sealed interface TaskAttemptEvent extends TaskEvent {
        AttemptId attempt();

        @Override
        default TaskId task() {
            return attempt().task();
        }
    }

    /** An event of any {@code T_ATTEMPT_} type except {@code T_ATTEMPT_FAILED}. */
    record AttemptStateChanged(AttemptId attempt, TaskEventType type) implements TaskAttemptEvent {}

    /** A {@code fatal} failure, such as undecodable input, is not retried. */
    record AttemptFailed(AttemptId attempt, String reason, boolean fatal) implements TaskAttemptEvent {
        @Override
        public TaskEventType type() {
            return TaskEventType.T_ATTEMPT_FAILED;
        }
    }
}
