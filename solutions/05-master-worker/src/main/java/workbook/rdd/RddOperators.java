package workbook.rdd;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import workbook.rdd.spi.KeyHashing;
import workbook.rdd.spi.Rdd;
import workbook.rdd.spi.SpillableMap;

/**
 * Exercise 5.10: the operators from which {@link JavaRDD} and {@link JavaPairRDD} are built.
 *
 * <pre>
 * (a,1) (a,1) (b,1) --- combine --- (a,2) (b,1) ==\ /== (a,2) (a,1) --- merge --- (a,3)
 *                                                  X
 * (b,1) (a,1) (b,1) --- combine --- (b,2) (a,1) ==/ \== (b,1) (b,2) --- merge --- (b,3)
 *                                               shuffle
 * </pre>
 *
 * A method that returns an {@link Rdd} or a {@link JavaPairRDD} runs on the driver, and only extends the lineage. Its
 * lambdas are serialized and run on executors, so they must not capture an RDD. Any record, key, value or combiner may
 * be null. Stateless and thread-safe.
 */
public final class RddOperators {
    private RddOperators() {}

    /**
     * Returns the concatenation of the iterators that {@code function} returns for each of {@code records}. It is lazy
     * (rule 18): it takes a record only when the previous iterator is exhausted and the caller needs more, and it takes
     * an element only to return it. {@code hasNext} may be called any number of times, or never. After the last
     * element, {@code next} throws {@link NoSuchElementException}.
     */
    public static <T, U> Iterator<U> flatMap(Iterator<T> records, Function<T, Iterator<U>> function) {
        // @todo flat-map 1 return a lazy iterator over the results of function
        // @say Keep the current inner iterator in a field. Millions of consecutive inner iterators may be empty.
        return new Iterator<>() {
            private Iterator<U> current = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                // @part advance
                while (!current.hasNext()) {
                    if (!records.hasNext()) {
                        return false;
                    }
                    current = function.apply(records.next());
                }
                return true;
                // @end
            }

            @Override
            public U next() {
                // @part next
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return current.next();
                // @end
            }
        };
        // @end
    }

    /** Returns {@link KeyHashing#computeHash} of {@code key} modulo {@code partitionCount}, which is never negative. */
    public static int getHashPartition(@Nullable Object key, int partitionCount) {
        // @todo hash 2 select a partition by the key's hash
        return Math.floorMod(KeyHashing.computeHash(key), partitionCount);
        // @end
    }

    /**
     * Returns the index of the first of {@code upperBounds} that is not less than {@code key}, or the number of bounds
     * if there is none. The bounds are distinct and sorted by {@code order}. Takes O(log n) comparisons.
     */
    public static <K> int getRangePartition(K key, List<K> upperBounds, Comparator<K> order) {
        // @todo range 2 select a partition by the key's range
        int index = Collections.binarySearch(upperBounds, key, order);
        return index >= 0 ? index : -index - 1;
        // @end
    }

    /** Returns a dataset in which each pair of {@code parent} is in the partition that {@code partitioner} selects. */
    public static <K, V> Rdd<Tuple2<K, V>> shuffleByKey(Rdd<Tuple2<K, V>> parent, Partitioner partitioner) {
        // @todo shuffle 2 shuffle the pairs by key
        // @say Call parent.shuffle, with the name "shuffle".
        return parent.shuffle("shuffle", partitioner.numPartitions(), pair -> partitioner.getPartition(pair._1()));
        // @end
    }

    /**
     * Adds the value of each of {@code pairs}, in order, to its key's combiner in {@code combiners}. If the key has none,
     * creates one. Any {@code put} may spill, which makes the map empty.
     */
    public static <K, V, C> void insertValues(
            Iterator<Tuple2<K, V>> pairs, Aggregator<V, C> aggregator, SpillableMap<K, C> combiners) {
        // @todo insert 3 combine the values of each key
        // @say Call put for every pair, so that the map can measure a combiner that has grown.
        while (pairs.hasNext()) {
            Tuple2<K, V> pair = pairs.next();
            K key = pair._1();
            // @part combine
            C combiner = combiners.containsKey(key)
                    ? aggregator.mergeValue(combiners.get(key), pair._2())
                    : aggregator.createCombiner(pair._2());
            combiners.put(key, combiner);
            // @end
        }
        // @end
    }

    /**
     * Returns a narrow dataset called {@code name}, in which each partition has one combiner for each key in that
     * partition of {@code parent}. The keys may not fit in memory (rule 20).
     */
    public static <K, V, C> Rdd<Tuple2<K, C>> combineWithinPartitions(
            String name, Rdd<Tuple2<K, V>> parent, Aggregator<V, C> aggregator) {
        // @todo within 3 combine each partition separately
        // @say The function of parent.mapPartitions receives a TaskContext, which creates a SpillableMap.
        return parent.mapPartitions(name, (task, pairs) -> {
            SpillableMap<K, C> combiners = task.createSpillableMap(aggregator::mergeCombiners);
            insertValues(pairs, aggregator, combiners);
            return combiners.drainEntries(Tuple2::new);
        });
        // @end
    }

    /**
     * Returns a dataset called {@code name} that has one combiner for each key of {@code parent}, in the partition that
     * {@code partitioner} selects. It needs one shuffle, to which each partition sends at most one pair per key (rule
     * 20). Values and combiners are merged in their order in {@code parent}.
     */
    public static <K, V, C> Rdd<Tuple2<K, C>> combineByKey(
            String name, Rdd<Tuple2<K, V>> parent, Aggregator<V, C> aggregator, Partitioner partitioner) {
        // @todo by-key 4 combine, shuffle, and merge the combiners
        // @say The shuffle read receives combiners, not values. Which functions does its Aggregator need?
        Rdd<Tuple2<K, C>> mapOutput = combineWithinPartitions("combine", parent, aggregator);
        Aggregator<C, C> merger =
                new Aggregator<>(combiner -> combiner, aggregator::mergeCombiners, aggregator::mergeCombiners);
        return combineWithinPartitions(name, shuffleByKey(mapOutput, partitioner), merger);
        // @end
    }

    /**
     * Returns, for each key, every combination of a value in {@code left} and a value in {@code right}, ordered by the
     * left value first. The result has {@code partitioner} (rule 21). One key's combinations may not fit in memory.
     */
    public static <K, V, W> JavaPairRDD<K, Tuple2<V, W>> join(
            JavaPairRDD<K, V> left, JavaPairRDD<K, W> right, Partitioner partitioner) {
        // @todo join 5 join from cogroup
        // @say Call left.cogroup for both sides' values of each key. Your flatMap can combine them lazily.
        return left.cogroup(right, partitioner).flatMapValues(groups -> crossValues(groups._1(), groups._2()));
        // @end
    }

    /**
     * Like {@link #join}, with each right value in {@link Optional#ofNullable}. A left value whose key is not in {@code
     * right} is paired with {@link Optional#empty}.
     */
    public static <K, V, W> JavaPairRDD<K, Tuple2<V, Optional<W>>> leftOuterJoin(
            JavaPairRDD<K, V> left, JavaPairRDD<K, W> right, Partitioner partitioner) {
        // @todo outer 5 keep the left values that have no match
        return left.cogroup(right, partitioner).flatMapValues(groups -> {
            List<Optional<W>> matches = new ArrayList<>();
            groups._2().forEach(value -> matches.add(Optional.ofNullable(value)));
            // @part unmatched
            if (matches.isEmpty()) {
                matches.add(Optional.empty());
            }
            // @end
            return crossValues(groups._1(), matches);
        });
        // @end
    }

    // @drop cross 5
    private static <V, W> Iterator<Tuple2<V, W>> crossValues(Iterable<V> leftValues, Iterable<W> rightValues) {
        // @part pairs
        return flatMap(
                leftValues.iterator(),
                left -> flatMap(
                        rightValues.iterator(),
                        right -> List.of(new Tuple2<>(left, right)).iterator()));
        // @end
    }
    // @end
}
