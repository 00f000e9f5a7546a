package workbook.rdd.spi;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import workbook.kit.InvalidInputException;

/** Runs the actions of one application: in this process, on a cluster or in the simulator. Thread-safe. */
public interface RddBackend {
    /** Consumes one partition of an action's result. {@code records} is valid only during the call. */
    @FunctionalInterface
    interface ResultHandler<T> {
        void handlePartition(int partition, Iterator<T> records) throws IOException;
    }

    /** Returns a new id for an {@link Rdd} or a {@link BroadcastValue}. Ids increase. */
    int createId();

    /**
     * Computes the distinct {@code partitions} of {@code rdd}, and then passes each to {@code handler}, in that order
     * and on the calling thread. The records are streamed from disk. Concurrent calls run one at a time.
     *
     * @param action the name for progress output, such as {@code collect}
     * @throws ActionFailedException if a task failed, or a closure or record is not serializable
     * @throws InvalidInputException if a task or a {@link PartitionInput} threw one
     * @throws UncheckedIOException if {@code handler} threw an {@link IOException}
     */
    <T> void runAction(String action, Rdd<T> rdd, List<Integer> partitions, ResultHandler<T> handler);
}
