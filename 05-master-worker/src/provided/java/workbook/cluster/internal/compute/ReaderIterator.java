package workbook.cluster.internal.compute;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import workbook.calls.internal.task.RecordReader;

/** Adapts a {@link RecordReader} to an iterator, and converts each record. Not thread-safe. */
final class ReaderIterator<T, R> implements Iterator<R> {
    private final Function<T, R> converter;

    /** Null after the last record, so that the reader's memory can be collected. */
    private @Nullable RecordReader<T> reader;

    private @Nullable T lookahead;

    ReaderIterator(RecordReader<T> reader, Function<T, R> converter) {
        this.reader = reader;
        this.converter = converter;
    }

    @Override
    public boolean hasNext() {
        if (lookahead == null && reader != null) {
            try {
                lookahead = reader.readRecord();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (lookahead == null) {
                reader = null;
            }
        }
        return lookahead != null;
    }

    @Override
    public R next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        T record = requireNonNull(lookahead);
        lookahead = null;
        return converter.apply(record);
    }
}
