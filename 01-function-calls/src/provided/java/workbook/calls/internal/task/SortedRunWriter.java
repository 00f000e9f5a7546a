package workbook.calls.internal.task;

import java.io.IOException;

/**
 * Writes one sorted run: a version byte; for each word, its length plus one, its bytes and its count; then a zero.
 * Numbers are variable-length, with seven bits per byte, least significant first. Not thread-safe.
 */
final class SortedRunWriter implements CountSink {
    /** Writes the records of a run in sorted order. */
    @FunctionalInterface
    interface RunContent {
        void writeTo(CountSink run) throws IOException;
    }

    static final int VERSION = 1;

    private final OutputBuffer out;

    private SortedRunWriter(OutputBuffer out) {
        this.out = out;
    }

    static void writeRun(RunContent content, OutputBuffer out) throws IOException {
        out.write(VERSION);
        content.writeTo(new SortedRunWriter(out));
        out.write(0);
    }

    @Override
    public void addCount(byte[] word, long count) throws IOException {
        writeVarLong(word.length + 1L);
        out.write(word);
        writeVarLong(count);
    }

    private void writeVarLong(long number) throws IOException {
        long remaining = number;
        for (; (remaining & ~0x7FL) != 0; remaining >>>= 7) {
            out.write((int) remaining | 0x80);
        }
        out.write((int) remaining);
    }
}
