package workbook.calls.internal.task;

import java.util.List;

/**
 * The offset of each partition in an attempt's output file, like Hadoop's {@code file.out.index}.
 *
 * @param endOffsets the exclusive end offset of each partition
 */
public record PartitionIndex(List<Long> endOffsets) {
    public PartitionIndex {
        endOffsets = List.copyOf(endOffsets);
    }

    public long getOffset(int partition) {
        return partition == 0 ? 0 : endOffsets.get(partition - 1);
    }

    public long getLength(int partition) {
        return endOffsets.get(partition) - getOffset(partition);
    }
}
