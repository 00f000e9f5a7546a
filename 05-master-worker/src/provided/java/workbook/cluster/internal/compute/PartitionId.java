package workbook.cluster.internal.compute;

import workbook.calls.api.AttemptId;

/** Identifies the partition with {@code index} of the dataset with {@code rddId}. */
public record PartitionId(int rddId, int index) {
    /** Returns the name of the file in which {@code attempt} caches this partition. */
    public String getCacheFile(AttemptId attempt) {
        return attempt + "-rdd-" + rddId + "-" + index;
    }
}
