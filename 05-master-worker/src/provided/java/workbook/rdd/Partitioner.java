package workbook.rdd;

import java.io.Serializable;

/**
 * Assigns each key to a partition. Two RDDs with equal partitioners are joined without a shuffle, so a subclass should
 * define {@code equals}.
 */
public abstract class Partitioner implements Serializable {
    private static final long serialVersionUID = 1L;

    public abstract int numPartitions();

    /** Returns an index from 0 to {@code numPartitions() - 1}, which is the same for equal keys in every JVM. */
    public abstract int getPartition(Object key);

    static int requirePositive(int partitionCount) {
        if (partitionCount < 1) {
            throw new IllegalArgumentException("The number of partitions must be positive, not " + partitionCount);
        }
        return partitionCount;
    }
}
