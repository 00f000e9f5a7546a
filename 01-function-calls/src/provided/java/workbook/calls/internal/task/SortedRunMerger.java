package workbook.calls.internal.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * A k-way merge of sorted runs. It is stable: equal records are read in the order of their runs. All runs are open at
 * once. Not thread-safe.
 */
final class SortedRunMerger<T> implements RecordReader<T> {
    private record RunCursor<T>(T current, int runIndex) {}

    private final List<RecordReader<T>> readers = new ArrayList<>();
    private final PriorityQueue<RunCursor<T>> heads;

    private SortedRunMerger(Comparator<? super T> order) {
        this.heads = new PriorityQueue<>((first, second) -> {
            int comparison = order.compare(first.current(), second.current());
            return comparison != 0 ? comparison : first.runIndex() - second.runIndex();
        });
    }

    static <T> RecordReader<T> open(List<SortedRuns.Run<T>> runs, Comparator<? super T> order) throws IOException {
        SortedRunMerger<T> merger = new SortedRunMerger<>(order);
        try {
            for (SortedRuns.Run<T> run : runs) {
                merger.readers.add(run.open());
                merger.advanceReader(merger.readers.size() - 1);
            }
            return merger;
        } catch (IOException | RuntimeException e) {
            merger.close();
            throw e;
        }
    }

    @Override
    public @Nullable T readRecord() throws IOException {
        RunCursor<T> head = heads.poll();
        if (head == null) {
            return null;
        }
        advanceReader(head.runIndex());
        return head.current();
    }

    private void advanceReader(int runIndex) throws IOException {
        T next = readers.get(runIndex).readRecord();
        if (next != null) {
            heads.add(new RunCursor<>(next, runIndex));
        }
    }

    @Override
    public void close() throws IOException {
        for (RecordReader<T> reader : readers) {
            reader.close();
        }
    }
}
