package workbook.rdd;

import static workbook.rdd.UserFunctions.flatMapRecords;
import static workbook.rdd.UserFunctions.mapRecords;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import workbook.rdd.internal.SortPrefixes;
import workbook.rdd.internal.ZeroValue;
import workbook.rdd.spi.KeyHashing;
import workbook.rdd.spi.Rdd;

/**
 * A partitioned dataset of key-value pairs. A method that groups by key shuffles the records, unless they already have
 * the requested {@link Partitioner}. {@link KeyHashing} says which types can be keys. Thread-safe.
 */
public final class JavaPairRDD<K, V> extends JavaRDDLike<Tuple2<K, V>, JavaPairRDD<K, V>> {
    JavaPairRDD(JavaSparkContext context, Rdd<Tuple2<K, V>> rdd, @Nullable Partitioner partitioner) {
        super(context, rdd, partitioner);
    }

    public static <K, V> JavaPairRDD<K, V> fromJavaRDD(JavaRDD<Tuple2<K, V>> pairs) {
        return new JavaPairRDD<>(pairs.context, pairs.rdd, pairs.partitioner);
    }

    @Override
    JavaPairRDD<K, V> wrapRdd(Rdd<Tuple2<K, V>> derived, @Nullable Partitioner newPartitioner) {
        return new JavaPairRDD<>(context, derived, newPartitioner);
    }

    public JavaRDD<K> keys() {
        return mapAs("keys", Tuple2::_1);
    }

    public JavaRDD<V> values() {
        return mapAs("values", Tuple2::_2);
    }

    /** Unlike {@code mapToPair}, this keeps the partitioner. */
    public <U> JavaPairRDD<K, U> mapValues(Function<V, U> function) {
        return fromJavaRDD(transform(
                "mapValues",
                true,
                (_, pairs) -> mapRecords(pairs, pair -> new Tuple2<>(pair._1(), function.call(pair._2())))));
    }

    public <U> JavaPairRDD<K, U> flatMapValues(FlatMapFunction<V, U> function) {
        return fromJavaRDD(transform(
                "flatMapValues",
                true,
                (_, pairs) -> flatMapRecords(
                        pairs, pair -> mapRecords(function.call(pair._2()), value -> new Tuple2<>(pair._1(), value)))));
    }

    public JavaPairRDD<K, V> partitionBy(Partitioner target) {
        return target.equals(partitioner) ? this : wrapRdd(RddOperators.shuffleByKey(rdd, target), target);
    }

    // Aggregation

    public <C> JavaPairRDD<K, C> combineByKey(
            Function<V, C> createCombiner, Function2<C, V, C> mergeValue, Function2<C, C, C> mergeCombiners) {
        return combineByKey(createCombiner, mergeValue, mergeCombiners, context.selectPartitioner(this));
    }

    public <C> JavaPairRDD<K, C> combineByKey(
            Function<V, C> createCombiner,
            Function2<C, V, C> mergeValue,
            Function2<C, C, C> mergeCombiners,
            int numPartitions) {
        return combineByKey(createCombiner, mergeValue, mergeCombiners, new HashPartitioner(numPartitions));
    }

    /** Returns one pair per key. {@link Aggregator} describes the functions. */
    public <C> JavaPairRDD<K, C> combineByKey(
            Function<V, C> createCombiner,
            Function2<C, V, C> mergeValue,
            Function2<C, C, C> mergeCombiners,
            Partitioner target) {
        return combineAs("combineByKey", new Aggregator<>(createCombiner, mergeValue, mergeCombiners), target);
    }

    public JavaPairRDD<K, V> reduceByKey(Function2<V, V, V> function) {
        return reduceByKey(context.selectPartitioner(this), function);
    }

    public JavaPairRDD<K, V> reduceByKey(Function2<V, V, V> function, int numPartitions) {
        return reduceByKey(new HashPartitioner(numPartitions), function);
    }

    /** Combines each key's values with {@code function}, which must be associative and commutative. */
    public JavaPairRDD<K, V> reduceByKey(Partitioner target, Function2<V, V, V> function) {
        return combineAs("reduceByKey", new Aggregator<>(value -> value, function, function), target);
    }

