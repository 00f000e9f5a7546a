package workbook.rdd;

import org.jspecify.annotations.Nullable;

/** Selects a key's partition by its hash code. Immutable. */
public final class HashPartitioner extends Partitioner {
    private static final long serialVersionUID = 1L;

    private final int partitionCount;

    public HashPartitioner(int partitionCount) {
        this.partitionCount = requirePositive(partitionCount);
    }

    @Override
    public int numPartitions() {
        return partitionCount;
    }

    @Override
    public int getPartition(Object key) {
        return RddOperators.getHashPartition(key, partitionCount);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HashPartitioner partitioner && partitioner.partitionCount == partitionCount;
    }

    @Override
    public int hashCode() {
        return partitionCount;
    }
}
