package workbook.integrations.spark;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import workbook.rdd.Broadcast;
import workbook.rdd.Function;
import workbook.rdd.Function2;
import workbook.rdd.HashPartitioner;
import workbook.rdd.JavaPairRDD;
import workbook.rdd.JavaRDD;
import workbook.rdd.JavaRDDLike;
import workbook.rdd.JavaSparkContext;
import workbook.rdd.Partitioner;
import workbook.rdd.Tuple2;

/**
 * A seeded random application, which {@link PortableProgramRunner} compiles for both engines. Each transformation reads
 * any earlier RDDs, which creates diamonds. An action reports as much of its result as Spark specifies. Single-use.
 */
public final class RandomProgram {
    private static final int MAX_RECORDS = 2_000;

    /** Both engines run their tasks in this JVM, so functions can record their calls here. */
    private static final Map<String, Integer> CALL_COUNTS = new ConcurrentHashMap<>();

    /** What Spark specifies about an RDD besides its records: their partitions, their order and the partition count. */
    private record Guarantees(boolean count, boolean placement, boolean order) {
        static final Guarantees NONE = new Guarantees(false, false, false);
        static final Guarantees ORDER = new Guarantees(false, false, true);
        static final Guarantees COUNT = new Guarantees(true, false, false);
        static final Guarantees PLACEMENT = new Guarantees(true, true, false);
        static final Guarantees ALL = new Guarantees(true, true, true);

        /** A shuffle by integer key, whose default partitioner depends on the partition counts of both parents. */
        Guarantees afterDefaultShuffle(Guarantees other) {
            return count && other.count ? PLACEMENT : NONE;
        }

        Guarantees afterUnion(Guarantees other) {
            boolean bothPlaced = placement && other.placement;
            return new Guarantees(count && other.count, bothPlaced, bothPlaced && order && other.order);
        }

        Guarantees withoutPlacement() {
            return count ? COUNT : NONE;
        }
    }

    private record Node<R>(R rdd, Guarantees guarantees, int maxSize) {}

    private record RecordKey(DayOfWeek day, int number) implements Serializable {}

    private record TextOrder<T>() implements Comparator<T>, Serializable {
        @Override
        public int compare(T first, T second) {
            return first.toString().compareTo(second.toString());
        }
    }

    private static final class SignPartitioner extends Partitioner {
        private static final long serialVersionUID = 1L;

        @Override
        public int numPartitions() {
            return 3;
        }

        @Override
        public int getPartition(Object key) {
            return Integer.signum((Integer) key) + 1;
        }
    }

    private final JavaSparkContext spark;
    private final Path directory;
    private final long seed;
    private final SplittableRandom random;
    private final List<Node<JavaRDD<Integer>>> numbers = new ArrayList<>();
    private final List<Node<JavaPairRDD<Integer, Integer>>> pairs = new ArrayList<>();
    private final Map<String, JavaRDDLike<?, ?>> reusedRdds = new LinkedHashMap<>();
    private final List<String> log = new ArrayList<>();

    private RandomProgram(JavaSparkContext spark, Path directory, long seed) {
        this.spark = spark;
        this.directory = directory;
        this.seed = seed;
        this.random = new SplittableRandom(seed);
    }

    /** Returns one line per random choice and per result. A line with {@code chose} identifies the choice. */
    public static List<String> runProgram(JavaSparkContext spark, Path directory, Long seed) {
        RandomProgram program = new RandomProgram(spark, directory, seed);
        program.addNumberSource();
        program.addPairSource();
        for (int round = program.random.nextInt(2, 4); round > 0; round--) {
            for (int step = program.random.nextInt(1, 4); step > 0; step--) {
                program.transformAny();
            }
            program.runAnyAction();
        }
        program.reusedRdds.forEach((name, rdd) -> {
            long size = rdd.count();
            program.log.add("recomputed " + (CALL_COUNTS.getOrDefault(name, 0) - size) + " records of " + name);
        });
        return program.log;
    }

    // Sources

    private void addNumberSource() {
        List<Integer> data = generateNumbers();
        int count = random.nextInt(1, 4);
        runAny(
                "number source",
                () -> addNumbers(spark.parallelize(data), Guarantees.ALL, data.size()),
                () -> addNumbers(spark.parallelize(data, count), Guarantees.ALL, data.size()),
                () -> addNumbers(spark.parallelize(data, count + 1), Guarantees.ALL, data.size()),
                () -> addTextSource(data, count));
    }

