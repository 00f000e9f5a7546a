package workbook.integrations.spark;

import java.util.StringTokenizer;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.serializer.KryoSerializer;
import scala.Tuple2;

/** Counts the words of a file on Spark in local mode, and writes two part files. */
public final class SparkWordCount {
    private static final int REDUCERS = 2;

    private SparkWordCount() {}

    /** Takes the input file and the output directory as {@code args}. */
    public static void main(String[] args) {
        // These settings differ from Spark's defaults, and each makes Spark faster.
        SparkConf settings = new SparkConf()
                .set("spark.ui.enabled", "false")
                .set("spark.serializer", KryoSerializer.class.getName());
        try (JavaSparkContext spark = new JavaSparkContext("local[*]", "word-count", settings)) {
            spark.textFile(args[0], 2 * spark.defaultParallelism())
                    .flatMap(line -> new StringTokenizer(line).asIterator())
                    .mapToPair(word -> new Tuple2<>((String) word, 1L))
                    .reduceByKey(Long::sum, REDUCERS)
                    .map(count -> count._1() + "\t" + count._2())
                    .saveAsTextFile(args[1]);
        }
    }
}
