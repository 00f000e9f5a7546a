package workbook.calls.internal.task;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Reads records one at a time. Not thread-safe. */
@FunctionalInterface
public interface RecordReader<T> extends Closeable {
    /** Returns the next record, or null after the last one. */
    @Nullable
    T readRecord() throws IOException;

    @Override
    default void close() throws IOException {}

    static <T> RecordReader<T> of(Iterator<T> records) {
        return () -> records.hasNext() ? records.next() : null;
    }
}
