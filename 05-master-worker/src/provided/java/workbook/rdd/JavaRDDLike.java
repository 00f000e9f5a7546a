package workbook.rdd;

import static workbook.rdd.UserFunctions.call;
import static workbook.rdd.UserFunctions.flatMapRecords;
import static workbook.rdd.UserFunctions.mapRecords;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import workbook.rdd.internal.LeastRecords;
import workbook.rdd.internal.LineageFormatter;
import workbook.rdd.internal.TextOutput;
import workbook.rdd.internal.ZeroValue;
import workbook.rdd.spi.PartitionFunction;
import workbook.rdd.spi.Rdd;

/**
 * The methods of every RDD. A <em>transformation</em> returns a new RDD and computes nothing. An <em>action</em> runs a
 * job and blocks until it ends. An RDD is not serializable, so a function cannot use one. Thread-safe.
 */
public abstract sealed class JavaRDDLike<T, S extends JavaRDDLike<T, S>> permits JavaRDD, JavaPairRDD {
    /** The factor by which {@link #take} increases the number of partitions that it has scanned. */
    private static final long SCAN_GROWTH_FACTOR = 4;

    final JavaSparkContext context;
    final Rdd<T> rdd;

    /** The partitioner by which the records' keys are known to be distributed, if any. */
    final @Nullable Partitioner partitioner;

    JavaRDDLike(JavaSparkContext context, Rdd<T> rdd, @Nullable Partitioner partitioner) {
        this.context = context;
        this.rdd = rdd;
        this.partitioner = partitioner;
    }

    abstract S wrapRdd(Rdd<T> derived, @Nullable Partitioner newPartitioner);

    /** Returns this RDD's node in the lineage graph. */
    public Rdd<T> rdd() {
        return rdd;
    }

    public int getNumPartitions() {
        return rdd.getPartitionCount();
    }

    public Optional<Partitioner> partitioner() {
        return Optional.ofNullable(partitioner);
    }

    /** Returns the lineage as a tree, in which each {@code +-} starts a stage. */
    public String toDebugString() {
        return LineageFormatter.formatLineage(rdd);
    }

    @Override
    public String toString() {
        return rdd.toString();
    }

    // Transformations

    /** Stores each partition when it is first computed, so that later actions do not compute it again. */
    @SuppressWarnings("unchecked")
    public S cache() {
        rdd.cache();
        return (S) this;
    }

    public <R> JavaRDD<R> map(Function<T, R> function) {
        return mapAs("map", function);
    }

    public <K, V> JavaPairRDD<K, V> mapToPair(PairFunction<T, K, V> function) {
        return JavaPairRDD.fromJavaRDD(mapAs("mapToPair", function::call));
    }

    public <K> JavaPairRDD<K, T> keyBy(Function<T, K> function) {
        return JavaPairRDD.fromJavaRDD(mapAs("keyBy", record -> new Tuple2<>(function.call(record), record)));
    }

    public <R> JavaRDD<R> flatMap(FlatMapFunction<T, R> function) {
        return transform("flatMap", false, (_, records) -> flatMapRecords(records, function::call));
    }

    public <K, V> JavaPairRDD<K, V> flatMapToPair(PairFlatMapFunction<T, K, V> function) {
        return JavaPairRDD.fromJavaRDD(
                transform("flatMapToPair", false, (_, records) -> flatMapRecords(records, function::call)));
    }

    public S filter(Function<T, Boolean> predicate) {
        Function<T, Iterator<T>> select = record ->
                predicate.call(record) ? Collections.singleton(record).iterator() : Collections.emptyIterator();
        return wrapRdd(rdd.mapPartitions("filter", (_, records) -> flatMapRecords(records, select)), partitioner);
    }

    public <R> JavaRDD<R> mapPartitions(FlatMapFunction<Iterator<T>, R> function) {
        return mapPartitions(function, false);
    }

    /** {@code preservesPartitioning} states that {@code function} changes no key. */
    public <R> JavaRDD<R> mapPartitions(FlatMapFunction<Iterator<T>, R> function, boolean preservesPartitioning) {
        return transform("mapPartitions", preservesPartitioning, (_, records) -> function.call(records));
    }

    public <K, V> JavaPairRDD<K, V> mapPartitionsToPair(PairFlatMapFunction<Iterator<T>, K, V> function) {
        return mapPartitionsToPair(function, false);
    }

    public <K, V> JavaPairRDD<K, V> mapPartitionsToPair(
            PairFlatMapFunction<Iterator<T>, K, V> function, boolean preservesPartitioning) {
        return JavaPairRDD.fromJavaRDD(mapPartitions(function::call, preservesPartitioning));
    }