    public JavaPairRDD<K, V> foldByKey(V zeroValue, Function2<V, V, V> function) {
        return foldByKey(zeroValue, context.selectPartitioner(this), function);
    }

    public JavaPairRDD<K, V> foldByKey(V zeroValue, int numPartitions, Function2<V, V, V> function) {
        return foldByKey(zeroValue, new HashPartitioner(numPartitions), function);
    }

    public JavaPairRDD<K, V> foldByKey(V zeroValue, Partitioner target, Function2<V, V, V> function) {
        return combineAs("foldByKey", createAggregator(zeroValue, function, function), target);
    }

    public <U> JavaPairRDD<K, U> aggregateByKey(U zeroValue, Function2<U, V, U> seqOp, Function2<U, U, U> combOp) {
        return aggregateByKey(zeroValue, context.selectPartitioner(this), seqOp, combOp);
    }

    public <U> JavaPairRDD<K, U> aggregateByKey(
            U zeroValue, int numPartitions, Function2<U, V, U> seqOp, Function2<U, U, U> combOp) {
        return aggregateByKey(zeroValue, new HashPartitioner(numPartitions), seqOp, combOp);
    }

    /** Each key starts from its own copy of {@code zeroValue}, so both functions may modify their first argument. */
    public <U> JavaPairRDD<K, U> aggregateByKey(
            U zeroValue, Partitioner target, Function2<U, V, U> seqOp, Function2<U, U, U> combOp) {
        return combineAs("aggregateByKey", createAggregator(zeroValue, seqOp, combOp), target);
    }

    public JavaPairRDD<K, Iterable<V>> groupByKey() {
        return groupByKey(context.selectPartitioner(this));
    }

    public JavaPairRDD<K, Iterable<V>> groupByKey(int numPartitions) {
        return groupByKey(new HashPartitioner(numPartitions));
    }

    /** Shuffles every value, since a map-side combine would not reduce the data. One key's values must fit in memory. */
    public JavaPairRDD<K, Iterable<V>> groupByKey(Partitioner target) {
        return partitionBy(target).combineAs("groupByKey", Grouping.<V>createAggregator(), target);
    }

    // Joins

    public <W> JavaPairRDD<K, Tuple2<Iterable<V>, Iterable<W>>> cogroup(JavaPairRDD<K, W> other) {
        return cogroup(other, context.selectPartitioner(this, other));
    }

    public <W> JavaPairRDD<K, Tuple2<Iterable<V>, Iterable<W>>> cogroup(JavaPairRDD<K, W> other, int numPartitions) {
        return cogroup(other, new HashPartitioner(numPartitions));
    }

    /** Returns one pair for each key of either RDD, with its values in each. Those must fit in memory. */
    public <W> JavaPairRDD<K, Tuple2<Iterable<V>, Iterable<W>>> cogroup(JavaPairRDD<K, W> other, Partitioner target) {
        return new JavaPairRDD<>(
                context, Grouping.cogroup(partitionBy(target).rdd, other.partitionBy(target).rdd), target);
    }

    public <W> JavaPairRDD<K, Tuple2<V, W>> join(JavaPairRDD<K, W> other) {
        return join(other, context.selectPartitioner(this, other));
    }

    public <W> JavaPairRDD<K, Tuple2<V, W>> join(JavaPairRDD<K, W> other, int numPartitions) {
        return join(other, new HashPartitioner(numPartitions));
    }

    /** Returns every combination of a value in this RDD and a value in {@code other} that have equal keys. */
    public <W> JavaPairRDD<K, Tuple2<V, W>> join(JavaPairRDD<K, W> other, Partitioner target) {
        return RddOperators.join(this, other, target);
    }

    public <W> JavaPairRDD<K, Tuple2<V, Optional<W>>> leftOuterJoin(JavaPairRDD<K, W> other) {
        return leftOuterJoin(other, context.selectPartitioner(this, other));
    }

