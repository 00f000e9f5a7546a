package workbook.cluster.internal.lineage;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import workbook.calls.api.Dataset;
import workbook.cluster.internal.compute.PartitionId;
import workbook.cluster.internal.compute.UnionPosition;
import workbook.cluster.plan.StagePlan;
import workbook.rdd.spi.Derivation;
import workbook.rdd.spi.Rdd;

/**
 * Converts the part of a lineage graph that must be computed into the {@link Dataset} graph that exercise 5.6 splits
 * into stages. The traversal stops at each cached partition and at each map output that exists. Not thread-safe.
 */
final class LineagePruner {
    /**
     * What one stage writes.
     *
     * @param shuffle the dataset that reads the stage's output, or empty for an action's result
     */
    record StageTarget(Rdd<?> rdd, List<Integer> partitions, Optional<Rdd<?>> shuffle) {}

    private static final String SHUFFLE_WRITE_STEP = "shuffle-write";

    private final BlockTracker blocks;
    private final Set<PartitionId> visited = new HashSet<>();

    /** For each dataset with a partition to compute, the parents that this needs. */
    private final Map<Rdd<?>, Set<Rdd<?>>> neededParents = new HashMap<>();

    private final Map<Rdd<?>, List<Integer>> missingMapPartitions = new HashMap<>();
    private final Map<Rdd<?>, Dataset> datasets = new HashMap<>();
    private final Map<Dataset, Rdd<?>> rdds = new HashMap<>();
    private final Map<Dataset, StageTarget> targets = new HashMap<>();

    LineagePruner(BlockTracker blocks) {
        this.blocks = blocks;
    }

    /** Returns the last dataset of the graph that computes {@code partitions} of {@code rdd}. */
    Dataset createGraph(String action, Rdd<?> rdd, List<Integer> partitions) {
        partitions.forEach(index -> visitPartition(rdd, index));
        return createTarget(action, new StageTarget(rdd, partitions, Optional.empty()));
    }

    StageTarget getTarget(StagePlan stage) {
        return requireNonNull(
                targets.get(stage.getOutput()),
                () -> "A stage ends at " + stage.getOutput() + ", which is not the parent of a shuffle");
    }

    /** Returns the ids of the shuffles that {@code stage} reads. */
    List<Integer> getShuffleIds(StagePlan stage) {
        return stage.datasets().stream()
                .flatMap(dataset -> Stream.ofNullable(rdds.get(dataset)))
                .filter(missingMapPartitions::containsKey)
                .map(Rdd::getId)
                .toList();
    }

    /** Calls {@code visitor} with each partition that the partition {@code index} of {@code rdd} reads in its stage. */
    static void visitNarrowParents(Rdd<?> rdd, int index, ObjIntConsumer<Rdd<?>> visitor) {
        List<Rdd<?>> parents = rdd.getDerivation().parents();
        if (rdd.getDerivation() instanceof Derivation.Narrow) {
            parents.forEach(parent -> visitor.accept(parent, index));
        } else if (rdd.getDerivation() instanceof Derivation.Union) {
            UnionPosition position = UnionPosition.of(
                    parents.stream().map(Rdd::getPartitionCount).toList(), index);
            visitor.accept(parents.get(position.parentIndex()), position.partitionIndex());
        }
    }

    private void visitPartition(Rdd<?> rdd, int index) {
        PartitionId partition = new PartitionId(rdd.getId(), index);
        if (!visited.add(partition) || blocks.findCachedPartition(partition).isPresent()) {
            return;
        }
        if (rdd.getDerivation() instanceof Derivation.Shuffle shuffle && !missingMapPartitions.containsKey(rdd)) {
            List<Integer> missing = IntStream.range(0, shuffle.parent().getPartitionCount())
                    .filter(mapPartition -> !blocks.hasMapOutput(rdd.getId(), mapPartition))
                    .boxed()
                    .toList();
            missingMapPartitions.put(rdd, missing);
            for (int mapPartition : missing) {
                visitPartition(shuffle.parent(), mapPartition);
            }
        }
        visitNarrowParents(rdd, index, (parent, parentIndex) -> {
            neededParents.computeIfAbsent(rdd, _ -> new LinkedHashSet<>()).add(parent);
            visitPartition(parent, parentIndex);
        });
    }

    /** Gives each stage its own last dataset, so that two shuffles of one parent are two stages. */
    private Dataset createTarget(String step, StageTarget target) {
        Dataset output = new Dataset(
                step, target.partitions().size(), List.of(new Dataset.Dependency(getDataset(target.rdd()), false)));
        targets.put(output, target);
        return output;
    }

    private Dataset getDataset(Rdd<?> rdd) {
        Dataset dataset = datasets.get(rdd);
        if (dataset == null) {
            List<Dataset.Dependency> dependencies = new ArrayList<>();
            for (Rdd<?> parent : neededParents.getOrDefault(rdd, Set.of())) {
                dependencies.add(new Dataset.Dependency(getDataset(parent), false));
            }
            List<Integer> missing = missingMapPartitions.getOrDefault(rdd, List.of());
            if (!missing.isEmpty()) {
                StageTarget target =
                        new StageTarget(rdd.getDerivation().parents().getFirst(), missing, Optional.of(rdd));
                dependencies.add(new Dataset.Dependency(createTarget(SHUFFLE_WRITE_STEP, target), true));
            }
            dataset = new Dataset(rdd.getName(), rdd.getPartitionCount(), dependencies);
            datasets.put(rdd, dataset);
            rdds.put(dataset, rdd);
        }
        return dataset;
    }
}
