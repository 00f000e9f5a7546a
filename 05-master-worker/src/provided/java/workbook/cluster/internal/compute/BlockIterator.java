package workbook.cluster.internal.compute;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import workbook.calls.internal.task.InterruptChecks;
import workbook.cluster.internal.code.ApplicationSigner;
import workbook.rdd.spi.UserCodeException;

/**
 * Reads the records of one block, and closes its stream after the last batch. An I/O error is thrown as an {@link
 * UncheckedIOException}. Not thread-safe.
 */
public final class BlockIterator<T> implements Iterator<T>, Closeable {
    private final InputStream in;
    private final ApplicationSigner signer;
    private final ClassLoader classLoader;
    private long remainingBytes;
    private @Nullable BatchDecoder batch;

    BlockIterator(InputStream in, long length, ApplicationSigner signer, ClassLoader classLoader) {
        this.in = in;
        this.remainingBytes = length;
        this.signer = signer;
        this.classLoader = classLoader;
    }

    @Override
    public boolean hasNext() {
        return batch != null || remainingBytes > 0;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // The block was written from records of type T, which may be null.
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        try {
            BatchDecoder current = batch == null ? readBatch() : batch;
            T record = (T) current.readValue();
            batch = current.hasMoreValues() ? current : null;
            return record;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ClassNotFoundException e) {
            throw new UserCodeException(e);
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private BatchDecoder readBatch() throws IOException {
        InterruptChecks.checkInterrupted();
        ApplicationSigner.VerifiedData frame = signer.readFrame(in, remainingBytes);
        remainingBytes -= frame.frameBytes();
        if (remainingBytes == 0) {
            close();
        }
        return new BatchDecoder(frame.data(), classLoader);
    }
}
