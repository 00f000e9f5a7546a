package workbook.cluster.api.protocol;

/**
 * Orders the master's replies, even across master restarts, without comparing clocks: the reply that acknowledges the
 * greater sequence number is the newer one.
 *
 * @param acknowledgedSequence the greatest sequence number that the master had received from the recipient
 * @param revision increases with each reply of one master incarnation
 */
public record AssignmentVersion(long acknowledgedSequence, long revision) {
    public static final AssignmentVersion NONE = new AssignmentVersion(-1, -1);

    public boolean isAfter(AssignmentVersion other) {
        return acknowledgedSequence != other.acknowledgedSequence
                ? acknowledgedSequence > other.acknowledgedSequence
                : revision > other.revision;
    }
}
