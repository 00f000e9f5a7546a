package workbook.rdd.internal;

import org.jspecify.annotations.Nullable;

/** Computes the prefixes with which a radix sort replaces most comparisons, like Spark's {@code PrefixComparators}. */
public final class SortPrefixes {
    private static final int MAX_BYTE = 0xFF;

    private SortPrefixes() {}

    /** Returns an unsigned number that never decreases in the natural order of keys. It is 0 for most types. */
    public static long computePrefix(@Nullable Object key) {
        if (key instanceof String text) {
            return computeTextPrefix(text);
        }
        if (key instanceof Integer number) {
            return ((long) number << Integer.SIZE) ^ Long.MIN_VALUE;
        }
        return key instanceof Long number ? number ^ Long.MIN_VALUE : 0;
    }

    /** Uses one byte per character. From the first character that does not fit, all bits are set. */
    private static long computeTextPrefix(String text) {
        long prefix = 0;
        boolean saturated = false;
        for (int index = 0; index < Long.BYTES; index++) {
            int character = index < text.length() ? text.charAt(index) : 0;
            saturated |= character >= MAX_BYTE;
            prefix = (prefix << Byte.SIZE) | (saturated ? MAX_BYTE : character);
        }
        return prefix;
    }
}
