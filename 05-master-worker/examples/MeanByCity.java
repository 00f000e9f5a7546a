import java.io.Serializable;
import java.util.Locale;
import workbook.rdd.*;

/** Computes each city's mean temperature from CSV files with the columns {@code city,temperature}. */
public class MeanByCity {
    private static final String HEADER = "city,temperature";

    /** Means cannot be merged, but sums and counts can, so each partition is reduced before the shuffle. */
    record Total(double sum, long count) implements Serializable {
        Total add(Total other) {
            return new Total(sum + other.sum, count + other.count);
        }
    }

    public static void main(String[] args) {
        if (args.length != 2) {
            throw new IllegalArgumentException("Expected the arguments INPUT OUTPUT");
        }
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("MeanByCity"))) {
            spark.textFile(args[0])
                    .filter(line -> !line.isBlank() && !line.equals(HEADER))
                    .mapToPair(MeanByCity::parseReading)
                    .reduceByKey(Total::add)
                    .mapValues(total -> total.sum() / total.count())
                    .sortByKey(true, 1)
                    .map(mean -> String.format(Locale.ROOT, "%s,%.2f", mean._1(), mean._2()))
                    .saveAsTextFile(args[1]);
        }
    }

    /** Splits at the last comma, so that a quoted city may contain commas. */
    private static Tuple2<String, Total> parseReading(String line) {
        int comma = line.lastIndexOf(',');
        return new Tuple2<>(line.substring(0, comma), new Total(Double.parseDouble(line.substring(comma + 1)), 1));
    }
}
