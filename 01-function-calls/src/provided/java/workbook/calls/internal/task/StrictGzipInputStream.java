package workbook.calls.internal.task;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Decompresses every member of a gzip file, and throws {@link ZipException} if other bytes follow the last one. Hadoop
 * fails on those too, but {@link GZIPInputStream} ignores them, and so would lose appended text or a member whose
 * header is truncated. Not thread-safe.
 */
public final class StrictGzipInputStream extends GZIPInputStream {
    private static final int BUFFER_BYTES = 8 * 1024;
    private static final int TRAILER_BYTES = 8;

    private final SegmentInputStream compressed;
    private long remainingAfterFill;

    public StrictGzipInputStream(SegmentInputStream compressed) throws IOException {
        super(compressed, BUFFER_BYTES);
        this.compressed = compressed;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        remainingAfterFill = compressed.getRemainingBytes();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        if (count < 0 && remainingAfterFill + inf.getRemaining() != TRAILER_BYTES) {
            // The superclass also swallows an I/O error in a header. Reading on throws that instead.
            compressed.transferTo(OutputStream.nullOutputStream());
            throw new ZipException("unexpected bytes after the last gzip member");
        }
        return count;
    }
}
