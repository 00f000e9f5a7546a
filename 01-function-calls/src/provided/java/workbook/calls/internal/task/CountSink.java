package workbook.calls.internal.task;

import java.io.IOException;

/** Consumes UTF-8 words and their counts. An implementation may retain the {@code word} array. */
@FunctionalInterface
interface CountSink {
    void addCount(byte[] word, long count) throws IOException;
}
