package workbook.integrations.spark;

import java.io.Serializable;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import workbook.rdd.HashPartitioner;
import workbook.rdd.JavaPairRDD;
import workbook.rdd.JavaRDD;
import workbook.rdd.JavaSparkContext;
import workbook.rdd.Tuple2;

/** The programs of {@link SparkDifferencesTest}, which {@link PortableProgramRunner} compiles for both engines. */
public final class DifferencePrograms {
    private record Shift(DayOfWeek day) implements Serializable {
        @Override
        public boolean equals(Object other) {
            return other instanceof Shift shift && shift.day == day;
        }

        @Override
        public int hashCode() {
            return Objects.hash(day, "shift");
        }
    }

    private DifferencePrograms() {}

    public static List<String> readLines(JavaSparkContext spark, String path) {
        return new ArrayList<>(spark.textFile(path).collect());
    }

    public static int countInputPartitions(JavaSparkContext spark, String path) {
        return spark.textFile(path).getNumPartitions();
    }

    public static String declareInput(JavaSparkContext spark, String path) {
        spark.textFile(path);
        return "declared";
    }

    public static String saveQuotients(JavaSparkContext spark, String path, Integer divisor) {
        spark.parallelize(List.of(6), 1).map(x -> x / divisor).saveAsTextFile(path);
        return "saved";
    }

    public static int getPartition(JavaSparkContext spark, Object key) {
        return new HashPartitioner(1_000_003).getPartition(key);
    }

    public static int getTuplePartition(JavaSparkContext spark) {
        return getPartition(spark, new Tuple2<>(1, 2));
    }

    public static boolean compareIntegerAndLongTuples(JavaSparkContext spark) {
        return new Tuple2<Object, Object>(1, "a").equals(new Tuple2<Object, Object>(1L, "a"));
    }

    public static long countDistinctArrays(JavaSparkContext spark) {
        return spark.parallelize(List.of(new int[] {1}, new int[] {1}))
                .distinct()
                .count();
    }

    public static long countDistinctShifts(JavaSparkContext spark) {
        return spark.parallelize(List.of(new Shift(DayOfWeek.MONDAY)))
                .distinct()
                .count();
    }

    public static List<Integer> repartitionNumbers(JavaSparkContext spark) {
        return new ArrayList<>(spark.parallelize(List.of(0, 1, 2, 3, 4, 5, 6), 1)
                .repartition(7)
                .collect());
    }

    public static List<Integer> getSortedPartitionSizes(JavaSparkContext spark) {
        return new ArrayList<>(spark.parallelize(IntStream.range(0, 400).boxed().toList())
                .sortBy(x -> x, true, 2)
                .mapPartitions(records -> {
                    List<Integer> partition = new ArrayList<>();
                    records.forEachRemaining(partition::add);
                    return List.of(partition.size()).iterator();
                })
                .collect());
    }

    public static long cacheUnserializableRecords(JavaSparkContext spark) {
        return spark.parallelize(List.of(1)).map(_ -> new Object()).cache().count();
    }

    public static String declareUnserializableFunction(JavaSparkContext spark) {
        Object captured = new Object();
        spark.parallelize(List.of(1)).map(_ -> captured.hashCode());
        return "declared";
    }

    public static long captureRdd(JavaSparkContext spark) {
        JavaRDD<Integer> numbers = spark.parallelize(List.of(1));
        return numbers.map(_ -> Objects.nonNull(numbers)).count();
    }

    public static int collectWrappedPairs(JavaSparkContext spark) {
        JavaRDD<Tuple2<Integer, Integer>> pairs = spark.parallelize(List.of(1)).map(x -> new Tuple2<>(x, x));
        return JavaPairRDD.fromJavaRDD(pairs).collectAsMap().size();
    }

    public static String describeLineage(JavaSparkContext spark) {
        return spark.parallelize(List.of(1))
                .keyBy(x -> x)
                .reduceByKey(Integer::sum, 3)
                .toDebugString();
    }
}
