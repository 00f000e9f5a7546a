package workbook.calls.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import workbook.calls.api.MapReduce;

/**
 * Reduces a map task's pairs before the shuffle, so that each distinct word is transferred once. When its hash table is
 * full, it spills the words into sorted runs, which need far less memory. Not thread-safe.
 */
final class Combiner implements MapReduce.Emitter {
    /** Sorting a full table needs about four times this much additional memory. */
    private static final int TABLE_BYTES = 8 << 20;

    private final MapReduce functions;
    private final List<InMemorySortedRuns> partitions;
    private final PackedWordCounts batch = new PackedWordCounts();
    private final PackedWordCounts counts = new PackedWordCounts();
    private final WordTable table = new WordTable(counts);

    Combiner(MapReduce functions, int reducerCount) {
        this.functions = functions;
        this.partitions = Stream.generate(() -> new InMemorySortedRuns(functions))
                .limit(reducerCount)
                .toList();
    }

    @Override
    public void emit(String word, long count) {
        batch.addWord(word, count);
    }

    /** Adds the pairs emitted since the previous call to the hash table, and spills it if it is full. */
    void combineBatch() throws IOException {
        int emitted = 0;
        for (int entry : table.findOrAddAll(batch)) {
            addCount(entry, batch.getCount(emitted));
            emitted = batch.getNextEntry(emitted);
        }
        batch.clear();
        if (counts.getSizeBytes() > TABLE_BYTES) {
            spill();
        }
    }

    /** If {@code count} equals the stored count, only increments the repeat count: one bulk reduce is much faster. */
    private void addCount(int entry, long count) {
        int repeats = counts.getRepeatCount(entry);
        if (counts.getCount(entry) == count && repeats < Integer.MAX_VALUE) {
            counts.setCount(entry, count, repeats + 1);
        } else {
            String word = new String(counts.getWord(entry), UTF_8);
            counts.setCount(entry, functions.reduce(word, List.of(computeTotal(word, entry), count)), 1);
        }
    }

    /** Writes one sorted run per reducer to {@code out}. */
    PartitionIndex writeTo(OutputBuffer out) throws IOException {
        spill();
        List<Long> ends = new ArrayList<>();
        for (InMemorySortedRuns partition : partitions) {
            partition.writeTo(out);
            ends.add(out.getPosition());
        }
        return new PartitionIndex(ends);
    }

    private void spill() throws IOException {
        List<List<WordCountRecord>> groups = Stream.<List<WordCountRecord>>generate(ArrayList::new)
                .limit(partitions.size())
                .toList();
        for (int entry = 0; entry < counts.getEndOffset(); entry = counts.getNextEntry(entry)) {
            addToPartitionGroup(entry, groups);
        }
        table.clear();
        for (int partition = 0; partition < groups.size(); partition++) {
            List<WordCountRecord> group = groups.get(partition);
            if (!group.isEmpty()) {
                partitions
                        .get(partition)
                        .addRun(RadixSort.sortRecords(group, record -> record.prefix, Comparator.naturalOrder()));
            }
        }
    }

    private void addToPartitionGroup(int entry, List<List<WordCountRecord>> groups) {
        byte[] bytes = counts.getWord(entry);
        String word = new String(bytes, UTF_8);
        int partition = functions.getPartition(word, groups.size());
        if (partition < 0 || partition >= groups.size()) {
            throw new IllegalStateException(
                    "getPartition returned " + partition + ", but partitions range from 0 to " + (groups.size() - 1));
        }
        groups.get(partition).add(new WordCountRecord(bytes, computeTotal(word, entry)));
    }

    private long computeTotal(String word, int entry) {
        return functions.reduce(word, Collections.nCopies(counts.getRepeatCount(entry), counts.getCount(entry)));
    }
}
