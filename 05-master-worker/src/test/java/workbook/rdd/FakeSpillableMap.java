package workbook.rdd;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import workbook.rdd.spi.SpillableMap;

/** A map that spills to a list after every {@code putsPerSpill} calls of {@code put}. Not thread-safe. */
final class FakeSpillableMap<K, V> implements SpillableMap<K, V> {
    final Map<K, V> entries = new LinkedHashMap<>();
    final Map<K, List<V>> spilledValues = new LinkedHashMap<>();
    int putCount;

    private final int putsPerSpill;
    private final BinaryOperator<V> mergeValues;

    FakeSpillableMap(int putsPerSpill, BinaryOperator<V> mergeValues) {
        this.putsPerSpill = putsPerSpill;
        this.mergeValues = mergeValues;
    }

    @Override
    public boolean containsKey(K key) {
        return entries.containsKey(key);
    }

    @Override
    public V get(K key) {
        return entries.get(key);
    }

    @Override
    public void put(K key, V value) {
        entries.put(key, value);
        if (++putCount % putsPerSpill == 0) {
            spillEntries();
        }
    }

    @Override
    public <R> Iterator<R> drainEntries(BiFunction<K, V, R> recordFactory) {
        spillEntries();
        List<R> records = new ArrayList<>();
        spilledValues.forEach((key, values) -> {
            V merged = values.getFirst();
            for (V later : values.subList(1, values.size())) {
                merged = mergeValues.apply(merged, later);
            }
            records.add(recordFactory.apply(key, merged));
        });
        return records.iterator();
    }

    private void spillEntries() {
        entries.forEach((key, value) ->
                spilledValues.computeIfAbsent(key, _ -> new ArrayList<>()).add(value));
        entries.clear();
    }
}
