package workbook.cluster.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.calls.api.Stage;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.lineage.AbstractRddBackend;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.kit.sim.Simulation;
import workbook.kit.storage.MemoryStorage;
import workbook.kit.storage.Storage;
import workbook.rdd.Broadcast;
import workbook.rdd.HashPartitioner;
import workbook.rdd.JavaPairRDD;
import workbook.rdd.JavaRDD;
import workbook.rdd.JavaSparkContext;
import workbook.rdd.Tuple2;
import workbook.rdd.spi.ActionFailedException;

/** Tests what an action reuses and how it fails, in one process and on a simulated cluster. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
@SuppressWarnings("serial") // javac warns if a serializable lambda uses a private member of an internal package.
class RddBackendContractTest {
    private static final int WORKER_COUNT = 3;
    private static final List<Integer> NUMBERS = IntStream.range(0, 12).boxed().toList();

    /** Static, because each task deserializes its own copy of what its closure captures. */
    private static final AtomicInteger CALL_COUNT = new AtomicInteger();

    private final boolean onCluster;
    private final Storage localStorage = new MemoryStorage();
    private final List<DriverEvent> events = new CopyOnWriteArrayList<>();
    private final AbstractRddBackend backend;
    private final JavaSparkContext spark;
    private final JavaRDD<Integer> counted;

    RddBackendContractTest(boolean onCluster) {
        this.onCluster = onCluster;
        if (onCluster) {
            SimulatedCluster cluster = new SimulatedCluster(
                    Simulation.createUntraced(1),
                    InvariantCheckedCluster.ENGINE,
                    InvariantCheckedCluster.APPLICATION_TIMING);
            cluster.addListener(new ClusterListener() {
                @Override
                public void onDriverEvent(DriverEvent event) {
                    events.add(event);
                }
            });
            cluster.startMaster();
            IntStream.range(0, WORKER_COUNT).forEach(_ -> cluster.addWorker(new Resources(2, 1024)));
            backend = cluster.startApplication(WORKER_COUNT);
        } else {
            backend = ClusterComponentFactory.createLocalBackend(
                    getClass().getClassLoader(), localStorage, 1 << 20, events::add);
        }
        spark = SimulatedApplication.createContext(backend);
        CALL_COUNT.set(0);
        counted = spark.parallelize(NUMBERS, 3).map(number -> {
            CALL_COUNT.incrementAndGet();
            return number;
        });
    }

    @AfterEach
    void closeBackend() throws IOException {
        backend.close();
        assertThat(localStorage.list()).isEmpty();
    }

    @Test
    void aLaterActionSkipsTheStageWhoseShuffleOutputExists() {
        JavaPairRDD<Integer, Integer> sums = counted.keyBy(number -> number % 2).reduceByKey(Integer::sum, 2);

        assertThat(sums.count()).isEqualTo(2);
        assertThat(sums.collectAsMap()).isEqualTo(Map.of(0, 30, 1, 36));
        assertThat(CALL_COUNT).hasValue(NUMBERS.size());
        assertThat(getTaskCountsByJob()).containsExactly(List.of(3, 2), List.of(2));
    }

    @Test
    void computesEachCachedPartitionOnceAndOnlyWhenItIsNeeded() {
        counted.cache();

        assertThat(counted.first()).isZero();
        assertThat(CALL_COUNT).hasValue(4);
        assertThat(counted.collect()).isEqualTo(NUMBERS);
        assertThat(counted.count()).isEqualTo(NUMBERS.size());
        assertThat(CALL_COUNT).hasValue(NUMBERS.size());
    }

    @Test
    void bothSidesOfADiamondShareACachedParentInOneJob() {
        counted.cache();

        assertThat(counted.keyBy(number -> number)
                        .join(counted.keyBy(number -> number + 1), 2)
                        .count())
                .isEqualTo(11);
        assertThat(CALL_COUNT).hasValue(NUMBERS.size());
        assertThat(getTaskCountsByJob()).containsExactly(List.of(3, 3, 2));
    }

    @Test
    void concurrentTasksOfAUnionShareACachedParent() {
        JavaRDD<Integer> single = spark.parallelize(NUMBERS, 1)
                .filter(_ -> CALL_COUNT.incrementAndGet() > 0)
                .cache();

        assertThat(single.union(single).union(single).count()).isEqualTo(3L * NUMBERS.size());
        assertThat(CALL_COUNT).hasValue(NUMBERS.size());
    }

    @Test
    void plansAChainOfDiamondsWithoutVisitingEveryPath() {
        JavaPairRDD<Integer, Long> pairs =
                spark.parallelizePairs(List.of(new Tuple2<>(1, 1L)), 1).partitionBy(new HashPartitioner(1));
        for (int level = 0; level < 40; level++) {
            pairs = pairs.join(pairs).mapValues(both -> both._1() + both._2()).cache();
        }

        assertThat(pairs.values().collect()).containsExactly(1L << 40);
    }

    @Test
    void runsTwoHundredShufflesInOneAction() {
        JavaPairRDD<Integer, Integer> pairs = spark.parallelizePairs(List.of(new Tuple2<>(0, 1)), 1);
        for (int iteration = 0; iteration < 200; iteration++) {
            pairs = pairs.mapToPair(pair -> new Tuple2<>(pair._1() + 1, pair._2()))
                    .reduceByKey(Integer::sum, 1);
        }

        assertThat(pairs.collect()).containsExactly(new Tuple2<>(200, 1));
    }

    @Test
    void deserializesABroadcastValueOncePerExecutor() {
        Broadcast<DeserializationCounter> broadcast = spark.broadcast(new DeserializationCounter());
        JavaRDD<Integer> users = spark.parallelize(NUMBERS, 12).filter(_ -> broadcast.value() != null);

        assertThat(users.count() + users.count()).isEqualTo(2L * NUMBERS.size());
        assertThat(CALL_COUNT).hasValue(onCluster ? WORKER_COUNT : 1);
    }

    @Test
    void retriesAnExceptionOnlyOnAClusterAndRunsTheNextAction() {
        JavaRDD<Integer> failing = spark.parallelize(NUMBERS, 1).map(_ -> {
            throw new IOException("attempt " + CALL_COUNT.incrementAndGet());
        });

        assertThatThrownBy(failing::collect)
                .isInstanceOf(ActionFailedException.class)
                .hasMessageContaining("job1.s0.t0")
                .cause()
                .isInstanceOf(IOException.class)
                .hasMessage(onCluster ? "attempt 4" : "attempt 1");
        assertThat(counted.collect()).isEqualTo(NUMBERS);
    }

    @Test
    void reportsAnExceptionThatIsTooLargeToSend() {
        JavaRDD<Integer> failing = counted.map(_ -> {
            throw new IllegalStateException("x".repeat(2 << 20));
        });

        assertThatThrownBy(failing::collect)
                .isInstanceOf(ActionFailedException.class)
                .hasMessageContaining("IllegalStateException: xxx");
    }

    @Test
    void namesTheClassOfAValueThatIsNotSerializableWithoutARetry() {
        JavaRDD<Object> results =
                spark.parallelize(NUMBERS, 1).map(_ -> new UnserializableValue(CALL_COUNT.incrementAndGet()));

        assertNotSerializable(results::collect, "a record");
        assertThat(CALL_COUNT).hasValue(1);
        assertNotSerializable(
                () -> spark.parallelize(List.of(new UnserializableValue(0))).count(), "a parallelized collection");
        Broadcast<UnserializableValue> broadcast = spark.broadcast(new UnserializableValue(0));
        assertNotSerializable(() -> counted.map(_ -> broadcast.value().count()).count(), "a broadcast value");
    }

    private static void assertNotSerializable(ThrowingCallable action, String description) {
        assertThatThrownBy(action)
                .isInstanceOf(ActionFailedException.class)
                .hasMessageContainingAll(description, UnserializableValue.class.getName(), "not serializable");
    }

    private List<List<Integer>> getTaskCountsByJob() {
        return events.stream()
                .flatMap(event -> event instanceof DriverEvent.StagesPlanned plan ? Stream.of(plan) : Stream.empty())
                .map(plan -> plan.stages().stream().map(Stage::taskCount).toList())
                .toList();
    }

    private record UnserializableValue(int count) {}

    private record DeserializationCounter() implements Serializable {
        private Object readResolve() {
            CALL_COUNT.incrementAndGet();
            return this;
        }
    }
}
