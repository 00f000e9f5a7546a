package workbook.calls.internal.task;

import java.util.Arrays;

/**
 * A hash table that gives each distinct word one entry in a {@link PackedWordCounts}. A lookup accesses two memory
 * locations, where a {@code HashMap} accesses five. Not thread-safe.
 */
final class WordTable {
    private final PackedWordCounts entries;

    /**
     * Open addressing. A slot has the hash in its high 32 bits and the entry's offset plus one in its low 32, or is 0.
     */
    private long[] slots = new long[64];

    private int size;

    /** Prevents the JIT compiler from eliminating the reads in {@link #prefetchSlots}. */
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    WordTable(PackedWordCounts entries) {
        this.entries = entries;
    }

    /** Returns the table entry of each word in {@code batch}, in order. A new entry has a repeat count of 0. */
    int[] findOrAddAll(PackedWordCounts batch) {
        int[] found = batch.computeHashes();
        prefetchSlots(found);
        int next = 0;
        for (int i = 0; i < found.length; i++) {
            found[i] = findOrAddEntry(batch, next, found[i]);
            next = batch.getNextEntry(next);
        }
        return found;
    }

    void clear() {
        Arrays.fill(slots, 0);
        entries.clear();
        size = 0;
    }

    /**
     * Loads the slots of {@code hashes} into the CPU cache. A lookup is dominated by memory latency, and these reads
     * are independent, so the processor overlaps them.
     */
    private void prefetchSlots(int[] hashes) {
        long sum = 0;
        for (int hash : hashes) {
            sum += entries.getRepeatCount(Math.max(0, (int) slots[hash & (slots.length - 1)] - 1));
        }
        prefetched = sum;
    }

    private int findOrAddEntry(PackedWordCounts batch, int batchEntry, int hash) {
        int mask = slots.length - 1;
        int index = hash & mask;
        for (long slot = slots[index]; slot != 0; slot = slots[index]) {
            int entry = (int) slot - 1;
            if ((int) (slot >>> 32) == hash && entries.hasSameWord(entry, batch, batchEntry)) {
                return entry;
            }
            index = (index + 1) & mask;
        }
        int entry = entries.copyWordFrom(batch, batchEntry);
        slots[index] = ((long) hash << 32) | (entry + 1);
        if (++size > slots.length / 2) {
            growTable();
        }
        return entry;
    }

    private void growTable() {
        long[] old = slots;
        slots = new long[2 * old.length];
        int mask = slots.length - 1;
        for (long slot : old) {
            if (slot != 0) {
                int index = (int) (slot >>> 32) & mask;
                while (slots[index] != 0) {
                    index = (index + 1) & mask;
                }
                slots[index] = slot;
            }
        }
    }
}
