package workbook.rdd;

import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import workbook.kit.Todo;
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
        // TODO 5.10, step 1: Keep the current inner iterator in a field. Millions of consecutive inner iterators may be
        // empty. About 20 lines.
        throw new Todo("5.10", "return a lazy iterator over the results of function");
    }

    /** Returns {@link KeyHashing#computeHash} of {@code key} modulo {@code partitionCount}, which is never negative. */
    public static int getHashPartition(@Nullable Object key, int partitionCount) {
        // TODO 5.10, step 2: Select a partition by the key's hash. About 1 line.
        throw new Todo("5.10", "select a partition by the key's hash");
    }

    /**
     * Returns the index of the first of {@code upperBounds} that is not less than {@code key}, or the number of bounds
     * if there is none. The bounds are distinct and sorted by {@code order}. Takes O(log n) comparisons.
     */
    public static <K> int getRangePartition(K key, List<K> upperBounds, Comparator<K> order) {
        // TODO 5.10, step 2: Select a partition by the key's range. About 2 lines.
        throw new Todo("5.10", "select a partition by the key's range");
    }

    /** Returns a dataset in which each pair of {@code parent} is in the partition that {@code partitioner} selects. */
    public static <K, V> Rdd<Tuple2<K, V>> shuffleByKey(Rdd<Tuple2<K, V>> parent, Partitioner partitioner) {
        // TODO 5.10, step 2: Call parent.shuffle, with the name "shuffle". About 1 line.
        throw new Todo("5.10", "shuffle the pairs by key");
    }

    /**
     * Adds the value of each of {@code pairs}, in order, to its key's combiner in {@code combiners}. If the key has none,
     * creates one. Any {@code put} may spill, which makes the map empty.
     */
    public static <K, V, C> void insertValues(
            Iterator<Tuple2<K, V>> pairs, Aggregator<V, C> aggregator, SpillableMap<K, C> combiners) {
        // TODO 5.10, step 3: Call put for every pair, so that the map can measure a combiner that has grown.
        // About 8 lines.
        throw new Todo("5.10", "combine the values of each key");
    }

    /**
     * Returns a narrow dataset called {@code name}, in which each partition has one combiner for each key in that
     * partition of {@code parent}. The keys may not fit in memory (rule 20).
     */
    public static <K, V, C> Rdd<Tuple2<K, C>> combineWithinPartitions(
            String name, Rdd<Tuple2<K, V>> parent, Aggregator<V, C> aggregator) {
        // TODO 5.10, step 3: The function of parent.mapPartitions receives a TaskContext, which creates a SpillableMap.
        // About 5 lines.
        throw new Todo("5.10", "combine each partition separately");
    }

    /**
     * Returns a dataset called {@code name} that has one combiner for each key of {@code parent}, in the partition that
     * {@code partitioner} selects. It needs one shuffle, to which each partition sends at most one pair per key (rule
     * 20). Values and combiners are merged in their order in {@code parent}.
     */
    public static <K, V, C> Rdd<Tuple2<K, C>> combineByKey(
            String name, Rdd<Tuple2<K, V>> parent, Aggregator<V, C> aggregator, Partitioner partitioner) {
        // TODO 5.10, step 4: The shuffle read receives combiners, not values. Which functions does its Aggregator need?
        // About 4 lines.
        throw new Todo("5.10", "combine, shuffle, and merge the combiners");
    }

    /**
     * Returns, for each key, every combination of a value in {@code left} and a value in {@code right}, ordered by the
     * left value first. The result has {@code partitioner} (rule 21). One key's combinations may not fit in memory.
     */
    public static <K, V, W> JavaPairRDD<K, Tuple2<V, W>> join(
            JavaPairRDD<K, V> left, JavaPairRDD<K, W> right, Partitioner partitioner) {
        // TODO 5.10, step 5: Call left.cogroup for both sides' values of each key. Your flatMap can combine them
        // lazily. About 8 lines.
        throw new Todo("5.10", "join from cogroup");
    }

    /**
     * Like {@link #join}, with each right value in {@link Optional#ofNullable}. A left value whose key is not in {@code
     * right} is paired with {@link Optional#empty}.
     */
    public static <K, V, W> JavaPairRDD<K, Tuple2<V, Optional<W>>> leftOuterJoin(
            JavaPairRDD<K, V> left, JavaPairRDD<K, W> right, Partitioner partitioner) {
        // TODO 5.10, step 5: Keep the left values that have no match. About 8 lines.
        throw new Todo("5.10", "keep the left values that have no match");
    }
}