    public <W> JavaPairRDD<K, Tuple2<V, Optional<W>>> leftOuterJoin(JavaPairRDD<K, W> other, int numPartitions) {
        return leftOuterJoin(other, new HashPartitioner(numPartitions));
    }

    /** Like {@code join}, but a value whose key is not in {@code other} is paired with an empty {@link Optional}. */
    public <W> JavaPairRDD<K, Tuple2<V, Optional<W>>> leftOuterJoin(JavaPairRDD<K, W> other, Partitioner target) {
        return RddOperators.leftOuterJoin(this, other, target);
    }

    // Sorting

    /**
     * Sorts across partitions, so that {@code collect} and the part files are in order. Pairs with equal keys keep their
     * order. Unlike other transformations, it runs a job immediately, to sample the keys.
     */
    public JavaPairRDD<K, V> sortByKey() {
        return sortByKey(true);
    }

    public JavaPairRDD<K, V> sortByKey(boolean ascending) {
        return sortByKey(getNaturalOrder(), ascending);
    }

    public JavaPairRDD<K, V> sortByKey(boolean ascending, int numPartitions) {
        return sortByKey(getNaturalOrder(), ascending, numPartitions);
    }

    public JavaPairRDD<K, V> sortByKey(Comparator<K> comparator) {
        return sortByKey(comparator, true);
    }

    public JavaPairRDD<K, V> sortByKey(Comparator<K> comparator, boolean ascending) {
        return sortByKey(comparator, ascending, getNumPartitions());
    }

    /** {@code comparator} must be serializable. */
    public JavaPairRDD<K, V> sortByKey(Comparator<K> comparator, boolean ascending, int numPartitions) {
        Comparator<K> order = ascending ? comparator : Collections.reverseOrder(comparator);
        // Only the natural order has known prefixes. Inverting a prefix's bits reverses its order.
        long prefixMask = comparator.equals(getNaturalOrder()) ? -1L : 0L;
        long inversion = ascending ? 0L : -1L;
        return fromJavaRDD(partitionBy(RangePartitioner.ofSample(keys(), order, numPartitions))
                .transform(
                        "sortByKey",
                        true,
                        (task, pairs) -> task.sortRecords(
                                pairs,
                                (a, b) -> order.compare(a._1(), b._1()),
                                pair -> (SortPrefixes.computePrefix(pair._1()) ^ inversion) & prefixMask)));
    }

    // Actions

    /** Returns the pairs as a map, which has only the last value of each key. */
    public Map<K, V> collectAsMap() {
        Map<K, V> result = new LinkedHashMap<>();
        collectPartitions("collectAsMap", rdd, 0, getNumPartitions(), pair -> result.put(pair._1(), pair._2()));
        return result;
    }

    public Map<K, Long> countByKey() {
        return mapValues(_ -> 1L).reduceByKey(Long::sum).collectAsMap();
    }

    /** Returns the values of {@code key}. If there is a partitioner, computes only the partition of {@code key}. */
    public List<V> lookup(K key) {
        int start = partitioner == null ? 0 : partitioner.getPartition(key);
        int end = partitioner == null ? getNumPartitions() : start + 1;
        List<V> result = new ArrayList<>();
        collectPartitions(
                "lookup", filter(pair -> Objects.equals(pair._1(), key)).values().rdd, start, end, result::add);
        return result;
    }

    private <C> JavaPairRDD<K, C> combineAs(String name, Aggregator<V, C> aggregator, Partitioner target) {
        return new JavaPairRDD<>(
                context,
                target.equals(partitioner)
                        ? RddOperators.combineWithinPartitions(name, rdd, aggregator)
                        : RddOperators.combineByKey(name, rdd, aggregator, target),
                target);
    }

    private static <V, U> Aggregator<V, U> createAggregator(
            U zeroValue, Function2<U, V, U> seqOp, Function2<U, U, U> combOp) {
        ZeroValue<U> zero = new ZeroValue<>(zeroValue);
        return new Aggregator<>(value -> seqOp.call(zero.createCopy(), value), seqOp, combOp);
    }
}
