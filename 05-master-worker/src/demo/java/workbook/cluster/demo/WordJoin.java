package workbook.cluster.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.StringTokenizer;
import java.util.stream.Stream;
import workbook.cluster.internal.lineage.PlannedStage;
import workbook.rdd.JavaPairRDD;
import workbook.rdd.JavaRDD;
import workbook.rdd.JavaSparkContext;
import workbook.rdd.Tuple2;
import workbook.rdd.internal.DiskApplicationFiles;
import workbook.rdd.spi.ApplicationEnvironment;
import workbook.rdd.spi.RddBackend;

/** The demos' RDD program: joins each word's number of occurrences with the number of lines that contain it. */
public final class WordJoin {
    private static final int REDUCER_COUNT = 4;
    private static final int SPLIT_COUNT = 6;

    /** The name of the input's copy. {@code textFile} would read a comma or a bracket in the original as a pattern. */
    private static final String INPUT_NAME = "join-input.txt";

    private WordJoin() {}

    /** Returns pairs of a word and its two counts. Nothing is computed until an action runs on {@code backend}. */
    public static JavaPairRDD<String, Tuple2<Long, Long>> createRdd(RddBackend backend, Path input, Path tempDirectory)
            throws IOException {
        copyIfAbsent(input, tempDirectory.resolve(INPUT_NAME));
        JavaSparkContext context = new ApplicationEnvironment(backend, new DiskApplicationFiles(tempDirectory))
                .callMain(JavaSparkContext::new);
        JavaRDD<String> lines = context.textFile(INPUT_NAME, SPLIT_COUNT);
        JavaRDD<String> words = lines.flatMap(line -> splitWords(line).iterator());
        JavaRDD<String> distinctWordsOfLines =
                lines.flatMap(line -> splitWords(line).distinct().iterator());
        return countEach(words).join(countEach(distinctWordsOfLines));
    }

    /** Returns the {@code limit} most frequent words of {@code joined}, each with a tab before its two counts. */
    public static List<String> formatTopWords(List<Tuple2<String, Tuple2<Long, Long>>> joined, int limit) {
        return joined.stream()
                .sorted(Comparator.comparingLong((Tuple2<String, Tuple2<Long, Long>> row) ->
                                -row._2()._1())
                        .thenComparing(Tuple2::_1))
                .limit(limit)
                .map(row -> row._1() + "\t" + row._2()._1() + "/" + row._2()._2())
                .toList();
    }

    /** Returns the indexes of those {@code stages} whose output {@code child} reads. */
    public static List<Integer> findParentIndexes(PlannedStage child, List<PlannedStage> stages) {
        return stages.stream()
                .filter(parent -> child.parentRddIds().contains(parent.rddId()))
                .map(parent -> parent.stage().id().index())
                .toList();
    }

    private static JavaPairRDD<String, Long> countEach(JavaRDD<String> words) {
        return words.mapToPair(word -> new Tuple2<>(word, 1L)).reduceByKey(Long::sum, REDUCER_COUNT);
    }

    private static Stream<String> splitWords(String line) {
        return Collections.list(new StringTokenizer(line)).stream().map(String.class::cast);
    }

    private static synchronized void copyIfAbsent(Path source, Path target) throws IOException {
        if (Files.notExists(target)) {
            Files.copy(source, target);
        }
    }
}
