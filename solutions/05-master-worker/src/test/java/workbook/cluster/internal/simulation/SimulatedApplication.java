package workbook.cluster.internal.simulation;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.internal.driver.ClusterRddBackend;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.kit.sim.Simulation;
import workbook.rdd.Broadcast;
import workbook.rdd.JavaPairRDD;
import workbook.rdd.JavaSparkContext;
import workbook.rdd.SparkConf;
import workbook.rdd.Tuple2;
import workbook.rdd.internal.InMemoryApplicationFiles;
import workbook.rdd.spi.ApplicationEnvironment;
import workbook.rdd.spi.RddBackend;

/** An application on a simulated cluster that checks every invariant, and two programs with known results. */
final class SimulatedApplication {
    static final int WORKER_COUNT = 4;

    private static final int KEY_COUNT = 12;
    private static final int ITERATION_COUNT = 3;

    final InvariantCheckedCluster cluster;
    final ClusterRddBackend backend;
    final JavaSparkContext spark;

    /** Returns when the master has replied and every worker has an executor. */
    SimulatedApplication(Simulation sim) {
        this.cluster = new InvariantCheckedCluster(sim, InvariantCheckedCluster.APPLICATION_TIMING);
        cluster.nodes.startPersistentMaster();
        for (int index = 0; index < WORKER_COUNT; index++) {
            cluster.nodes
                    .addWorker(new Resources(1 + index % 2, 1024))
                    .setIoLatency(Duration.ofMillis(5), Duration.ofMillis(150));
        }
        this.backend = cluster.nodes.startApplication(1);
        this.spark = createContext(backend);
        cluster.waitUntil(
                "an executor has not registered",
                () -> cluster.getEvents(DriverEvent.ExecutorRegistered.class).size() == WORKER_COUNT);
    }

    static JavaSparkContext createContext(RddBackend backend) {
        return new ApplicationEnvironment(backend, new InMemoryApplicationFiles())
                .callMain(() -> new JavaSparkContext(new SparkConf()));
    }

    /** Returns the actual and the expected lines of a sorted join, one side of which is dealt out by position. */
    Tuple2<List<String>, List<String>> runJoin(RandomGenerator random) {
        List<Tuple2<Integer, Integer>> left = generatePairs(random, 40);
        List<Tuple2<Integer, Integer>> right = generatePairs(random, 15);
        List<String> actual = spark.parallelizePairs(left, 3)
                .groupByKey(3)
                .flatMapValues(Iterable::iterator)
                .repartition(4)
                .join(spark.parallelizePairs(right, 2), 3)
                .map(Tuple2::toString)
                .sortBy(line -> line, true, 2)
                .collect();
        List<String> expected = left.stream()
                .flatMap(first -> right.stream()
                        .filter(second -> second._1().equals(first._1()))
                        .map(second -> "(" + first._1() + ",(" + first._2() + "," + second._2() + "))"))
                .sorted()
                .toList();
        return new Tuple2<>(actual, expected);
    }

    /** Returns the actual and the expected number of paths to each vertex, with one action per path length. */
    Tuple2<Map<Integer, Long>, Map<Integer, Long>> runPathCount(RandomGenerator random) {
        List<Tuple2<Integer, Integer>> edges = generatePairs(random, 30);
        Broadcast<Long> initialCount = spark.broadcast(2L);
        JavaPairRDD<Integer, Iterable<Integer>> links =
                spark.parallelizePairs(edges, 3).groupByKey(3).cache();
        JavaPairRDD<Integer, Long> counts = links.mapValues(_ -> initialCount.value());
        Map<Integer, Long> expected = new HashMap<>();
        for (Tuple2<Integer, Integer> edge : edges) {
            expected.put(edge._1(), 2L);
        }
        Map<Integer, Long> actual = Map.of();
        for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
            counts = links.join(counts, 3)
                    .values()
                    .flatMapToPair(vertex -> StreamSupport.stream(vertex._1().spliterator(), false)
                            .map(target -> new Tuple2<>(target, vertex._2()))
                            .iterator())
                    .reduceByKey(Long::sum, 3)
                    .cache();
            actual = counts.collectAsMap();
            expected = extendPaths(expected, edges);
        }
        return new Tuple2<>(new HashMap<>(actual), expected);
    }

    private static Map<Integer, Long> extendPaths(Map<Integer, Long> counts, List<Tuple2<Integer, Integer>> edges) {
        return edges.stream()
                .filter(edge -> counts.containsKey(edge._1()))
                .collect(Collectors.toMap(Tuple2::_2, edge -> counts.get(edge._1()), Long::sum));
    }

    private static List<Tuple2<Integer, Integer>> generatePairs(RandomGenerator random, int count) {
        return Stream.generate(() -> new Tuple2<>(random.nextInt(KEY_COUNT), random.nextInt(KEY_COUNT)))
                .limit(count)
                .toList();
    }
}
