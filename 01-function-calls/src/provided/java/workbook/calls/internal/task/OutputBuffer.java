package workbook.calls.internal.task;

import java.io.IOException;
import java.io.OutputStream;

/** Buffers and counts bytes. Not thread-safe, which avoids the lock in {@code BufferedOutputStream}. */
final class OutputBuffer {
    private final OutputStream out;
    private final byte[] buffer = new byte[16 * 1024];
    private int bufferedBytes;
    private long flushedBytes;

    OutputBuffer(OutputStream out) {
        this.out = out;
    }

    void write(int oneByte) throws IOException {
        if (bufferedBytes == buffer.length) {
            flush();
        }
        buffer[bufferedBytes++] = (byte) oneByte;
    }

    void write(byte[] bytes) throws IOException {
        for (int copied = 0; copied < bytes.length; ) {
            if (bufferedBytes == buffer.length) {
                flush();
            }
            int length = Math.min(bytes.length - copied, buffer.length - bufferedBytes);
            System.arraycopy(bytes, copied, buffer, bufferedBytes, length);
            bufferedBytes += length;
            copied += length;
        }
    }

    /** Returns the number of bytes written, including buffered bytes. */
    long getPosition() {
        return flushedBytes + bufferedBytes;
    }

    void flush() throws IOException {
        out.write(buffer, 0, bufferedBytes);
        flushedBytes += bufferedBytes;
        bufferedBytes = 0;
    }
}
