package workbook.cli.testjvm;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Retains the last bytes written, and calls {@code onLimitExceeded} after more than {@code maxBytes}. Thread-safe. */
final class TailOutputStream extends OutputStream {
    private static final int CAPACITY_BYTES = 2048;

    private final byte[] ringBuffer = new byte[CAPACITY_BYTES];
    private final long maxBytes;
    private final Runnable onLimitExceeded;
    private long writtenBytes;

    TailOutputStream(long maxBytes, Runnable onLimitExceeded) {
        this.maxBytes = maxBytes;
        this.onLimitExceeded = onLimitExceeded;
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        for (int i = 0; i < length; i++) {
            ringBuffer[(int) (writtenBytes++ % CAPACITY_BYTES)] = bytes[offset + i];
        }
        if (writtenBytes > maxBytes) {
            onLimitExceeded.run();
        }
    }

    /** Returns the retained bytes as text and resets the stream. */
    synchronized String drainText() {
        ByteArrayOutputStream tail = new ByteArrayOutputStream();
        for (long position = Math.max(0, writtenBytes - CAPACITY_BYTES); position < writtenBytes; position++) {
            tail.write(ringBuffer[(int) (position % CAPACITY_BYTES)]);
        }
        writtenBytes = 0;
        return tail.toString(StandardCharsets.UTF_8);
    }
}
