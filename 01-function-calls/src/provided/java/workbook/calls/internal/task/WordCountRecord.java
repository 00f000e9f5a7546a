package workbook.calls.internal.task;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** A UTF-8 word and its count. Records are ordered by the word's bytes, like Hadoop's {@code Text}. */
final class WordCountRecord implements Comparable<WordCountRecord> {
    final byte[] word;
    final long count;

    /** The word's first eight bytes, which decide most comparisons without an array access. */
    final long prefix;

    WordCountRecord(byte[] word, long count) {
        this.word = word;
        this.count = count;
        long first = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            first = (first << 8) | (i < word.length ? word[i] & 0xFF : 0);
        }
        this.prefix = first;
    }

    static void writeAll(List<WordCountRecord> counts, CountSink out) throws IOException {
        for (WordCountRecord next : counts) {
            out.addCount(next.word, next.count);
        }
    }

    @Override
    public int compareTo(WordCountRecord other) {
        int order = Long.compareUnsigned(prefix, other.prefix);
        return order != 0 ? order : Arrays.compareUnsigned(word, other.word);
    }
}
