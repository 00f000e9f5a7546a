package workbook.cluster.internal.compute;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;
import workbook.calls.internal.task.RecordReader;
import workbook.calls.internal.task.SortedRuns;
import workbook.rdd.Tuple2;
import workbook.rdd.spi.KeyHashing;
import workbook.rdd.spi.SpillableMap;

/**
 * A {@link SpillableMap} whose spills are sorted by hash code, since keys need not be comparable. It also drains in
 * that order if it never spilled, so a task's output does not depend on its executor's memory. Not thread-safe.
 */
final class ExternalHashMap<K, V> implements SpillableMap<K, V> {
    private static final int INITIAL_SLOTS = 64;
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    /** Up to four slots, and the spare capacity and the references of {@code keysAndValues}. */
    private static final int ENTRY_OVERHEAD_BYTES = 48;

    private static final int MAX_SAMPLED_ENTRIES = 32;
    private static final int MAX_PUTS_PER_SAMPLE = 2048;

    private record HashEntry<K, V>(int hash, K key, V value) {}

    private final BinaryOperator<V> mergeValues;
    private final SortedRuns<HashEntry<K, V>> spills;
    private final TaskMemory.Reservation reservation;
    private final SizeEstimator estimator = new SizeEstimator();

    /**
     * Open addressing, so that a probe follows no reference. A slot has the hash code in its high 32 bits and the
     * entry's index plus one in its low 32, or is 0.
     */
    private long[] slots = new long[INITIAL_SLOTS];

    /** The key and the value of each entry, in insertion order. */
    private @Nullable Object[] keysAndValues = new Object[INITIAL_SLOTS];

    private int size;
    private long putCount;
    private long nextSamplePutCount;

    // The latest lookup, which containsKey, get and put share.
    private @Nullable Object lookupKey = this;
    private int lookupHash;
    private int lookupSlot;

    ExternalHashMap(BinaryOperator<V> mergeValues, TaskResources resources) {
        this.mergeValues = mergeValues;
        this.spills = new SortedRuns<>(
                (first, second) -> Integer.compare(first.hash, second.hash),
                this::mergeEqualKeys,
                resources.<HashEntry<K, V>, Tuple2<K, V>>createSpillStore(
                        entry -> new Tuple2<>(entry.key, entry.value),
                        pair -> new HashEntry<>(KeyHashing.computeHash(pair._1()), pair._1(), pair._2())));
        this.reservation = resources.getMemory().createReservation();
    }

