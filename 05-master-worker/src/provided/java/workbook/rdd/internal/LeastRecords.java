package workbook.rdd.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Keeps the {@code count} least records, in memory for twice as many. Ties keep their order. Not thread-safe. */
public final class LeastRecords<T> {
    private final int count;
    private final Comparator<T> order;
    private final List<T> records = new ArrayList<>();
    private boolean truncated;

    public LeastRecords(int count, Comparator<T> order) {
        if (count < 0) {
            throw new IllegalArgumentException("The number of records must not be negative: " + count);
        }
        this.count = count;
        this.order = order;
    }

    /** Requires a positive {@code count}. */
    public void addRecord(T record) {
        if (!truncated || order.compare(record, records.get(count - 1)) < 0) {
            records.add(record);
            if (records.size() == 2L * count) {
                sortAndTruncate();
            }
        }
    }

    public List<T> toSortedList() {
        sortAndTruncate();
        return new ArrayList<>(records);
    }

    private void sortAndTruncate() {
        records.sort(order);
        if (records.size() > count) {
            records.subList(count, records.size()).clear();
            truncated = true;
        }
    }
}
