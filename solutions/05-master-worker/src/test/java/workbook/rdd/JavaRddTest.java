package workbook.rdd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.rdd.spi.ActionFailedException;

/** Tests what the comparison with Spark in the profile {@code peers} cannot observe. */
class JavaRddTest extends AbstractLocalApplicationTest {
    private JavaRDD<Integer> createRange(int size, int partitionCount) {
        return spark.parallelize(IntStream.range(0, size).boxed().toList(), partitionCount);
    }

    private static int requireBelow(int limit, int value) throws IOException {
        if (value >= limit) {
            throw new IOException("computed " + value);
        }
        return value;
    }

    @Test
    void takeComputesOnlyTheRecordsThatItNeeds() {
        JavaRDD<Integer> failingLater = createRange(100, 50).map(value -> requireBelow(8, value));

        assertThat(failingLater.take(5)).containsExactly(0, 1, 2, 3, 4);
        assertThat(createRange(100, 1).map(value -> requireBelow(1, value)).first())
                .isZero();
        assertThatThrownBy(failingLater::count)
                .isInstanceOf(ActionFailedException.class)
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void repartitionAssignsTheSameTargetsInAnyInputOrder() {
        // "Aa" and "BB" have the same hash code.
        List<String> words = List.of("Aa", "x", "BB", "y", "Aa", "z", "x", "w");

        List<List<String>> partitions = collectRepartitioned(words);

        assertThat(partitions).hasSize(3).noneMatch(List::isEmpty).isEqualTo(collectRepartitioned(words.reversed()));
        assertThat(partitions.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(words);
        assertThat(spark.parallelize(List.of(new int[1], new int[2], new int[3]), 1)
                        .repartition(3)
                        .map(array -> array.length)
                        .collect())
                .containsExactly(1, 2, 3);
    }

    private List<List<String>> collectRepartitioned(List<String> words) {
        return spark.parallelize(new ArrayList<>(words), 1)
                .repartition(3)
                .mapPartitions(records -> {
                    List<String> partition = new ArrayList<>();
                    records.forEachRemaining(partition::add);
                    partition.sort(null);
                    return List.of(partition).iterator();
                })
                .collect();
    }

    @Test
    void lookupComputesOnlyTheKey_sPartition() {
        JavaPairRDD<Integer, Integer> pairs = createRange(4, 2)
                .keyBy(value -> value)
                .partitionBy(new HashPartitioner(4))
                .mapValues(value -> requireBelow(1, value));

        assertThat(pairs.lookup(0)).containsExactly(0);
    }

    @Test
    void sortsStablyIntoBalancedRanges() {
        JavaRDD<Integer> skewed = createRange(20_000, 1).union(createRange(100, 3));

        JavaRDD<Integer> sorted = skewed.sortBy(value -> value / 10, false, 4);

        assertThat(sorted.take(12))
                .containsExactly(
                        19_990, 19_991, 19_992, 19_993, 19_994, 19_995, 19_996, 19_997, 19_998, 19_999, 19_980, 19_981);
        assertThat(sorted.mapPartitions(records -> {
                            List<Integer> partition = new ArrayList<>();
                            records.forEachRemaining(partition::add);
                            return List.of(partition.size()).iterator();
                        })
                        .collect())
                .hasSize(4)
                .allSatisfy(size -> assertThat(size).isBetween(3_500, 6_500));
    }

    @Test
    void copiesTheZeroValueWhenTheTransformationIsDeclared() {
        int[] zero = {100};
        JavaPairRDD<Integer, int[]> sums = createRange(4, 1)
                .keyBy(value -> value % 2)
                .aggregateByKey(
                        zero,
                        (sum, value) -> {
                            sum[0] += value;
                            return sum;
                        },
                        (first, _) -> first);
        zero[0] = -1;

        assertThat(sums.values().map(sum -> sum[0]).collect()).containsExactlyInAnyOrder(102, 104);
        assertThatThrownBy(() -> createRange(1, 1).aggregate(new Object(), (a, _) -> a, (a, _) -> a))
                .hasMessage("The zero value is not serializable: java.lang.Object");
    }

    @Test
    void formatsASharedAncestorOnce() {
        JavaPairRDD<Integer, Integer> pairs =
                createRange(1, 2).keyBy(value -> value).cache();

        assertThat(pairs.cogroup(pairs, 3).toDebugString().replaceAll("\\[\\d+]", ""))
                .isEqualTo("""
                (3) cogroup
                 |  shuffle
                 +-(2) keyBy (cached)
                    |  parallelize
                 |  shuffle
                 +-(2) keyBy (cached) (see above)\
                """);
    }

    @ParameterizedTest
    @CsvSource({"local, , 1, 3", "local[5], , 5, 3", "local[*], , 2, 3", "local[5], 7, 7, 7"})
    void readsTheDefaultParallelism(String master, String configured, int expectedSlices, int expectedReducers) {
        SparkConf conf = new SparkConf().setMaster(master);
        if (configured != null) {
            conf.set("spark.default.parallelism", configured);
        }
        spark = environment.callMain(() -> new JavaSparkContext(conf));

        assertThat(spark.parallelize(List.of(1)).getNumPartitions()).isEqualTo(expectedSlices);
        assertThat(createRange(1, 3).groupBy(value -> value).getNumPartitions()).isEqualTo(expectedReducers);
    }

    @Test
    void ignoresAPartitionerWithTenTimesFewerPartitions() {
        JavaPairRDD<Integer, Integer> partitioned =
                createRange(1, 1).keyBy(value -> value).partitionBy(new HashPartitioner(2));

        assertThat(partitioned.join(createRange(1, 19).keyBy(value -> value)).getNumPartitions())
                .isEqualTo(2);
        assertThat(partitioned.join(createRange(1, 20).keyBy(value -> value)).getNumPartitions())
                .isEqualTo(20);
    }

    @Test
    void rejectsANonPositivePartitionCountAndAStoppedContext() {
        JavaRDD<Integer> numbers = createRange(1, 1);
        assertThatThrownBy(() -> numbers.repartition(0)).hasMessageContaining("must be positive, not 0");
        assertThatThrownBy(() -> createRange(1, -1)).hasMessageContaining("must be positive, not -1");

        spark.stop();
        assertThatThrownBy(numbers::count).hasMessageContaining("has been stopped");
    }
}
