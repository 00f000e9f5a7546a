package workbook.rdd.spi;

import java.util.List;

/** How the partitions of an {@link Rdd} are computed. Each record matches a factory method of that class. */
public sealed interface Derivation {
    /** Returns the datasets that this derivation reads. */
    default List<Rdd<?>> parents() {
        return List.of();
    }

    record FromInput(List<PartitionInput> inputs, InputReader<?> reader) implements Derivation {}

    record FromSlices(List<List<?>> slices) implements Derivation {}

    record Narrow(List<Rdd<?>> parents, ZipFunction<?, ?> function) implements Derivation {}

    record Union(List<Rdd<?>> parents) implements Derivation {}

    record Shuffle(Rdd<?> parent, PartitionSelector<?> selector) implements Derivation {
        @Override
        public List<Rdd<?>> parents() {
            return List.of(parent);
        }
    }
}
