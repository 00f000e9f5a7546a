package workbook.calls.internal.task;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** Reads the next {@code length} bytes of a split's stream. Closing it leaves that stream open. Not thread-safe. */
public final class SegmentInputStream extends InputStream {
    private final InputStream in;
    private long remainingBytes;

    public SegmentInputStream(InputStream in, long length) {
        this.in = in;
        this.remainingBytes = length;
    }

    public long getRemainingBytes() {
        return remainingBytes;
    }

    @Override
    public int read() throws IOException {
        byte[] singleByte = new byte[1];
        return read(singleByte, 0, 1) < 0 ? -1 : singleByte[0] & 0xFF;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (remainingBytes == 0) {
            return -1;
        }
        int count = in.read(buffer, offset, (int) Math.min(length, remainingBytes));
        if (count < 0) {
            throw new EOFException("the split's stream is truncated");
        }
        remainingBytes -= count;
        return count;
    }
}
