package workbook.cluster.internal.compute;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToLongFunction;
import workbook.calls.internal.task.RadixSort;
import workbook.calls.internal.task.RecordReader;
import workbook.calls.internal.task.SortedRuns;

/** A stable sort of non-null records that spills sorted runs when it exceeds its memory. Not thread-safe. */
final class ExternalSorter<T> {
    /** A reference in the buffer and in the sorted list, and the sort's keys. */
    private static final int RECORD_OVERHEAD_BYTES = 28;

    private final Comparator<? super T> order;
    private final ToLongFunction<? super T> prefix;
    private final SortedRuns<T> spills;
    private final TaskMemory.Reservation reservation;
    private final SizeEstimator estimator = new SizeEstimator();
    private List<T> buffer = new ArrayList<>();
    private long sizeBytes;

    /** {@code prefix} is as in {@link RadixSort#sortRecords}. */
    ExternalSorter(Comparator<? super T> order, ToLongFunction<? super T> prefix, TaskResources resources) {
        this.order = order;
        this.prefix = prefix;
        this.spills =
                new SortedRuns<>(order, null, resources.<T, T>createSpillStore(record -> record, record -> record));
        this.reservation = resources.getMemory().createReservation();
    }

    void addRecord(T record) throws IOException {
        buffer.add(requireNonNull(record, "cannot sort a null record"));
        sizeBytes += RECORD_OVERHEAD_BYTES + estimator.estimateBytes(record);
        if (!reservation.resize(sizeBytes)) {
            spills.spill(drainBuffer());
        }
    }

    /** Returns all records in order. The sorter must not be used afterwards. */
    Iterator<T> drainRecords() throws IOException {
        RecordReader<T> sorted = drainBuffer();
        if (spills.getRunCount() == 0) {
            return new ReaderIterator<>(sorted, record -> record);
        }
        spills.spill(sorted);
        return new ReaderIterator<>(spills.merge(), record -> record);
    }

    /** Returns a reader of the buffered records in order, which releases their memory at its end. */
    private RecordReader<T> drainBuffer() {
        Iterator<T> sorted = RadixSort.sortRecords(buffer, prefix, order).iterator();
        buffer = new ArrayList<>();
        sizeBytes = 0;
        return () -> {
            if (sorted.hasNext()) {
                return sorted.next();
            }
            reservation.release();
            return null;
        };
    }
}
