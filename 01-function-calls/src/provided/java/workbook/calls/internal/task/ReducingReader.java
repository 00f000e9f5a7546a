package workbook.calls.internal.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads sorted records, and passes each group of equal ones through a reducer. Not thread-safe. */
final class ReducingReader<T> implements RecordReader<T> {
    private final RecordReader<T> sorted;
    private final Comparator<? super T> order;
    private final SortedRuns.GroupReducer<T> reducer;
    private final List<T> group = new ArrayList<>();
    private int groupIndex;
    private @Nullable T lookahead;

    ReducingReader(RecordReader<T> sorted, Comparator<? super T> order, SortedRuns.GroupReducer<T> reducer) {
        this.sorted = sorted;
        this.order = order;
        this.reducer = reducer;
    }

    @Override
    public @Nullable T readRecord() throws IOException {
        if (groupIndex == group.size()) {
            T first = lookahead == null ? sorted.readRecord() : lookahead;
            if (first == null) {
                return null;
            }
            readGroup(first);
        }
        return group.get(groupIndex++);
    }

    private void readGroup(T first) throws IOException {
        group.clear();
        groupIndex = 0;
        T next = first;
        do {
            group.add(next);
            next = sorted.readRecord();
        } while (next != null && order.compare(first, next) == 0);
        lookahead = next;
        reducer.reduceGroup(group);
    }

    @Override
    public void close() throws IOException {
        sorted.close();
    }
}
