package workbook.cluster.internal.compute;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.BinaryOperator;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.internal.task.PartitionIndex;
import workbook.cluster.internal.transfer.Block;
import workbook.rdd.spi.InputReader;
import workbook.rdd.spi.PartitionSelector;
import workbook.rdd.spi.SpillableMap;
import workbook.rdd.spi.TaskContext;
import workbook.rdd.spi.ZipFunction;

/** Computes the partitions of one task by chaining their iterators. Confined to the task's thread. */
final class TaskPipeline {
    private final AttemptId attempt;
    private final TaskFiles files;
    private final TaskResources resources;
    private final Map<PartitionId, RddTask.Binding> bindings = new HashMap<>();
    private final Map<PartitionId, Long> writtenCacheLengths = new LinkedHashMap<>();
    private @Nullable String inputName;

    TaskPipeline(AttemptId attempt, List<RddTask.Binding> bindings, TaskFiles files, TaskResources resources) {
        this.attempt = attempt;
        this.files = files;
        this.resources = resources;
        bindings.forEach(binding -> this.bindings.put(binding.partition(), binding));
    }

    @Nullable
    String getInputName() {
        return inputName;
    }

    /** Computes {@code partition}, and writes it to the attempt's output file. */
    @SuppressWarnings("unchecked") // The selector accepts the records of its own parent.
    TaskOutput writePartition(StageCode code, PartitionId partition) throws Exception {
        Iterator<Object> records = getRecords(code, partition);
        StageCode.ShuffleWrite shuffle = code.shuffleWrite();
        PartitionIndex index;
        try (OutputStream out = files.output().createFile(attempt.toString())) {
            if (shuffle == null) {
                index = new PartitionIndex(List.of(resources.getCodec().writeRecords(records, out)));
            } else {
                PartitionSelector<Object> selector = (PartitionSelector<Object>) shuffle.selector();
                ShuffleWriter writer = new ShuffleWriter(shuffle.partitionCount(), resources);
                while (records.hasNext()) {
                    Object record = records.next();
                    writer.addRecord(selector.getPartition(record), record);
                }
                index = writer.writeTo(out);
            }
        }
        List<TaskOutput.CachedPartition> cached = new ArrayList<>();
        writtenCacheLengths.forEach((id, length) -> cached.add(new TaskOutput.CachedPartition(id, length)));
        return new TaskOutput(index, cached);
    }

    /** Reads the cached copy of {@code partition} if there is one, and otherwise computes it. */
    private Iterator<Object> getRecords(StageCode code, PartitionId partition) throws Exception {
        RddTask.Binding binding = bindings.get(partition);
        if (binding != null && binding.cached()) {
            return readBlocks(binding.files());
        }
        if (!code.cachedRddIds().contains(partition.rddId())) {
            return computeRecords(code, partition);
        }
        String file = partition.getCacheFile(attempt);
        Long length = writtenCacheLengths.get(partition);
        if (length == null) {
            Iterator<Object> records = computeRecords(code, partition);
            try (OutputStream out = files.cache().createFile(file)) {
                length = resources.getCodec().writeRecords(records, out);
            }
            writtenCacheLengths.put(partition, length);
        }
        return resources.registerStream(
                resources.getCodec().readRecords(files.cache().openFile(file), length));
    }

    @SuppressWarnings("unchecked") // The type parameters of Rdd guarantee that adjacent steps match.
    private Iterator<Object> computeRecords(StageCode code, PartitionId partition) throws Exception {
        int index = partition.index();
        return switch (requireNonNull(code.steps().get(partition.rddId()))) {
            case StageCode.ReadRecords _ -> readBlocks(getBoundFiles(partition));
            case StageCode.ReadInput(InputReader<?> reader) -> {
                InputStream bytes =
                        openBlock(files.getInput(getBoundFiles(partition).getFirst()));
                yield (Iterator<Object>) reader.readRecords(new PartitionContext(index), index, bytes);
            }
            case StageCode.SelectParent(List<Integer> parentIds, List<Integer> partitionCounts) -> {
                UnionPosition position = UnionPosition.of(partitionCounts, index);
                yield getRecords(
                        code, new PartitionId(parentIds.get(position.parentIndex()), position.partitionIndex()));
            }
            case StageCode.ApplyFunction(List<Integer> parentIds, ZipFunction<?, ?> function) -> {
                List<Iterator<Object>> inputs = new ArrayList<>();
                for (int parentId : parentIds) {
                    inputs.add(getRecords(code, new PartitionId(parentId, index)));
                }
                yield ((ZipFunction<Object, Object>) function).apply(new PartitionContext(index), inputs);
            }
        };
    }

    private List<String> getBoundFiles(PartitionId partition) {
        return requireNonNull(bindings.get(partition), () -> partition + " has no input")
                .files();
    }

    private InputStream openBlock(Block block) throws IOException {
        return resources.registerStream(files.opener().openBlock(block));
    }

    /** Concatenates the records of {@code blockFiles}, with one of them open at a time. */
    private Iterator<Object> readBlocks(List<String> blockFiles) {
        Iterator<String> remainingFiles = blockFiles.iterator();
        return new Iterator<>() {
            private Iterator<Object> current = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!current.hasNext() && remainingFiles.hasNext()) {
                    Block block = files.getInput(remainingFiles.next());
                    try {
                        current = resources.getCodec().readRecords(openBlock(block), block.length());
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
                return current.hasNext();
            }

            @Override
            public Object next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return current.next();
            }
        };
    }

    private final class PartitionContext implements TaskContext {
        private final int partitionIndex;

        PartitionContext(int partitionIndex) {
            this.partitionIndex = partitionIndex;
        }

        @Override
        public int getPartitionIndex() {
            return partitionIndex;
        }

        @Override
        public <K, V> SpillableMap<K, V> createSpillableMap(BinaryOperator<V> mergeValues) {
            return new ExternalHashMap<>(mergeValues, resources);
        }

        @Override
        public <T> Iterator<T> sortRecords(
                Iterator<T> records, Comparator<? super T> order, ToLongFunction<? super T> prefix) {
            ExternalSorter<T> sorter = new ExternalSorter<>(order, prefix, resources);
            try {
                while (records.hasNext()) {
                    sorter.addRecord(records.next());
                }
                return sorter.drainRecords();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void setInputName(String name) {
            inputName = name;
        }
    }
}
