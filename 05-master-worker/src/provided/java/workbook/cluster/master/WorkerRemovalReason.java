package workbook.cluster.master;

/** The reason that a worker was removed from the registry. */
public enum WorkerRemovalReason {
    TIMED_OUT("timed out"),
    DEREGISTERED("left"),
    RESTARTED("was replaced by a later incarnation at its address");

    private final String description;

    WorkerRemovalReason(String description) {
        this.description = description;
    }

    String getDescription() {
        return description;
    }
}