    private void addTextSource(List<Integer> data, int count) {
        String lineEnd = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
        String text = "\uFEFFé" + lineEnd + lineEnd
                + String.join(lineEnd, data.stream().map(String::valueOf).toList());
        Stream.of("a.txt", "b.txt.gz", "c.csv", "_hidden.txt", ".hidden.txt").forEach(name -> writeFile(name, text));
        String input = directory.resolve("input").toString();
        String paths = input
                + List.of("", "/*.txt*", "/{a.txt,?.csv}", "/[^a]*", "/a.txt," + input + "/b.txt.gz", "/../in*/c.csv")
                        .get(random.nextInt(6));
        int lineCount = data.size() + 2;
        runAny(
                "text source",
                () -> addNumbers(
                        spark.textFile(input + "/a.txt", count).map(String::hashCode), Guarantees.ORDER, lineCount),
                () -> addNumbers(spark.textFile(paths).map(String::hashCode), Guarantees.NONE, 3 * lineCount),
                () -> addNumbers(spark.wholeTextFiles(input).map(RandomProgram::hashText), Guarantees.NONE, 3),
                () -> addNumbers(
                        spark.wholeTextFiles(paths, count).values().map(String::hashCode), Guarantees.NONE, 3));
    }

    private void addPairSource() {
        List<Tuple2<Integer, Integer>> data = generateNumbers().stream()
                .map(value -> new Tuple2<>(random.nextInt(-3, 5), value))
                .toList();
        runAny(
                "pair source",
                () -> addPairs(spark.parallelizePairs(data), Guarantees.ALL, data.size()),
                () -> addPairs(spark.parallelizePairs(data, random.nextInt(1, 4)), Guarantees.ALL, data.size()));
    }

    private List<Integer> generateNumbers() {
        return random.ints(Math.max(0, random.nextInt(-1, 16)), -9, 20).boxed().toList();
    }

