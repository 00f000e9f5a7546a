package workbook.calls.internal.task;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * A list of words, each with a count and a repeat count: the number of times that count was emitted. Entries are
 * contiguous in one array and addressed by offset, so the garbage collector has no references to trace. A word's UTF-8
 * is packed eight bytes per cell, so most words are hashed and compared in one operation. Not thread-safe.
 */
final class PackedWordCounts {
    // Cell offsets within an entry. SIZES has the repeat count in its high 32 bits, and the word length in its low 32.
    private static final int COUNT = 0;
    private static final int SIZES = 1;
    private static final int WORD = 2;

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private long[] cells = new long[128];
    private int endOffset;
    private int size;

    /** Appends {@code word} and {@code count} with a repeat count of 1. */
    void addWord(String word, long count) {
        // An ASCII word needs no encoding, so most words are not copied.
        if (!packWord(word)) {
            packWord(new String(word.getBytes(UTF_8), ISO_8859_1));
        }
        setCount(endOffset, count, 1);
        endOffset = getNextEntry(endOffset);
        size++;
    }

    /** Appends the word at {@code otherEntry} with a repeat count of 0, and returns the new entry's offset. */
    int copyWordFrom(PackedWordCounts other, int otherEntry) {
        int entry = endOffset;
        ensureCapacity(other.getWordLength(otherEntry));
        System.arraycopy(other.cells, otherEntry, cells, entry, other.getNextEntry(otherEntry) - otherEntry);
        setCount(entry, other.getCount(otherEntry), 0);
        endOffset = getNextEntry(entry);
        size++;
        return entry;
    }

    long getCount(int entry) {
        return cells[entry + COUNT];
    }

    int getRepeatCount(int entry) {
        return (int) (cells[entry + SIZES] >>> 32);
    }

    void setCount(int entry, long count, int repeats) {
        cells[entry + COUNT] = count;
        cells[entry + SIZES] = ((long) repeats << 32) | getWordLength(entry);
    }

    byte[] getWord(int entry) {
        byte[] word = new byte[getWordLength(entry)];
        for (int i = 0; i < word.length; i++) {
            word[i] = (byte) (cells[entry + WORD + (i >> 3)] >>> (8 * (i & 7)));
        }
        return word;
    }

    boolean hasSameWord(int entry, PackedWordCounts other, int otherEntry) {
        int length = getWordLength(entry);
        if (length != other.getWordLength(otherEntry)) {
            return false;
        }
        int cell = 0;
        while (cells[entry + WORD + cell] == other.cells[otherEntry + WORD + cell]) {
            if (++cell == computeCellCount(length)) {
                return true;
            }
        }
        return false;
    }

    int[] computeHashes() {
        int[] hashes = new int[size];
        for (int i = 0, entry = 0; i < size; i++, entry = getNextEntry(entry)) {
            hashes[i] = computeHash(entry);
        }
        return hashes;
    }

    /** Avoids {@code String.hashCode}, under which large sets of words, such as Aa and BB, collide. */
    private int computeHash(int entry) {
        long hash = getWordLength(entry);
        int cell = entry + WORD;
        do {
            hash = (hash ^ cells[cell]) * GOLDEN_RATIO;
            hash ^= hash >>> 32;
        } while (++cell < getNextEntry(entry));
        return (int) ((hash * GOLDEN_RATIO) >>> 32);
    }

    /** Returns the offset after {@code entry}. The first entry is at 0, and the last one ends at {@link #endOffset}. */
    int getNextEntry(int entry) {
        return entry + WORD + computeCellCount(getWordLength(entry));
    }

    int getEndOffset() {
        return endOffset;
    }

    long getSizeBytes() {
        return (long) endOffset * Long.BYTES;
    }

    void clear() {
        endOffset = 0;
        size = 0;
    }

    /** Writes one byte per character after the last entry, and returns whether {@code word} is ASCII. */
    private boolean packWord(String word) {
        int length = word.length();
        ensureCapacity(length);
        int allBits = 0;
        int next = endOffset + WORD;
        long cell = 0;
        for (int i = 0; i < length; i++) {
            if (i > 0 && (i & 7) == 0) {
                cells[next++] = cell;
                cell = 0;
            }
            char character = word.charAt(i);
            allBits |= character;
            cell |= (long) character << (8 * (i & 7));
        }
        cells[next] = cell;
        cells[endOffset + SIZES] = length;
        return allBits < 0x80;
    }

    private void ensureCapacity(int length) {
        int requiredCapacity = endOffset + WORD + computeCellCount(length);
        if (requiredCapacity > cells.length) {
            cells = Arrays.copyOf(cells, requiredCapacity + endOffset);
        }
    }

    private int getWordLength(int entry) {
        return (int) cells[entry + SIZES];
    }

    /** Returns the number of cells for a word of {@code length} bytes, which is at least 1. */
    private static int computeCellCount(int length) {
        return (Math.max(length, 1) + 7) >> 3;
    }
}
