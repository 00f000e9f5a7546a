package workbook.machines.api.event;

/** The lifecycle states of a task attempt. */
public enum AttemptState {
    NEW,
    /** The attempt has requested a container. */
    UNASSIGNED,
    RUNNING,
    /** The attempt has finished its work and has requested the commit permit from its task. */
    COMMIT_PENDING,
    SUCCEEDED,
    FAILED,
    /** The attempt has requested the cleanup of its container, which may still be running. */
    KILL_CONTAINER_CLEANUP,
    KILLED
}
