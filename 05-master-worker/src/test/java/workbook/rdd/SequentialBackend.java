package workbook.rdd;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.ToLongFunction;
import workbook.rdd.internal.InMemoryApplicationFiles;
import workbook.rdd.spi.ApplicationEnvironment;
import workbook.rdd.spi.Derivation;
import workbook.rdd.spi.PartitionSelector;
import workbook.rdd.spi.Rdd;
import workbook.rdd.spi.RddBackend;
import workbook.rdd.spi.SpillableMap;
import workbook.rdd.spi.TaskContext;
import workbook.rdd.spi.ZipFunction;

/**
 * Computes partitions on the calling thread, without the schedulers of other exercises. Like the engine, it runs a
 * deserialized copy of each function. Not thread-safe.
 */
final class SequentialBackend implements RddBackend {
    /** The records that each shuffle has moved. */
    final Map<Rdd<?>, List<Object>> shuffledRecords = new HashMap<>();

    final List<FakeSpillableMap<?, ?>> maps = new ArrayList<>();

    private final int putsPerSpill;
    private int lastId;

    SequentialBackend(int putsPerSpill) {
        this.putsPerSpill = putsPerSpill;
    }

    JavaSparkContext createContext() {
        return new ApplicationEnvironment(this, new InMemoryApplicationFiles()).callMain(JavaSparkContext::new);
    }

    @Override
    public int createId() {
        return ++lastId;
    }

    @Override
    public <T> void runAction(String action, Rdd<T> rdd, List<Integer> partitions, ResultHandler<T> handler) {
        try {
            for (int partition : partitions) {
                handler.handlePartition(partition, computePartition(rdd, partition));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    <T> List<List<T>> collectPartitions(Rdd<T> rdd) {
        List<List<T>> partitions = new ArrayList<>();
        for (int index = 0; index < rdd.getPartitionCount(); index++) {
            partitions.add(new ArrayList<>());
            computePartition(rdd, index).forEachRemaining(partitions.getLast()::add);
        }
        return partitions;
    }

    @SuppressWarnings("unchecked")
    <T> Iterator<T> computePartition(Rdd<T> rdd, int index) {
        try {
            return (Iterator<T>)
                    switch (rdd.getDerivation()) {
                        case Derivation.FromSlices source ->
                            source.slices().get(index).iterator();
                        case Derivation.Narrow narrow -> {
                            List<Iterator<Object>> inputs = new ArrayList<>();
                            narrow.parents()
                                    .forEach(parent -> inputs.add(computePartition((Rdd<Object>) parent, index)));
                            yield ((ZipFunction<Object, ?>) copyFunction(narrow.function()))
                                    .apply(new FakeTaskContext(index), inputs);
                        }
                        case Derivation.Shuffle shuffle -> readShuffle(rdd, shuffle, index);
                        default -> throw new AssertionError("An operator must not add a source or a union: " + rdd);
                    };
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @SuppressWarnings("unchecked")
    private Iterator<?> readShuffle(Rdd<?> rdd, Derivation.Shuffle shuffle, int index) throws Exception {
        if (!shuffledRecords.containsKey(rdd)) {
            List<Object> records = new ArrayList<>();
            collectPartitions(shuffle.parent()).forEach(records::addAll);
            shuffledRecords.put(rdd, records);
        }
        PartitionSelector<Object> selector = (PartitionSelector<Object>) copyFunction(shuffle.selector());
        List<Object> selected = new ArrayList<>();
        for (Object record : shuffledRecords.get(rdd)) {
            if (selector.getPartition(record) == index) {
                selected.add(record);
            }
        }
        return selected.iterator();
    }

    private static Object copyFunction(Object function) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(function);
        } catch (NotSerializableException e) {
            throw new AssertionError(
                    "A lambda that is sent to an executor must be serializable, but it captures a " + e.getMessage(),
                    e);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    private final class FakeTaskContext implements TaskContext {
        private final int partitionIndex;

        FakeTaskContext(int partitionIndex) {
            this.partitionIndex = partitionIndex;
        }

        @Override
        public int getPartitionIndex() {
            return partitionIndex;
        }

        @Override
        public <K, V> SpillableMap<K, V> createSpillableMap(BinaryOperator<V> mergeValues) {
            FakeSpillableMap<K, V> map = new FakeSpillableMap<>(putsPerSpill, mergeValues);
            maps.add(map);
            return map;
        }

        @Override
        public <T> Iterator<T> sortRecords(
                Iterator<T> records, Comparator<? super T> order, ToLongFunction<? super T> prefix) {
            throw new AssertionError("An operator must not sort, because keys need not be comparable");
        }

        @Override
        public void setInputName(String name) {}
    }
}
