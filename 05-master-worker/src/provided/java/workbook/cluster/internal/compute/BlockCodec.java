package workbook.cluster.internal.compute;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.function.UnaryOperator;
import workbook.calls.internal.task.InterruptChecks;
import workbook.cluster.internal.code.ApplicationSigner;

/**
 * Converts an application's records and closures to and from blocks. A block is a sequence of signed frames, and each
 * frame is verified before it is deserialized. Thread-safe.
 */
public final class BlockCodec {
    /** Large enough to amortize a frame's MAC, and small enough to keep one in memory per open run. */
    static final int BATCH_BYTES = 32 << 10;

    private final ApplicationSigner signer;
    private final ClassLoader classLoader;

    public BlockCodec(ApplicationSigner signer, ClassLoader classLoader) {
        this.signer = signer;
        this.classLoader = classLoader;
    }

    /** Writes {@code records} as one block, and returns its length. */
    public long writeRecords(Iterator<?> records, OutputStream out) throws IOException {
        BatchEncoder encoder = new BatchEncoder();
        long length = 0;
        while (records.hasNext()) {
            encoder.writeValue(records.next());
            if (encoder.getSizeBytes() >= BATCH_BYTES || !records.hasNext()) {
                byte[] frame = finishFrame(encoder);
                out.write(frame);
                length += frame.length;
            }
        }
        return length;
    }

    /** Returns a reader of the block that is the next {@code length} bytes of {@code in}. */
    public <T> BlockIterator<T> readRecords(InputStream in, long length) {
        return new BlockIterator<>(in, length, signer, classLoader);
    }

    /** Returns a block with the Java serialization of {@code object}, after applying {@code replacer} to each part. */
    public byte[] writeObject(Object object, UnaryOperator<Object> replacer) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object part) {
                return replacer.apply(part);
            }
        }) {
            out.writeObject(object);
        }
        return signer.createFrame(bytes.toByteArray());
    }

    /** Reads a block of {@link #writeObject}, and applies {@code resolver} to each deserialized part. */
    public Object readObject(InputStream in, long length, UnaryOperator<Object> resolver) throws IOException {
        InputStream verified =
                new ByteArrayInputStream(signer.readFrame(in, length).data());
        try (ObjectInputStream objects = new ApplicationObjectInput(verified, classLoader, resolver)) {
            return objects.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException("the application has no class " + e.getMessage(), e);
        }
    }

    byte[] finishFrame(BatchEncoder encoder) throws IOException {
        InterruptChecks.checkInterrupted();
        return signer.createFrame(encoder.finishBatch());
    }
}
