package workbook.calls.internal.task;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads the format of {@link SortedRunWriter}. A truncated run throws {@link EOFException}. Not thread-safe. */
final class SortedRunReader implements RecordReader<WordCountRecord> {
    private static final long MAX_WORD_BYTES = 3L * WordTokenizer.MAX_WORD_LENGTH;

    private final InputStream in;
    private final byte[] buffer = new byte[8 * 1024];
    private int position;
    private int limit;
    private boolean started;

    SortedRunReader(InputStream in) {
        this.in = in;
    }

    @Override
    public @Nullable WordCountRecord readRecord() throws IOException {
        if (!started && readVarLong() != SortedRunWriter.VERSION) {
            throw new IOException("a sorted run has an unknown format version");
        }
        started = true;
        long length = readVarLong() - 1;
        if (length == -1) {
            return null;
        }
        if (length < 0 || length > MAX_WORD_BYTES) {
            throw new IOException("a sorted run is corrupt: invalid word length");
        }
        byte[] word = new byte[(int) length];
        for (int copied = 0; copied < word.length; ) {
            fillBuffer();
            int count = Math.min(word.length - copied, limit - position);
            System.arraycopy(buffer, position, word, copied, count);
            position += count;
            copied += count;
        }
        return new WordCountRecord(word, readVarLong());
    }

    private long readVarLong() throws IOException {
        long number = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            fillBuffer();
            byte next = buffer[position++];
            number |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return number;
            }
        }
        throw new IOException("a sorted run is corrupt: invalid variable-length integer");
    }

    private void fillBuffer() throws IOException {
        if (position == limit) {
            InterruptChecks.checkInterrupted();
            position = 0;
            limit = in.read(buffer);
            if (limit <= 0) {
                throw new EOFException("a sorted run is truncated");
            }
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
