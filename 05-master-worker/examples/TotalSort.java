import workbook.rdd.*;

/** Sorts lines that may not fit in memory. Each part file is sorted, and precedes the next one. */
public class TotalSort {
    public static void main(String[] args) {
        if (args.length != 2) {
            throw new IllegalArgumentException("Expected the arguments INPUT OUTPUT");
        }
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("TotalSort"))) {
            // The line is the key and there is no value, so that the shuffle contains each line only once.
            spark.textFile(args[0])
                    .mapToPair(line -> new Tuple2<String, Void>(line, null))
                    .sortByKey()
                    .keys()
                    .saveAsTextFile(args[1]);
        }
    }
}
