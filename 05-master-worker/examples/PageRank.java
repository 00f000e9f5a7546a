import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import workbook.rdd.*;

/**
 * Ranks the pages of a graph in which each line is a link, {@code SOURCE TARGET}. In each iteration, a page divides its
 * rank among its links. The rank of a page without links is not passed on.
 */
public class PageRank {
    private static final double DAMPING = 0.85;

    public static void main(String[] args) {
        if (args.length != 3) {
            throw new IllegalArgumentException("Expected the arguments LINKS ITERATIONS OUTPUT");
        }
        int iterationCount = Integer.parseInt(args[1]);
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("PageRank"))) {
            JavaRDD<String> lines = spark.textFile(args[0]);
            // The links are cached, and have the partitioner of the ranks, so no iteration reads or shuffles them again.
            Partitioner partitioner = new HashPartitioner(lines.getNumPartitions());
            JavaPairRDD<String, Iterable<String>> links =
                    lines.mapToPair(PageRank::parseLink).groupByKey(partitioner).cache();
            JavaPairRDD<String, Double> ranks = links.mapValues(_ -> 1.0);
            for (int iteration = 0; iteration < iterationCount; iteration++) {
                ranks = links.join(ranks)
                        .flatMapToPair(page -> divideRank(page._1(), page._2()._1(), page._2()._2()))
                        .reduceByKey(partitioner, Double::sum)
                        .mapValues(received -> 1 - DAMPING + DAMPING * received);
            }
            ranks.map(rank -> String.format(Locale.ROOT, "%s %.4f", rank._1(), rank._2()))
                    .saveAsTextFile(args[2]);
        }
    }

    private static Tuple2<String, String> parseLink(String line) {
        int space = line.indexOf(' ');
        return new Tuple2<>(line.substring(0, space), line.substring(space + 1));
    }

    private static Iterator<Tuple2<String, Double>> divideRank(String page, Iterable<String> targets, double rank) {
        int targetCount = 0;
        for (String _ : targets) {
            targetCount++;
        }
        List<Tuple2<String, Double>> shares = new ArrayList<>();
        // A page that no page links to would otherwise have no rank in the next iteration.
        shares.add(new Tuple2<>(page, 0.0));
        for (String target : targets) {
            shares.add(new Tuple2<>(target, rank / targetCount));
        }
        return shares.iterator();
    }
}