    @Override
    public boolean containsKey(K key) {
        return findEntry(key) >= 0;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // Returns null for an absent key, as documented.
    public V get(K key) {
        int entry = findEntry(key);
        return entry < 0 ? null : (V) keysAndValues[2 * entry + 1];
    }

    @Override
    public void put(K key, V value) {
        int entry = findEntry(key);
        if (entry < 0) {
            addEntry(key, value);
        } else {
            keysAndValues[2 * entry + 1] = value;
        }
        lookupKey = this;
        if (++putCount >= nextSamplePutCount) {
            spillIfFull();
        }
    }

    @Override
    public <R> Iterator<R> drainEntries(BiFunction<K, V, R> recordFactory) {
        RecordReader<HashEntry<K, V>> sorted = drainTable();
        if (spills.getRunCount() > 0) {
            try {
                spills.spill(sorted);
                sorted = spills.merge();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new ReaderIterator<>(sorted, entry -> recordFactory.apply(entry.key, entry.value));
    }

    /** Returns the index of the entry for {@code key}, or -1. */
    @SuppressWarnings("ReferenceEquality") // Identity detects a repeated lookup without hashing the key.
    private int findEntry(K key) {
        if (key != lookupKey) {
            lookupKey = key;
            lookupHash = KeyHashing.computeHash(key);
            lookupSlot = findSlot(lookupHash, key);
        }
        return getEntryIndex(slots[lookupSlot]);
    }

    /** Returns the index of the slot that has {@code key}, or else of the free slot for it. */
    private int findSlot(int hash, K key) {
        int index = getFirstProbe(hash);
        for (long slot = slots[index]; slot != 0; slot = slots[index]) {
            if (getHash(slot) == hash && Objects.equals(key, keysAndValues[2 * getEntryIndex(slot)])) {
                break;
            }
            index = (index + 1) & (slots.length - 1);
        }
        return index;
    }

    private void addEntry(K key, V value) {
        keysAndValues[2 * size] = key;
        keysAndValues[2 * size + 1] = value;
        slots[lookupSlot] = ((long) lookupHash << Integer.SIZE) | ++size;
        if (2 * size == slots.length) {
            growTable();
        }
    }

    private void growTable() {
        long[] oldSlots = slots;
        slots = new long[2 * oldSlots.length];
        keysAndValues = Arrays.copyOf(keysAndValues, slots.length);
        for (long slot : oldSlots) {
            if (slot != 0) {
                int index = getFirstProbe(getHash(slot));
                while (slots[index] != 0) {
                    index = (index + 1) & (slots.length - 1);
                }
                slots[index] = slot;
            }
        }
    }

    /** Uses the product's high bits, because the keys of one partition share the low bits of their hash codes. */
    private int getFirstProbe(int hash) {
        return (hash * GOLDEN_RATIO) >>> (Integer.numberOfLeadingZeros(slots.length) + 1);
    }

    private static int getHash(long slot) {
        return (int) (slot >> Integer.SIZE);
    }

    private static int getEntryIndex(long slot) {
        return (int) slot - 1;
    }

    /** Estimates the size from a sample, because a value can grow in place. */
    private void spillIfFull() {
        int stride = Math.ceilDiv(size, MAX_SAMPLED_ENTRIES);
        long sampledBytes = 0;
        int sampledCount = 0;
        for (int entry = size - 1; entry >= 0; entry -= stride, sampledCount++) {
            sampledBytes += estimator.estimateBytes(keysAndValues[2 * entry])
                    + estimator.estimateBytes(keysAndValues[2 * entry + 1]);
        }
        if (!reservation.resize((ENTRY_OVERHEAD_BYTES + sampledBytes / sampledCount) * size)) {
            try {
                spills.spill(drainTable());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        nextSamplePutCount = putCount + Math.min(putCount / 4, MAX_PUTS_PER_SAMPLE);
    }

    /** Empties the table, and returns a reader of its entries by hash code, which releases their memory at its end. */
    private RecordReader<HashEntry<K, V>> drainTable() {
        long[] sortedSlots = slots;
        @Nullable Object[] drained = keysAndValues;
        int entryCount = 0;
        for (long slot : sortedSlots) {
            if (slot != 0) {
                sortedSlots[entryCount++] = slot;
            }
        }
        Arrays.sort(sortedSlots, 0, entryCount);
        int drainedCount = size;
        slots = new long[INITIAL_SLOTS];
        keysAndValues = new Object[INITIAL_SLOTS];
        size = 0;
        putCount = 0;
        return new RecordReader<>() {
            private int position;

            @Override
            @SuppressWarnings({"unchecked", "NullAway"}) // put stores only a K and a V.
            public @Nullable HashEntry<K, V> readRecord() {
                if (position < drainedCount) {
                    long slot = sortedSlots[position++];
                    int entry = getEntryIndex(slot);
                    return new HashEntry<>(getHash(slot), (K) drained[2 * entry], (V) drained[2 * entry + 1]);
                }
                reservation.release();
                return null;
            }
        };
    }

    /** Merges the values of equal keys in {@code group}, whose entries have one hash code. */
    private void mergeEqualKeys(List<HashEntry<K, V>> group) {
        int distinctCount = 0;
        for (int index = 0; index < group.size(); index++) {
            HashEntry<K, V> entry = group.get(index);
            int match = 0;
            while (match < distinctCount && !Objects.equals(group.get(match).key, entry.key)) {
                match++;
            }
            if (match == distinctCount) {
                group.set(distinctCount++, entry);
            } else {
                HashEntry<K, V> earlier = group.get(match);
                group.set(
                        match,
                        new HashEntry<>(earlier.hash, earlier.key, mergeValues.apply(earlier.value, entry.value)));
            }
        }
        while (group.size() > distinctCount) {
            group.removeLast();
        }
    }
}
