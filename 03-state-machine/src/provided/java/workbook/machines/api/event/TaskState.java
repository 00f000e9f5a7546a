package workbook.machines.api.event;

/** The lifecycle states of a task. */
public enum TaskState {
    NEW,
    /** The task has an attempt that has not launched yet. */
    SCHEDULED,
    RUNNING,
    /** Not a final state: the output is lost if the node that stores it fails. */
    SUCCEEDED,
    FAILED,
    /** The task has killed its attempts, and some of them have not ended yet. */
    KILL_WAIT,
    KILLED
}
