package workbook.cluster.internal.lineage;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import workbook.calls.api.AttemptId;
import workbook.calls.internal.task.PartitionIndex;
import workbook.cluster.internal.compute.PartitionId;
import workbook.cluster.internal.compute.TaskOutput;
import workbook.cluster.internal.transfer.Block;

/**
 * Tracks the shuffle output and the cached partitions of an application across its jobs, like Spark's {@code
 * MapOutputTracker} and {@code BlockManagerMaster}. Not thread-safe.
 */
public final class BlockTracker {
    private record MapOutput(AttemptId producer, PartitionIndex index) {}

    /** The key is a shuffle's id and the partition of its parent that the map task computed. */
    private final Map<PartitionId, MapOutput> mapOutputs = new HashMap<>();

    private final Map<PartitionId, StoredBlock> cachedPartitions = new HashMap<>();

    void registerMapOutput(int shuffleId, int mapPartition, AttemptId producer, PartitionIndex index) {
        mapOutputs.put(new PartitionId(shuffleId, mapPartition), new MapOutput(producer, index));
    }

    void registerCachedPartition(TaskOutput.CachedPartition cached, AttemptId producer) {
        Block block = new Block(cached.partition().getCacheFile(producer), 0, cached.length());
        cachedPartitions.putIfAbsent(cached.partition(), new StoredBlock(block, Optional.of(producer)));
    }

    /** Returns the block that map task {@code mapPartition} wrote for {@code reducePartition}, if it exists. */
    Optional<StoredBlock> findShuffleBlock(int shuffleId, int mapPartition, int reducePartition) {
        return Optional.ofNullable(mapOutputs.get(new PartitionId(shuffleId, mapPartition)))
                .map(output -> new StoredBlock(
                        new Block(
                                output.producer().toString(),
                                output.index().getOffset(reducePartition),
                                output.index().getLength(reducePartition)),
                        Optional.of(output.producer())));
    }

    boolean hasMapOutput(int shuffleId, int mapPartition) {
        return mapOutputs.containsKey(new PartitionId(shuffleId, mapPartition));
    }

    Optional<StoredBlock> findCachedPartition(PartitionId partition) {
        return Optional.ofNullable(cachedPartitions.get(partition));
    }

    /** Removes every block whose producer matches {@code isLost}. */
    public void removeBlocksIf(Predicate<AttemptId> isLost) {
        mapOutputs.values().removeIf(output -> isLost.test(output.producer()));
        cachedPartitions
                .values()
                .removeIf(cached -> isLost.test(cached.producer().orElseThrow()));
    }
}
