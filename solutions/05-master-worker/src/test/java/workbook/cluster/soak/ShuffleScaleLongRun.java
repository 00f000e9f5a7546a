package workbook.cluster.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.kit.process.ChildProcess;

/** Runs each kind of shuffle on 100 MB and on 1 GB in a 256 MB heap, with more distinct keys than fit in it. */
class ShuffleScaleLongRun {
    private static final int LINE_BYTES = 100;
    private static final long SMALL_LINE_COUNT = 1_000_000;
    private static final int MAX_SLOWDOWN = 12;

    /** Every key is on two lines. Each operation prints the number of its results that are right. */
    private static final String SOURCE = """
            import java.util.*;
            import workbook.rdd.*;
            public class Scale {
                public static void main(String[] args) {
                    JavaPairRDD<String, String> pairs = new JavaSparkContext().textFile(args[1])
                            .mapToPair(line -> new Tuple2<>(line.substring(0, 16), line.substring(16)));
                    long count = switch (args[0]) {
                        case "reduceByKey" -> 2 * pairs.mapValues(_ -> 1).reduceByKey(Integer::sum)
                                .filter(sum -> sum._2() == 2).count();
                        case "join" -> 2 * pairs.filter(pair -> pair._2().startsWith("0"))
                                .join(pairs.filter(pair -> pair._2().startsWith("1"))).count();
                        default -> pairs.sortByKey().keys().mapPartitions(Scale::countAscending).reduce(Long::sum);
                    };
                    System.out.println("count " + count);
                }
                static Iterator<Long> countAscending(Iterator<String> keys) {
                    long count = 0;
                    for (String previous = "", key; keys.hasNext(); previous = key) {
                        key = keys.next();
                        count += previous.compareTo(key) <= 0 ? 1 : 0;
                    }
                    return List.of(count).iterator();
                }
            }""";

    @TempDir
    static Path directory;

    private static Path program;

    @BeforeAll
    static void writeFiles() throws IOException {
        program = Files.writeString(directory.resolve("Scale.java"), SOURCE);
        for (long lineCount : List.of(2L, SMALL_LINE_COUNT, 10 * SMALL_LINE_COUNT)) {
            try (BufferedWriter out = Files.newBufferedWriter(getInputFile(lineCount))) {
                for (long line = 0; line < lineCount; line++) {
                    // Multiplying by an odd number permutes the keys.
                    out.write(HexFormat.of().toHexDigits(line % (lineCount / 2) * 0x9E3779B97F4A7C15L));
                    out.write((line < lineCount / 2 ? "0" : "1").repeat(LINE_BYTES - 17) + "\n");
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"reduceByKey", "join", "sortByKey"})
    void tenTimesTheInputNeedsAtMostTwelveTimesTheTime(String operation) throws Exception {
        // The first run compiles the program.
        measureSeconds(operation, 2);
        double small = measureSeconds(operation, SMALL_LINE_COUNT);
        double large = measureSeconds(operation, 10 * SMALL_LINE_COUNT);

        System.out.printf("%s: %.1f s for 100 MB, %.1f s for 1 GB%n", operation, small, large);
        assertThat(large).isLessThanOrEqualTo(MAX_SLOWDOWN * small);
    }

    private static double measureSeconds(String operation, long lineCount) throws Exception {
        try (ProcessCluster processes = new ProcessCluster(directory, "-Xmx256m")) {
            long start = System.nanoTime();
            ChildProcess run = processes.runProgram(
                    program, List.of(operation, getInputFile(lineCount).toString()), _ -> {});
            assertThat(run.awaitLine("^count (\\d+)")).isEqualTo(String.valueOf(lineCount));
            assertThat(run.onExit().get()).isZero();
            return (System.nanoTime() - start) / 1e9;
        }
    }

    private static Path getInputFile(long lineCount) {
        return directory.resolve("lines-" + lineCount);
    }
}
