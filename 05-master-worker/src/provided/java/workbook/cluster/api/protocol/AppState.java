package workbook.cluster.api.protocol;

/** The state of an application in the master. */
public enum AppState {
    /** The application currently has no executor. */
    WAITING,
    RUNNING,
    FINISHED,
    FAILED,
    KILLED,
    /** The driver timed out. Its next heartbeat registers the application again under the same id. */
    LOST;

    /** Returns whether this is a terminal state. */
    public boolean isFinal() {
        return this == FINISHED || this == FAILED || this == KILLED;
    }
}
