package workbook.cluster.internal.compute;

import java.util.List;
import workbook.calls.internal.task.PartitionIndex;

/**
 * The files that a successful attempt wrote.
 *
 * @param index the partitions of the file that is named after the attempt
 */
public record TaskOutput(PartitionIndex index, List<CachedPartition> cachedPartitions) {
    /** A file that is named by {@link PartitionId#getCacheFile}. */
    public record CachedPartition(PartitionId partition, long length) {}
}
