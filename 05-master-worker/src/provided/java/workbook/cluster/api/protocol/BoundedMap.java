package workbook.cluster.api.protocol;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** A map that evicts its oldest entry when its size exceeds {@code capacity}. Not thread-safe. */
public final class BoundedMap<K, V> {
    private final LinkedHashMap<K, V> entries = new LinkedHashMap<>();
    private final int capacity;

    public BoundedMap(int capacity) {
        this.capacity = capacity;
    }

    public void put(K key, V value) {
        entries.putLast(key, value);
        if (entries.size() > capacity) {
            entries.pollFirstEntry();
        }
    }

    public Optional<V> get(K key) {
        return Optional.ofNullable(entries.get(key));
    }

    public void remove(K key) {
        entries.remove(key);
    }

    /** Returns a copy of the values, oldest first. */
    public List<V> values() {
        return List.copyOf(entries.values());
    }
}
