package workbook.cluster.internal.compute;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import workbook.calls.internal.task.PartitionIndex;
import workbook.rdd.Tuple2;

/**
 * Writes a map task's output as one block per partition. Each record is serialized once, into a batch of its
 * partition. The finished batches are then sorted by partition, and spill as needed. Not thread-safe.
 */
final class ShuffleWriter {
    private static final int MIN_BATCH_BYTES = 256;

    /** The unfinished batches of all partitions may use this fraction of the task's memory. */
    private static final int BATCH_MEMORY_DIVISOR = 8;

    private final BlockCodec codec;
    private final BatchEncoder[] encoders;
    private final int batchBytes;
    private final ExternalSorter<Tuple2<Integer, byte[]>> frames;

    ShuffleWriter(int partitionCount, TaskResources resources) {
        this.codec = resources.getCodec();
        this.encoders = Stream.generate(BatchEncoder::new).limit(partitionCount).toArray(BatchEncoder[]::new);
        this.batchBytes = Math.clamp(
                resources.getMemory().getLimitBytes() / BATCH_MEMORY_DIVISOR / partitionCount,
                MIN_BATCH_BYTES,
                BlockCodec.BATCH_BYTES);
        this.frames = new ExternalSorter<>(
                Comparator.comparingInt(Tuple2::_1), frame -> (long) frame._1() << Integer.SIZE, resources);
    }

    void addRecord(int partition, @Nullable Object record) throws IOException {
        if (partition < 0 || partition >= encoders.length) {
            throw new IllegalStateException(
                    "getPartition returned " + partition + ", but partitions range from 0 to " + (encoders.length - 1));
        }
        encoders[partition].writeValue(record);
        if (encoders[partition].getSizeBytes() >= batchBytes) {
            finishBatch(partition);
        }
    }

    PartitionIndex writeTo(OutputStream out) throws IOException {
        for (int partition = 0; partition < encoders.length; partition++) {
            if (encoders[partition].getSizeBytes() > 0) {
                finishBatch(partition);
            }
        }
        long[] lengths = new long[encoders.length];
        for (Iterator<Tuple2<Integer, byte[]>> sorted = frames.drainRecords(); sorted.hasNext(); ) {
            Tuple2<Integer, byte[]> frame = sorted.next();
            out.write(frame._2());
            lengths[frame._1()] += frame._2().length;
        }
        List<Long> endOffsets = new ArrayList<>();
        long offset = 0;
        for (long length : lengths) {
            offset += length;
            endOffsets.add(offset);
        }
        return new PartitionIndex(endOffsets);
    }

    private void finishBatch(int partition) throws IOException {
        frames.addRecord(new Tuple2<>(partition, codec.finishFrame(encoders[partition])));
    }
}
