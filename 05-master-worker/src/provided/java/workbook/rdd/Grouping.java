package workbook.rdd;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import workbook.rdd.spi.Rdd;
import workbook.rdd.spi.SpillableMap;

/** Collects each key's values. A group is an {@link ArrayList}, which the API exposes as an {@link Iterable}. */
final class Grouping {
    private Grouping() {}

    static <V> Aggregator<V, Iterable<V>> createAggregator() {
        return new Aggregator<>(value -> addValue(createGroup(), value), Grouping::addValue, Grouping::mergeGroups);
    }

    /** Groups the values of {@code left} and {@code right}, which must have the same partitioner. */
    @SuppressWarnings("unchecked") // The first input is left's, and the second is right's.
    static <K, V, W> Rdd<Tuple2<K, Tuple2<Iterable<V>, Iterable<W>>>> cogroup(
            Rdd<Tuple2<K, V>> left, Rdd<Tuple2<K, W>> right) {
        List<Rdd<Object>> parents = List.of((Rdd<Object>) (Rdd<?>) left, (Rdd<Object>) (Rdd<?>) right);
        return Rdd.zipPartitions("cogroup", parents, (task, inputs) -> {
            Aggregator<V, Tuple2<Iterable<V>, Iterable<W>>> leftSide = createSideAggregator(Tuple2::_1);
            Aggregator<W, Tuple2<Iterable<V>, Iterable<W>>> rightSide = createSideAggregator(Tuple2::_2);
            SpillableMap<K, Tuple2<Iterable<V>, Iterable<W>>> groups =
                    task.createSpillableMap(leftSide::mergeCombiners);
            RddOperators.insertValues((Iterator<Tuple2<K, V>>) (Iterator<?>) inputs.get(0), leftSide, groups);
            RddOperators.insertValues((Iterator<Tuple2<K, W>>) (Iterator<?>) inputs.get(1), rightSide, groups);
            return groups.drainEntries(Tuple2::new);
        });
    }

    /** Returns an aggregator that adds each value to the group that {@code selectSide} returns. */
    private static <T, V, W> Aggregator<T, Tuple2<Iterable<V>, Iterable<W>>> createSideAggregator(
            Function<Tuple2<Iterable<V>, Iterable<W>>, Iterable<T>> selectSide) {
        Function2<Tuple2<Iterable<V>, Iterable<W>>, T, Tuple2<Iterable<V>, Iterable<W>>> mergeValue =
                (sides, value) -> {
                    addValue(selectSide.call(sides), value);
                    return sides;
                };
        return new Aggregator<>(
                value -> mergeValue.call(new Tuple2<>(createGroup(), createGroup()), value),
                mergeValue,
                (a, b) -> new Tuple2<>(mergeGroups(a._1(), b._1()), mergeGroups(a._2(), b._2())));
    }

    /** Most groups are small, and the default capacity is 10. */
    private static <V> Iterable<V> createGroup() {
        return new ArrayList<>(0);
    }

    private static <V> Iterable<V> addValue(Iterable<V> group, V value) {
        ((List<V>) group).add(value);
        return group;
    }

    private static <V> Iterable<V> mergeGroups(Iterable<V> earlier, Iterable<V> later) {
        ((List<V>) earlier).addAll((List<V>) later);
        return earlier;
    }
}
