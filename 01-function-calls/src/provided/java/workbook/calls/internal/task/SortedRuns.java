package workbook.calls.internal.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The spill and merge of an external sort, for any record type. The caller spills sorted runs, and then reads their
 * stable merge. Not thread-safe.
 */
public final class SortedRuns<T> {
    /** A sequence of records in sort order. */
    @FunctionalInterface
    public interface Run<T> {
        RecordReader<T> open() throws IOException;
    }

    /** A run that a {@link Store} has written. */
    public record StoredRun<T>(Run<T> run, long sizeBytes) {}

    /** Stores spilled runs, in memory or in files. */
    public interface Store<T> {
        StoredRun<T> writeRun(RecordReader<T> records) throws IOException;

        /** Returns whether to merge all spilled runs into one now, to save space. */
        default boolean shouldCompact(long oldestRunBytes, long totalBytes) {
            return false;
        }
    }

    /** Combines adjacent records that the sort order considers equal. */
    @FunctionalInterface
    public interface GroupReducer<T> {
        /** Replaces the records in {@code group} with at least one combined record. */
        void reduceGroup(List<T> group);
    }

    /** The maximum number of open runs, which bounds the file handles of a job with thousands of splits. */
    private static final int MERGE_FACTOR = 64;

    private final Comparator<? super T> order;
    private final @Nullable GroupReducer<T> reducer;
    private final Store<T> store;
    private final List<Run<T>> runs = new ArrayList<>();
    private long oldestRunBytes;
    private long totalBytes;

    /** If {@code reducer} is null, a merge keeps every record. */
    public SortedRuns(Comparator<? super T> order, @Nullable GroupReducer<T> reducer, Store<T> store) {
        this.order = order;
        this.reducer = reducer;
        this.store = store;
    }

    /** Adds a run that is already stored. */
    public void addRun(Run<T> run) {
        runs.add(run);
    }

    /** Writes the sorted {@code records} to the store as a new run, and closes them. */
    public void spill(RecordReader<T> records) throws IOException {
        storeRun(records);
        if (store.shouldCompact(oldestRunBytes, totalBytes)) {
            storeRun(openMerge(removeRuns()));
        }
    }

    public int getRunCount() {
        return runs.size();
    }

    /** Removes all runs and returns their merge, which the caller must close. */
    public RecordReader<T> merge() throws IOException {
        while (runs.size() > MERGE_FACTOR) {
            List<Run<T>> inputs = removeRuns();
            for (int from = 0; from < inputs.size(); from += MERGE_FACTOR) {
                spill(openMerge(inputs.subList(from, Math.min(from + MERGE_FACTOR, inputs.size()))));
            }
        }
        return openMerge(removeRuns());
    }

    private void storeRun(RecordReader<T> records) throws IOException {
        try (records) {
            StoredRun<T> stored = store.writeRun(records);
            if (runs.isEmpty()) {
                oldestRunBytes = stored.sizeBytes();
            }
            totalBytes += stored.sizeBytes();
            runs.add(stored.run());
        }
    }

    private List<Run<T>> removeRuns() {
        List<Run<T>> removed = List.copyOf(runs);
        runs.clear();
        totalBytes = 0;
        return removed;
    }

    private RecordReader<T> openMerge(List<Run<T>> inputs) throws IOException {
        RecordReader<T> merged = SortedRunMerger.open(inputs, order);
        return reducer == null ? merged : new ReducingReader<>(merged, order, reducer);
    }
}
