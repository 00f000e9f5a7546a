package workbook.cluster.internal.compute;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import workbook.rdd.spi.BroadcastValue;
import workbook.rdd.spi.InputReader;
import workbook.rdd.spi.PartitionSelector;
import workbook.rdd.spi.ZipFunction;

/**
 * The closures of one stage, which the driver serializes once and each task deserializes. Steps refer to each other
 * by id, so that a long pipeline does not overflow the stack of Java serialization.
 *
 * @param steps how to compute each dataset of the stage, by its id
 * @param cachedRddIds the datasets whose partitions a task stores when it computes them
 * @param shuffleWrite null if the stage computes an action's result
 */
public record StageCode(
        Map<Integer, Step> steps,
        Set<Integer> cachedRddIds,
        @Nullable ShuffleWrite shuffleWrite) implements Serializable {
    public sealed interface Step extends Serializable {}

    /** Reads serialized records: a shuffle's output, or a slice from the driver. */
    public record ReadRecords() implements Step {}

    public record ReadInput(InputReader<?> reader) implements Step {}

    public record ApplyFunction(List<Integer> parentIds, ZipFunction<?, ?> function) implements Step {}

    public record SelectParent(List<Integer> parentIds, List<Integer> partitionCounts) implements Step {}

    public record ShuffleWrite(PartitionSelector<?> selector, int partitionCount) implements Serializable {}

    /** Replaces a {@link BroadcastValue} in a serialized closure. */
    public record BroadcastReference(String file) implements Serializable {}
}
