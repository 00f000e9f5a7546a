package workbook.machines.api.event;

/** The lifecycle states of a job. */
public enum JobState {
    NEW,
    INITED,
    RUNNING,
    /** Every task of the last stage has succeeded, and the commit is in progress. */
    COMMITTING,
    SUCCEEDED,
    /** A task has failed, and the job is waiting for the other tasks to stop. */
    FAIL_WAIT,
    /** The committer is deleting the uncommitted output. */
    FAIL_ABORT,
    FAILED,
    KILL_WAIT,
    KILL_ABORT,
    KILLED,
    /** One of the state machines received an invalid event. */
    ERROR,
    /** This app master must shut down so that a new one can replace it. */
    REBOOT;

    public boolean isFinal() {
        return this == SUCCEEDED || this == FAILED || this == KILLED || this == ERROR || this == REBOOT;
    }
}
