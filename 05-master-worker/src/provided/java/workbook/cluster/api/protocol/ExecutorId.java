package workbook.cluster.api.protocol;

import java.util.Comparator;

/**
 * Identifies an executor. Ids are never reused, so a delayed message about a dead executor cannot be applied to its
 * replacement. Spark had that bug with driver ids (SPARK-19900).
 *
 * @param masterIncarnation the incarnation of the master that allocated the id
 */
public record ExecutorId(long masterIncarnation, long number) implements Comparable<ExecutorId> {
    private static final Comparator<ExecutorId> ORDER =
            Comparator.comparingLong(ExecutorId::masterIncarnation).thenComparingLong(ExecutorId::number);

    public ExecutorId {
        MessageValidation.checkArgument(
                masterIncarnation >= 0 && number >= 0, "masterIncarnation and number must not be negative");
    }

    @Override
    public int compareTo(ExecutorId other) {
        return ORDER.compare(this, other);
    }

    /** Returns a string that is also a valid actor name and file name. */
    @Override
    public String toString() {
        return "executor-" + masterIncarnation + "-" + number;
    }
}
