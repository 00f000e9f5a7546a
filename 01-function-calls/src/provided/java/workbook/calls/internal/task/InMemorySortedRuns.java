package workbook.calls.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import workbook.calls.api.MapReduce;

/**
 * Sorted runs of word counts that spill to memory, where a word needs a few bytes more than its length. The runs are
 * merged when their total size exceeds a multiple of the oldest run's, so memory use is proportional to the number of
 * distinct words. Not thread-safe.
 */
final class InMemorySortedRuns implements SortedRuns.Store<WordCountRecord> {
    /** Frequent merges cost more than storing some words in several runs. */
    private static final int MERGE_THRESHOLD_FACTOR = 4;

    private final MapReduce functions;
    private final SortedRuns<WordCountRecord> runs;
    private MemoryRun newestRun = new MemoryRun();

    InMemorySortedRuns(MapReduce functions) {
        this.functions = functions;
        this.runs = new SortedRuns<>(Comparator.naturalOrder(), this::reduceCounts, this);
    }

    /** Merges {@code sources} into {@code out}, and reduces the counts of equal words. */
    static void mergeRuns(List<SortedRunSource> sources, MapReduce functions, CountSink out) throws IOException {
        InMemorySortedRuns merged = new InMemorySortedRuns(functions);
        sources.forEach(source -> merged.runs.addRun(() -> new SortedRunReader(source.open())));
        merged.mergeInto(out);
    }

    void addRun(List<WordCountRecord> sortedRecords) throws IOException {
        runs.spill(RecordReader.of(sortedRecords.iterator()));
    }

    /** Writes all runs to {@code out} as one merged run. */
    void writeTo(OutputBuffer out) throws IOException {
        if (runs.getRunCount() == 1) {
            for (byte[] block : newestRun.blocks) {
                out.write(block);
            }
        } else {
            SortedRunWriter.writeRun(this::mergeInto, out);
        }
    }

    @Override
    public SortedRuns.StoredRun<WordCountRecord> writeRun(RecordReader<WordCountRecord> records) throws IOException {
        MemoryRun run = new MemoryRun();
        OutputBuffer out = new OutputBuffer(run);
        SortedRunWriter.writeRun(sink -> copyRecords(records, sink), out);
        out.flush();
        newestRun = run;
        return new SortedRuns.StoredRun<>(run, out.getPosition());
    }

    @Override
    public boolean shouldCompact(long oldestRunBytes, long totalBytes) {
        return totalBytes > MERGE_THRESHOLD_FACTOR * oldestRunBytes;
    }

    private void mergeInto(CountSink out) throws IOException {
        try (RecordReader<WordCountRecord> merged = runs.merge()) {
            copyRecords(merged, out);
        }
    }

    private void reduceCounts(List<WordCountRecord> group) {
        List<Long> counts = new ArrayList<>(group.size());
        for (WordCountRecord next : group) {
            counts.add(next.count);
        }
        byte[] word = group.getFirst().word;
        group.clear();
        group.add(new WordCountRecord(word, functions.reduce(new String(word, UTF_8), counts)));
    }

    private static void copyRecords(RecordReader<WordCountRecord> records, CountSink out) throws IOException {
        for (WordCountRecord next = records.readRecord(); next != null; next = records.readRecord()) {
            out.addCount(next.word, next.count);
        }
    }

    /** Stores a run in small blocks, so that growing it never copies it. */
    private static final class MemoryRun extends OutputStream implements SortedRuns.Run<WordCountRecord> {
        private final List<byte[]> blocks = new ArrayList<>();

        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] block, int offset, int length) {
            blocks.add(Arrays.copyOfRange(block, offset, offset + length));
        }

        @Override
        public RecordReader<WordCountRecord> open() {
            return new SortedRunReader(new SequenceInputStream(Collections.enumeration(
                    blocks.stream().map(ByteArrayInputStream::new).toList())));
        }
    }
}
