package workbook.machines.api.event;

/** The types of {@link TaskEvent}. */
public enum TaskEventType {
    T_SCHEDULE,
    T_KILL,
    /** The speculator requests a speculative attempt. */
    T_ADD_SPEC_ATTEMPT,
    T_ATTEMPT_LAUNCHED,
    T_ATTEMPT_COMMIT_PENDING,
    T_ATTEMPT_SUCCEEDED,
    T_ATTEMPT_FAILED,
    T_ATTEMPT_KILLED
}
