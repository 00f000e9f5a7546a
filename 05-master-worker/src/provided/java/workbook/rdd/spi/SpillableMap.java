package workbook.rdd.spi;

import java.util.Iterator;
import java.util.function.BiFunction;

/**
 * A hash map that writes its entries to disk and becomes empty when it exceeds its share of the task's memory, like
 * Spark's {@code ExternalAppendOnlyMap}. Keys and values may be null. Not thread-safe.
 */
public interface SpillableMap<K, V> {
    /** Returns whether {@code key} was put since the last spill. */
    boolean containsKey(K key);

    /** Returns the value that was put for {@code key} since the last spill, or null if there is none. */
    V get(K key);

    /** Sets the value of {@code key}, and may then spill. Call it also after modifying a value in place. */
    void put(K key, V value);

    /**
     * Returns one record per distinct key, with its spilled values merged. The order does not depend on when the map
     * spilled. The map must not be used afterwards.
     */
    <R> Iterator<R> drainEntries(BiFunction<K, V, R> recordFactory);
}