    public <R> JavaRDD<R> mapPartitionsWithIndex(
            Function2<Integer, Iterator<T>, Iterator<R>> function, boolean preservesPartitioning) {
        return transform(
                "mapPartitionsWithIndex",
                preservesPartitioning,
                (task, records) -> function.call(task.getPartitionIndex(), records));
    }

    public <K> JavaPairRDD<K, Iterable<T>> groupBy(Function<T, K> function) {
        return keyBy(function).groupByKey(context.selectPartitioner(this));
    }

    public <K> JavaPairRDD<K, Iterable<T>> groupBy(Function<T, K> function, int numPartitions) {
        return keyBy(function).groupByKey(numPartitions);
    }

    /** Keeps duplicates. If both RDDs have the same partitioner, it concatenates partitions with the same index. */
    public S union(S other) {
        List<Rdd<T>> parents = List.of(rdd, other.rdd);
        if (partitioner == null || !partitioner.equals(other.partitioner)) {
            return wrapRdd(Rdd.union("union", parents), null);
        }
        return wrapRdd(
                Rdd.zipPartitions("union", parents, (_, inputs) -> flatMapRecords(inputs.iterator(), input -> input)),
                partitioner);
    }

    public S distinct() {
        return distinct(getNumPartitions());
    }

    public S distinct(int numPartitions) {
        Aggregator<Boolean, Boolean> keepFirst = new Aggregator<>(value -> value, (a, _) -> a, (a, _) -> a);
        Rdd<Tuple2<T, Boolean>> keyed = mapAs("distinct", record -> new Tuple2<>(record, true)).rdd;
        // Equal records have equal keys, so a partitioner has already put them in the same partition.
        boolean partitioned = partitioner != null && numPartitions == getNumPartitions();
        Rdd<Tuple2<T, Boolean>> combined = partitioned
                ? RddOperators.combineWithinPartitions("distinct", keyed, keepFirst)
                : RddOperators.combineByKey("distinct", keyed, keepFirst, new HashPartitioner(numPartitions));
        return wrapRdd(
                combined.mapPartitions("keys", (_, records) -> mapRecords(records, Tuple2::_1)),
                partitioned ? partitioner : null);
    }

    /** Distributes the records round-robin over {@code numPartitions} partitions. */
    public S repartition(int numPartitions) {
        Partitioner.requirePositive(numPartitions);
        Rdd<Tuple2<Integer, T>> addressed = rdd.mapPartitions(
                "repartition", (task, records) -> RoundRobin.assignTargets(task, records, numPartitions));
        return wrapRdd(
                addressed
                        .shuffle("shuffle", numPartitions, Tuple2::_1)
                        .mapPartitions("values", (_, records) -> mapRecords(records, Tuple2::_2)),
                null);
    }

    // Actions

    /** Returns every record, in partition order. They must fit in the driver's memory. */
    public List<T> collect() {
        List<T> result = new ArrayList<>();
        collectPartitions("collect", rdd, 0, getNumPartitions(), result::add);
        return result;
    }

    public long count() {
        return aggregateAs("count", 0L, (count, _) -> count + 1, Long::sum);
    }

    public Map<T, Long> countByValue() {
        return mapToPair(record -> new Tuple2<>(record, 1L)).countByKey();
    }

    /** Returns the first {@code count} records, and computes only as many partitions as it needs. */
    public List<T> take(int count) {
        Rdd<T> prefixes = rdd.mapPartitions("take", (_, records) -> {
            List<T> prefix = new ArrayList<>();
            while (prefix.size() < count && records.hasNext()) {
                prefix.add(records.next());
            }
            return prefix.iterator();
        });
        List<T> result = new ArrayList<>();
        for (int start = 0, end; result.size() < count && start < getNumPartitions(); start = end) {
            end = Math.clamp(start * SCAN_GROWTH_FACTOR, 1, getNumPartitions());
            collectPartitions("take", prefixes, start, end, record -> {
                if (result.size() < count) {
                    result.add(record);
                }
            });
        }
        return result;
    }

    /** Throws {@link UnsupportedOperationException} if there is no record. */
    public T first() {
        return requireRecord(take(1));
    }

    public boolean isEmpty() {
        return map(_ -> true).take(1).isEmpty();
    }

    public List<T> takeOrdered(int count) {
        return takeOrdered(count, getNaturalOrder());
    }

