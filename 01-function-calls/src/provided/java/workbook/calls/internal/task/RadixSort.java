package workbook.calls.internal.task;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * A stable sort with few comparisons. Each record gets a key with its prefix in the high bits and its index in the low
 * bits. The keys are radix-sorted, and only records with equal prefixes are then compared.
 */
public final class RadixSort {
    private static final int DIGIT_BITS = 8;
    private static final int RADIX = 1 << DIGIT_BITS;

    private RadixSort() {}

    /** If one record precedes another in {@code order}, its unsigned {@code prefix} must not be greater. */
    public static <T> List<T> sortRecords(
            List<T> records, ToLongFunction<? super T> prefix, Comparator<? super T> order) {
        int indexBits = Integer.SIZE - Integer.numberOfLeadingZeros(records.size());
        long[] keys = createKeys(records, prefix, indexBits);
        for (int shift = indexBits; shift < Long.SIZE; shift += DIGIT_BITS) {
            keys = sortByDigit(keys, shift);
        }
        List<T> sorted = new ArrayList<>(keys.length);
        int groupStart = 0;
        for (int i = 0; i < keys.length; i++) {
            sorted.add(records.get((int) (keys[i] & ((1L << indexBits) - 1))));
            if (i + 1 == keys.length || keys[i + 1] >>> indexBits != keys[i] >>> indexBits) {
                if (i > groupStart) {
                    sorted.subList(groupStart, i + 1).sort(order);
                }
                groupStart = i + 1;
            }
        }
        return sorted;
    }

    private static <T> long[] createKeys(List<T> records, ToLongFunction<? super T> prefix, int indexBits) {
        long[] keys = new long[records.size()];
        Arrays.setAll(keys, index -> (prefix.applyAsLong(records.get(index)) >>> indexBits << indexBits) | index);
        return keys;
    }

    /** A stable counting sort by the digit at {@code shift}. Applying it from the lowest digit up sorts whole keys. */
    private static long[] sortByDigit(long[] keys, int shift) {
        int[] starts = new int[RADIX + 1];
        for (long key : keys) {
            starts[getDigit(key, shift) + 1]++;
        }
        for (int digit = 1; digit < RADIX; digit++) {
            starts[digit] += starts[digit - 1];
        }
        long[] sorted = new long[keys.length];
        for (long key : keys) {
            sorted[starts[getDigit(key, shift)]++] = key;
        }
        return sorted;
    }

    private static int getDigit(long key, int shift) {
        return (int) (key >>> shift) & (RADIX - 1);
    }
}
