package workbook.cluster.internal.compute;

import java.util.List;

/** The parent of a union, and the partition of that parent, that one partition of the union reads. */
public record UnionPosition(int parentIndex, int partitionIndex) {
    /** Locates partition {@code index} of a union whose parents have {@code partitionCounts}. */
    public static UnionPosition of(List<Integer> partitionCounts, int index) {
        int parentIndex = 0;
        int remaining = index;
        while (remaining >= partitionCounts.get(parentIndex)) {
            remaining -= partitionCounts.get(parentIndex++);
        }
        return new UnionPosition(parentIndex, remaining);
    }
}