    /** Returns the {@code count} least records in ascending order. {@code comparator} must be serializable. */
    public List<T> takeOrdered(int count, Comparator<T> comparator) {
        LeastRecords<T> result = new LeastRecords<>(count, comparator);
        if (count > 0) {
            runAction(
                    "takeOrdered",
                    (_, records) -> {
                        LeastRecords<T> partial = new LeastRecords<>(count, comparator);
                        records.forEachRemaining(partial::addRecord);
                        return partial.toSortedList().iterator();
                    },
                    result::addRecord);
        }
        return result.toSortedList();
    }

    public List<T> top(int count) {
        return top(count, getNaturalOrder());
    }

    public List<T> top(int count, Comparator<T> comparator) {
        return takeOrdered(count, Collections.reverseOrder(comparator));
    }

    /**
     * Combines all records with {@code function}, which must be associative and commutative.
     *
     * @throws UnsupportedOperationException if there is no record
     */
    public T reduce(Function2<T, T, T> function) {
        List<T> partials = new ArrayList<>();
        runAction("reduce", (_, records) -> reduceRecords(records, function).iterator(), partials::add);
        return requireRecord(reduceRecords(partials.iterator(), function));
    }

    public T fold(T zeroValue, Function2<T, T, T> function) {
        return aggregateAs("fold", zeroValue, function, function);
    }

    /** Folds each partition with {@code seqOp}, then the results with {@code combOp}, each from a new zero value. */
    public <U> U aggregate(U zeroValue, Function2<U, T, U> seqOp, Function2<U, U, U> combOp) {
        return aggregateAs("aggregate", zeroValue, seqOp, combOp);
    }

    /** Calls {@code function} on the executors. A retry or a speculative attempt repeats its side effects. */
    public void foreach(VoidFunction<T> function) {
        foreachPartition(records -> {
            while (records.hasNext()) {
                function.call(records.next());
            }
        });
    }

    public void foreachPartition(VoidFunction<Iterator<T>> function) {
        runAction(
                "foreach",
                (_, records) -> {
                    function.call(records);
                    return Collections.emptyIterator();
                },
                _ -> {});
    }

    /**
     * Writes each record's {@code toString()} as a line, in one part file per partition. The directory {@code path} must
     * not exist, and appears only when it is complete.
     */
    public void saveAsTextFile(String path) {
        TextOutput.saveLines(context.getEnvironment(), rdd, path);
    }

    <R> JavaRDD<R> transform(String name, boolean preservesPartitioning, PartitionFunction<T, R> function) {
        return new JavaRDD<>(context, rdd.mapPartitions(name, function), preservesPartitioning ? partitioner : null);
    }

    <R> JavaRDD<R> mapAs(String name, Function<T, R> function) {
        return transform(name, false, (_, records) -> mapRecords(records, function));
    }

    /** Runs {@code function} on every partition, and passes its results to {@code consumer} on the driver. */
    <R> void runAction(String action, PartitionFunction<T, R> function, Consumer<R> consumer) {
        collectPartitions(action, rdd.mapPartitions(action, function), 0, getNumPartitions(), consumer);
    }

    <R> void collectPartitions(String action, Rdd<R> result, int start, int end, Consumer<R> consumer) {
        List<Integer> partitions = IntStream.range(start, end).boxed().toList();
        context.getEnvironment()
                .backend()
                .runAction(action, result, partitions, (_, records) -> records.forEachRemaining(consumer));
    }

    /** Returns a serializable comparator that throws {@link ClassCastException} for a record that is not comparable. */
    @SuppressWarnings("unchecked")
    static <T> Comparator<T> getNaturalOrder() {
        return (Comparator<T>) Comparator.<String>naturalOrder();
    }

    private <U> U aggregateAs(String action, U zeroValue, Function2<U, T, U> seqOp, Function2<U, U, U> combOp) {
        ZeroValue<U> zero = new ZeroValue<>(zeroValue);
        List<U> partials = new ArrayList<>();
        runAction(
                action,
                (_, records) -> Collections.singleton(foldRecords(zero.createCopy(), records, seqOp))
                        .iterator(),
                partials::add);
        return foldRecords(zero.createCopy(), partials.iterator(), combOp);
    }

    private static <T, U> U foldRecords(U initial, Iterator<T> records, Function2<U, T, U> function) {
        U result = initial;
        while (records.hasNext()) {
            result = call(function, result, records.next());
        }
        return result;
    }

    /** Returns a list, which is empty if there is no record, because the result may be null. */
    private static <T> List<T> reduceRecords(Iterator<T> records, Function2<T, T, T> function) {
        return records.hasNext()
                ? Collections.singletonList(foldRecords(records.next(), records, function))
                : List.of();
    }

    private static <T> T requireRecord(List<T> records) {
        if (records.isEmpty()) {
            throw new UnsupportedOperationException("empty collection");
        }
        return records.getFirst();
    }
}