    private void writeFile(String name, String text) {
        try {
            Path file = Files.createDirectories(directory.resolve("input")).resolve(name);
            try (OutputStream raw = Files.newOutputStream(file);
                    OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(raw) : raw) {
                out.write(text.getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    // Transformations

    private void transformAny() {
        runAny(
                "step",
                this::transformNumbers,
                this::transformPairs,
                this::aggregatePairs,
                this::joinPairs,
                this::addReuse);
    }

    private void transformNumbers() {
        Node<JavaRDD<Integer>> node = selectNode(numbers);
        Node<JavaRDD<Integer>> other = selectNode(numbers);
        JavaRDD<Integer> rdd = node.rdd();
        Guarantees same = node.guarantees();
        int size = node.maxSize();
        int n = random.nextInt(1, 4);
        boolean flag = random.nextBoolean();
        boolean placed = same.placement();
        runAny(
                "transform numbers",
                () -> addNumbers(rdd.map(x -> x * n - 5), same, size),
                () -> addNumbers(rdd.flatMap(x -> repeatValue(x)), same, 2 * size),
                () -> addNumbers(rdd.filter(x -> x % 3 != n), same, size),
                () -> addNumbers(rdd.mapPartitions(xs -> negateAll(xs)), same, size),
                () -> addNumbers(rdd.mapPartitions(xs -> negateAll(xs), false), same, size),
                () -> addNumbers(
                        rdd.mapPartitionsWithIndex(
                                (index, xs) -> toList(xs).stream()
                                        .map(x -> placed ? x + 100 * index : x)
                                        .iterator(),
                                false),
                        same,
                        size),
                () -> addNumbers(rdd.union(other.rdd()), same.afterUnion(other.guarantees()), size + other.maxSize()),
                () -> addNumbers(rdd.distinct(), same.afterDefaultShuffle(same), size),
                () -> addNumbers(rdd.distinct(n), Guarantees.PLACEMENT, size),
                () -> addNumbers(rdd.repartition(n), Guarantees.COUNT, size),
                () -> addNumbers(rdd.sortBy(x -> flag ? x.toString() : x, n > 1, n), Guarantees.ORDER, size),
                () -> {
                    Broadcast<List<Integer>> table = spark.broadcast(List.of(7, n, -2));
                    addNumbers(rdd.map(x -> x + table.value().get(Math.floorMod(x, 3))), same, size);
                },
                () -> addPairs(rdd.mapToPair(x -> new Tuple2<>(x % 4, x)), same, size),
                () -> addPairs(rdd.keyBy(x -> x % 5), same, size),
                () -> addPairs(JavaPairRDD.fromJavaRDD(rdd.map(x -> new Tuple2<>(x % 3, n))), same, size),
                () -> addPairs(
                        rdd.flatMapToPair(x -> List.of(new Tuple2<>(x % 3, x), new Tuple2<>(n, x))
                                .iterator()),
                        same,
                        2 * size),
                () -> addPairs(
                        rdd.mapPartitionsToPair(xs -> toList(xs).stream()
                                .map(x -> new Tuple2<>(x % 4, n))
                                .iterator()),
                        same,
                        size),
                () -> addPairs(
                        rdd.groupBy(x -> x % 4).mapValues(RandomProgram::hashGroup),
                        same.afterDefaultShuffle(same),
                        size),
                () -> addPairs(
                        rdd.groupBy(x -> x % 3, n).mapValues(RandomProgram::hashGroup), Guarantees.PLACEMENT, size));
    }

    private void transformPairs() {
        Node<JavaPairRDD<Integer, Integer>> node = selectNode(pairs);
        Node<JavaPairRDD<Integer, Integer>> other = selectNode(pairs);
        JavaPairRDD<Integer, Integer> rdd = node.rdd();
        Guarantees same = node.guarantees();
        int size = node.maxSize();
        int n = random.nextInt(1, 4);
        runAny(
                "transform pairs",
                () -> addPairs(rdd.mapValues(x -> x * n + 1), same, size),
                () -> addPairs(rdd.flatMapValues(x -> repeatValue(x)), same, 2 * size),
                () -> addPairs(rdd.filter(pair -> pair._2 % 3 != n), same, size),
                () -> addPairs(rdd.mapToPair(Tuple2::swap), same, size),
                () -> addPairs(rdd.mapPartitionsToPair(all -> all, n > 1), same, size),
                () -> addPairs(rdd.union(other.rdd()), same.afterUnion(other.guarantees()), size + other.maxSize()),
                () -> addPairs(rdd.distinct(), same.withoutPlacement(), size),
                () -> addPairs(rdd.distinct(n), same.withoutPlacement(), size),
                () -> addPairs(rdd.repartition(n), Guarantees.COUNT, size),
                () -> addPairs(rdd.partitionBy(selectPartitioner()), Guarantees.PLACEMENT, size),
                () -> addNumbers(rdd.keys(), same, size),
                () -> addNumbers(rdd.values(), same, size),
                () -> sortPairs(rdd, size),
                () -> reduceByCompositeKey(rdd, size));
    }

    private void sortPairs(JavaPairRDD<Integer, Integer> rdd, int size) {
        boolean ascending = random.nextBoolean();
        int n = random.nextInt(1, 4);
        Comparator<Integer> order = new TextOrder<>();
        runAny(
                "sort",
                () -> addSorted(rdd.sortByKey(), size),
                () -> addSorted(rdd.sortByKey(ascending), size),
                () -> addSorted(rdd.sortByKey(ascending, n), size),
                () -> addSorted(rdd.sortByKey(order), size),
                () -> addSorted(rdd.sortByKey(order, ascending), size),
                () -> addSorted(rdd.sortByKey(order, ascending, n), size));
    }

    /** Spark specifies the order of the keys, but not that of one key's values. */
    private void addSorted(JavaPairRDD<Integer, Integer> sorted, int size) {
        addPairs(sorted, Guarantees.NONE, size);
        addNumbers(sorted.keys(), Guarantees.ORDER, size);
        log.add("sorted keys " + sorted.keys().collect());
    }

    private void reduceByCompositeKey(JavaPairRDD<Integer, Integer> rdd, int size) {
        List<Function<Integer, Object>> keyFunctions = List.of(
                key -> key > 0 ? "key " + key : null,
                key -> new Tuple2<>(key % 2, (long) key),
                key -> Arrays.asList(key % 3, null),
                key -> DayOfWeek.MONDAY.plus(key),
                key -> new RecordKey(DayOfWeek.MONDAY.plus(key), key % 2));
        Function<Integer, Object> toKey = keyFunctions.get(selectIndex("key type", keyFunctions.size()));
        addPairs(
                rdd.mapToPair(pair -> new Tuple2<>(toKey.call(pair._1()), pair._2()))
                        .reduceByKey(Integer::sum, 3)
                        .mapToPair(pair -> new Tuple2<>(hashText(pair._1()) % 5, pair._2())),
                Guarantees.COUNT,
                size);
    }

    private void aggregatePairs() {
        Node<JavaPairRDD<Integer, Integer>> node = selectNode(pairs);
        JavaPairRDD<Integer, Integer> rdd = node.rdd();
        Guarantees inherited = node.guarantees().afterDefaultShuffle(node.guarantees());
        Guarantees explicit = Guarantees.PLACEMENT;
        int size = node.maxSize();
        int n = random.nextInt(1, 4);
        Partitioner target = selectPartitioner();
        // A zero value is added once per key and partition, so it must be neutral if the placement is unspecified.
        int zero = node.guarantees().placement() ? 1_000 : 0;
        List<Integer> empty = new ArrayList<>();
        Function<Integer, List<Integer>> create = x -> new ArrayList<>(List.of(x));
        Function2<List<Integer>, Integer, List<Integer>> add = (list, x) -> appendAll(list, List.of(x));
        Function2<List<Integer>, List<Integer>, List<Integer>> merge = RandomProgram::appendAll;
        runAny(
                "aggregate",
                () -> addPairs(rdd.reduceByKey(Integer::sum), inherited, size),
                () -> addPairs(rdd.reduceByKey(Math::max, n), explicit, size),
                () -> addPairs(rdd.reduceByKey(target, (a, b) -> a ^ b), explicit, size),
                () -> addPairs(rdd.foldByKey(zero, Integer::sum), inherited, size),
                () -> addPairs(rdd.foldByKey(zero, n, Integer::sum), explicit, size),
                () -> addPairs(rdd.foldByKey(zero, target, Integer::sum), explicit, size),
                () -> addGroups(rdd.aggregateByKey(empty, add, merge), inherited, size),
                () -> addGroups(rdd.aggregateByKey(empty, n, add, merge), explicit, size),
                () -> addGroups(rdd.aggregateByKey(empty, target, add, merge), explicit, size),
                () -> addGroups(rdd.combineByKey(create, add, merge), inherited, size),
                () -> addGroups(rdd.combineByKey(create, add, merge, n), explicit, size),
                () -> addGroups(rdd.combineByKey(create, add, merge, target), explicit, size),
                () -> addGroups(rdd.groupByKey(), inherited, size),
                () -> addGroups(rdd.groupByKey(n), explicit, size),
                () -> addGroups(rdd.groupByKey(target), explicit, size));
    }

    private void joinPairs() {
        Node<JavaPairRDD<Integer, Integer>> first = selectNode(pairs);
        Node<JavaPairRDD<Integer, Integer>> second = selectNode(pairs);
        JavaPairRDD<Integer, Integer> left = first.rdd();
        JavaPairRDD<Integer, Integer> right = second.rdd();
        Guarantees inherited = first.guarantees().afterDefaultShuffle(second.guarantees());
        Guarantees explicit = Guarantees.PLACEMENT;
        int size = (first.maxSize() + 1) * (second.maxSize() + 1);
        int n = random.nextInt(1, 4);
        Partitioner target = selectPartitioner();
        Function<Tuple2<Iterable<Integer>, Iterable<Integer>>, Integer> hashGroups =
                groups -> 31 * hashGroup(groups._1()) + hashGroup(groups._2());
        runAny(
                "join",
                () -> addPairs(left.cogroup(right).mapValues(hashGroups), inherited, size),
                () -> addPairs(left.cogroup(right, n).mapValues(hashGroups), explicit, size),
                () -> addPairs(left.cogroup(right, target).mapValues(hashGroups), explicit, size),
                () -> addPairs(left.join(right).mapValues(RandomProgram::hashText), inherited, size),
                () -> addPairs(left.join(right, n).mapValues(RandomProgram::hashText), explicit, size),
                () -> addPairs(left.join(right, target).mapValues(RandomProgram::hashText), explicit, size),
                () -> addPairs(left.leftOuterJoin(right).mapValues(RandomProgram::hashText), inherited, size),
                () -> addPairs(
                        left.leftOuterJoin(right, n)
                                .mapValues(row -> row._1() - row._2().orElse(n)),
                        explicit,
                        size),
                () -> addPairs(
                        left.leftOuterJoin(right, target)
                                .mapValues(
                                        row -> row._2().isPresent() ? row._2().get() : n),
                        explicit,
                        size));
    }

    /** Adds an RDD whose records must be computed only once, however many actions read it. */
    private void addReuse() {
        Node<JavaPairRDD<Integer, Integer>> node = selectNode(pairs);
        boolean cached = selectIndex("reuse", 2) == 0;
        String name = (cached ? "cache " : "shuffle ") + seed + "." + reusedRdds.size();
        JavaPairRDD<Integer, Integer> counted = node.rdd().mapValues(value -> {
            CALL_COUNTS.merge(name, 1, Integer::sum);
            return value;
        });
        JavaPairRDD<Integer, Integer> reused = cached ? counted.cache() : counted.partitionBy(new SignPartitioner());
        reusedRdds.put(name, reused);
        addPairs(reused, cached ? node.guarantees() : Guarantees.PLACEMENT, node.maxSize());
    }

    // Actions

    private void runAnyAction() {
        Node<JavaRDD<Integer>> number = selectNode(numbers);
        Node<JavaPairRDD<Integer, Integer>> pair = selectNode(pairs);
        runAny(
                "action",
                () -> reportRecords(number.rdd(), number.guarantees()),
                () -> reportRecords(pair.rdd(), pair.guarantees()),
                () -> reportRecords(pairs.getLast().rdd(), pairs.getLast().guarantees()),
                () -> runCommonAction(number.rdd(), number.guarantees()),
                () -> runCommonAction(pair.rdd(), pair.guarantees()),
                () -> runNumberAction(number.rdd(), number.guarantees()),
                () -> runPairAction(pair.rdd(), pair.guarantees()));
    }

    private <T> void reportRecords(JavaRDDLike<T, ?> rdd, Guarantees guarantees) {
        if (guarantees.count()) {
            log.add("partitions " + rdd.getNumPartitions() + ", partitioner "
                    + rdd.partitioner().isPresent());
        }
        List<?> records = guarantees.placement()
                ? rdd.mapPartitionsWithIndex(
                                (index, all) -> toList(all).stream()
                                        .map(record -> index + ":" + record)
                                        .iterator(),
                                false)
                        .collect()
                : rdd.collect();
        log.add("records " + (guarantees.order() ? records : sortAsText(records)));
    }

    private <T> void runCommonAction(JavaRDDLike<T, ?> rdd, Guarantees guarantees) {
        int n = random.nextInt(0, 9);
        String name = "foreach " + seed + "." + log.size();
        runAny(
                "common action",
                () -> reportResult(rdd::count),
                () -> reportResult(rdd::isEmpty),
                () -> reportResult(() -> sortAsText(new HashMap<>(rdd.countByValue()).entrySet())),
                () -> reportResult(
                        () -> guarantees.order() ? rdd.take(n) : rdd.take(n).size()),
                () -> reportResult(() -> guarantees.order() ? rdd.first() : rdd.first() != null),
                () -> reportResult(() -> rdd.takeOrdered(n, new TextOrder<>())),
                () -> reportResult(() -> rdd.top(n, new TextOrder<>())),
                () -> reportResult(() -> {
                    rdd.foreach(record -> CALL_COUNTS.merge(name, hashText(record), Integer::sum));
                    return CALL_COUNTS.get(name);
                }),
                () -> reportResult(() -> {
                    rdd.foreachPartition(
                            all -> CALL_COUNTS.merge(name, toList(all).size(), Integer::sum));
                    return CALL_COUNTS.get(name);
                }),
                () -> reportSavedFiles(rdd, guarantees));
    }

    private void runNumberAction(JavaRDD<Integer> rdd, Guarantees guarantees) {
        int n = random.nextInt(0, 9);
        runAny(
                "number action",
                () -> reportResult(() -> rdd.reduce(Integer::sum)),
                () -> reportResult(() -> rdd.fold(guarantees.count() ? 1_000 : 0, Integer::sum)),
                () -> reportResult(() -> sortAsText(rdd.<List<Integer>>aggregate(
                        new ArrayList<>(), (list, x) -> appendAll(list, List.of(x)), RandomProgram::appendAll))),
                () -> reportResult(() -> rdd.cache().takeOrdered(n)),
                () -> reportResult(() -> rdd.top(n)));
    }

    private void runPairAction(JavaPairRDD<Integer, Integer> rdd, Guarantees guarantees) {
        int key = random.nextInt(-2, 4);
        runAny(
                "pair action",
                () -> reportResult(() -> new TreeMap<>(rdd.countByKey())),
                () -> reportResult(() -> guarantees.order() ? rdd.lookup(key) : sortAsText(rdd.lookup(key))),
                () -> reportResult(() -> {
                    // Spark's collectAsMap fails directly after fromJavaRDD.
                    Map<Integer, Integer> map =
                            new TreeMap<>(rdd.mapValues(x -> x).collectAsMap());
                    return guarantees.order() ? map : map.keySet();
                }));
    }

    private void reportSavedFiles(JavaRDDLike<?, ?> rdd, Guarantees guarantees) {
        Path output = directory.resolve("output-" + log.size());
        rdd.saveAsTextFile(output.toString());
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(output)) {
            for (Path file : files.sorted().toList()) {
                String name = file.getFileName().toString();
                if (!name.endsWith(".crc")) {
                    if (guarantees.count()) {
                        log.add("file " + name);
                    }
                    Files.readAllLines(file).forEach(line -> lines.add((guarantees.placement() ? name : "") + line));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        log.add("lines " + (guarantees.order() ? lines : sortAsText(lines)));
    }

    private void reportResult(Supplier<Object> action) {
        try {
            log.add("result " + action.get());
        } catch (UnsupportedOperationException e) {
            log.add("threw " + e.getMessage());
        }
    }

    // Random choices

    private void runAny(String kind, Runnable... alternatives) {
        alternatives[selectIndex(kind, alternatives.length)].run();
    }

    private int selectIndex(String kind, int count) {
        int index = random.nextInt(count);
        log.add("chose " + kind + " " + index + " of " + count);
        return index;
    }

    /** Prefers recent nodes, so that lineages are long. */
    private <R> Node<R> selectNode(List<Node<R>> nodes) {
        return random.nextBoolean() ? nodes.getLast() : nodes.get(random.nextInt(nodes.size()));
    }

    private Partitioner selectPartitioner() {
        return random.nextInt(4) == 0 ? new SignPartitioner() : new HashPartitioner(random.nextInt(1, 4));
    }

    private void addNumbers(JavaRDD<Integer> rdd, Guarantees guarantees, int maxSize) {
        if (maxSize <= MAX_RECORDS) {
            numbers.add(new Node<>(rdd, guarantees, maxSize));
        }
    }

    private void addPairs(JavaPairRDD<Integer, Integer> rdd, Guarantees guarantees, int maxSize) {
        if (maxSize <= MAX_RECORDS) {
            pairs.add(new Node<>(rdd, guarantees, maxSize));
        }
    }

    private <G extends Iterable<Integer>> void addGroups(
            JavaPairRDD<Integer, G> rdd, Guarantees guarantees, int maxSize) {
        addPairs(rdd.mapValues(RandomProgram::hashGroup), guarantees, maxSize);
    }

    // Functions that run in tasks

    private static Iterator<Integer> repeatValue(int value) {
        return IntStream.range(0, Math.floorMod(value, 3))
                .mapToObj(i -> value + i)
                .iterator();
    }

    private static Iterator<Integer> negateAll(Iterator<Integer> values) {
        return toList(values).stream().map(value -> -value).iterator();
    }

    private static List<Integer> appendAll(List<Integer> list, List<Integer> more) {
        list.addAll(more);
        return list;
    }

    private static int hashText(Object value) {
        return String.valueOf(value).hashCode();
    }

    private static int hashGroup(Iterable<Integer> values) {
        return hashText(sortAsText(values));
    }

    private static List<String> sortAsText(Iterable<?> values) {
        List<String> texts = new ArrayList<>();
        values.forEach(value -> texts.add(String.valueOf(value)));
        Collections.sort(texts);
        return texts;
    }

    private static <T> List<T> toList(Iterator<T> values) {
        List<T> list = new ArrayList<>();
        values.forEachRemaining(list::add);
        return list;
    }
}
