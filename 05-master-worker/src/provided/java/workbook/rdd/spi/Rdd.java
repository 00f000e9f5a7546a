package workbook.rdd.spi;

import java.util.List;

/**
 * A node of the lineage graph: a partitioned dataset and the {@link Derivation} that computes it. Creating one computes
 * nothing. Instances compare by identity. Not serializable, so a closure cannot capture one. Thread-safe.
 */
public final class Rdd<T> {
    private final RddBackend backend;
    private final int id;
    private final String name;
    private final int partitionCount;
    private final Derivation derivation;
    private volatile boolean cached;

    private Rdd(RddBackend backend, String name, int partitionCount, Derivation derivation) {
        this.backend = backend;
        this.id = backend.createId();
        this.name = name;
        this.partitionCount = partitionCount;
        this.derivation = derivation;
    }

    /** Returns a dataset with one partition per element of {@code inputs}, whose bytes {@code reader} decodes. */
    public static <T> Rdd<T> ofInput(
            RddBackend backend, String name, List<? extends PartitionInput> inputs, InputReader<T> reader) {
        return new Rdd<>(backend, name, inputs.size(), new Derivation.FromInput(List.copyOf(inputs), reader));
    }

    /** Returns a dataset with one partition per element of {@code slices}. They are serialized at their first use. */
    public static <T> Rdd<T> ofSlices(RddBackend backend, String name, List<? extends List<T>> slices) {
        return new Rdd<>(backend, name, slices.size(), new Derivation.FromSlices(List.copyOf(slices)));
    }

    /** Returns a dataset whose partitions are those of each of {@code parents}, in order. It must not be empty. */
    public static <T> Rdd<T> union(String name, List<Rdd<T>> parents) {
        int partitionCount = parents.stream().mapToInt(Rdd::getPartitionCount).sum();
        return new Rdd<>(parents.getFirst().backend, name, partitionCount, new Derivation.Union(List.copyOf(parents)));
    }

    /**
     * Returns a dataset in which {@code function} computes each partition from the partition with the same index in
     * each of {@code parents}.
     *
     * @throws IllegalArgumentException if the partition counts of {@code parents} differ
     */
    public static <T, U> Rdd<U> zipPartitions(String name, List<Rdd<T>> parents, ZipFunction<T, U> function) {
        Rdd<T> first = parents.getFirst();
        if (parents.stream().anyMatch(parent -> parent.partitionCount != first.partitionCount)) {
            throw new IllegalArgumentException("The parents of " + name + " have different partition counts");
        }
        return new Rdd<>(
                first.backend, name, first.partitionCount, new Derivation.Narrow(List.copyOf(parents), function));
    }

    /** Returns a dataset in which {@code function} computes each partition from this one's with the same index. */
    public <U> Rdd<U> mapPartitions(String name, PartitionFunction<T, U> function) {
        return zipPartitions(name, List.of(this), (context, inputs) -> function.apply(context, inputs.getFirst()));
    }

    /**
     * Returns a dataset of the same records, each in the partition that {@code selector} returns for it. The records of
     * a partition keep the order that they have in this dataset, also when they are computed again.
     */
    public Rdd<T> shuffle(String name, int newPartitionCount, PartitionSelector<T> selector) {
        return new Rdd<>(backend, name, newPartitionCount, new Derivation.Shuffle(this, selector));
    }

    /** Makes later jobs store each partition that they compute, and read it instead of computing it again. */
    public void cache() {
        cached = true;
    }

    public boolean isCached() {
        return cached;
    }

    public RddBackend getBackend() {
        return backend;
    }

    /** Returns an id that is unique in the application, and greater than that of every ancestor. */
    public int getId() {
        return id;
    }

    public String getName() {
        return name;
    }

    public int getPartitionCount() {
        return partitionCount;
    }

    public Derivation getDerivation() {
        return derivation;
    }

    @Override
    public String toString() {
        return name + "[" + id + "]";
    }
}
