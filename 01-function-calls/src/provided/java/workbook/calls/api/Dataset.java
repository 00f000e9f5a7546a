package workbook.calls.api;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The result of one step of a job, with its dependencies. The last dataset describes the whole job, as a Spark RDD
 * does.
 *
 * @param id makes each instance distinct, so that two branches with the same steps are not merged
 * @param step the name of the step that computes it, such as {@code map}
 * @param partitionCount the number of partitions, each computed by one task
 */
public record Dataset(long id, String step, int partitionCount, List<Dependency> dependencies) {
    private static final AtomicLong NEXT_ID = new AtomicLong();

    /**
     * An edge to a dataset from which this one is computed.
     *
     * @param shuffle true if each partition depends on every partition of {@code parent}; false if it depends only on
     *     the partition with the same index
     */
    public record Dependency(Dataset parent, boolean shuffle) {}

    public Dataset {
        dependencies = List.copyOf(dependencies);
    }

    /** Creates a dataset with a new id. */
    public Dataset(String step, int partitionCount, List<Dependency> dependencies) {
        this(NEXT_ID.getAndIncrement(), step, partitionCount, dependencies);
    }

    public static Dataset ofSource(String step, int partitionCount) {
        return new Dataset(step, partitionCount, List.of());
    }

    /** Returns a dataset in which each partition depends on one partition of this dataset. */
    public Dataset addNarrowStep(String nextStep) {
        return new Dataset(nextStep, partitionCount, List.of(new Dependency(this, false)));
    }

    /** Returns a dataset that shuffles this one into {@code newPartitionCount} partitions. */
    public Dataset addShuffleStep(String nextStep, int newPartitionCount) {
        return new Dataset(nextStep, newPartitionCount, List.of(new Dependency(this, true)));
    }

    // A record's default methods would traverse every path of the graph, whose number can be exponential.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Dataset dataset && dataset.id == id;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(id);
    }

    @Override
    public String toString() {
        return step;
    }
}
