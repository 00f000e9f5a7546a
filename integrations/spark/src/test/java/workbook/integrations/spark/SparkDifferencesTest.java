package workbook.integrations.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import org.apache.spark.SparkException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.InvalidInputException;
import workbook.rdd.spi.ActionFailedException;
import workbook.testkit.conformance.KnownDifference;
import workbook.testkit.conformance.KnownDifferences;

/** Each test runs one of the {@link DifferencePrograms} on both engines. */
@KnownDifferences("Spark's RDD API")
class SparkDifferencesTest {
    private static PortableProgramRunner runner;

    @TempDir
    Path directory;

    @BeforeAll
    static void startSpark(@TempDir Path tempDirectory) throws Exception {
        runner = new PortableProgramRunner(DifferencePrograms.class, tempDirectory);
    }

    @AfterAll
    static void stopSpark() throws IOException {
        runner.close();
    }

    private static void assertResults(Object onSpark, Object onWorkbook, String program, Object... arguments)
            throws Exception {
        assertThat(runner.runOnSpark(program, arguments)).as("On Spark").isEqualTo(onSpark);
        assertThat(runner.runOnWorkbook(program, arguments))
                .as("On the workbook")
                .isEqualTo(onWorkbook);
    }

    private static void assertOnlyWorkbookFails(Object onSpark, String message, String program, Object... arguments)
            throws Exception {
        assertThat(runner.runOnSpark(program, arguments)).as("On Spark").isEqualTo(onSpark);
        assertThatThrownBy(() -> runner.runOnWorkbook(program, arguments))
                .isInstanceOfAny(InvalidInputException.class, ActionFailedException.class)
                .hasStackTraceContaining(message);
    }

    @Test
    @KnownDifference("Input partitions")
    void sparkHasAPartitionForEverySmallFile() throws Exception {
        for (int index = 0; index < 6; index++) {
            Files.writeString(directory.resolve(index + ".txt"), "line\n");
        }

        assertResults(6, 2, "countInputPartitions", directory.toString());
    }

    @Test
    @KnownDifference("A missing input")
    void sparkListsTheInputLazily() throws Exception {
        assertOnlyWorkbookFails(
                "declared",
                "does not exist",
                "declareInput",
                directory.resolve("missing").toString());
    }

    @Test
    @KnownDifference("A directory with no input file")
    void sparkReadsAnEmptyDirectory() throws Exception {
        assertOnlyWorkbookFails(List.of(), "has no file to read", "readLines", directory.toString());
    }

    @Test
    @KnownDifference("An input subdirectory")
    void sparkFailsOnASubdirectory() throws Exception {
        Files.writeString(Files.createDirectory(directory.resolve("nested")).resolve("a.txt"), "line\n");

        assertThatThrownBy(() -> runner.runOnSpark("readLines", directory.toString()))
                .hasMessageContaining("is a directory");
        assertThat(runner.runOnWorkbook("readLines", directory.toString())).isEqualTo(List.of("line"));
    }

    @Test
    @KnownDifference("Bytes that are not UTF-8")
    void sparkReplacesMalformedBytes() throws Exception {
        Path file = Files.write(directory.resolve("latin1.txt"), new byte[] {'a', (byte) 0xE9});

        assertOnlyWorkbookFails(List.of("a\uFFFD"), "latin1.txt is not valid UTF-8", "readLines", file.toString());
    }

    @Test
    @KnownDifference("Compression other than gzip")
    void sparkDecompressesOtherFormats() throws Exception {
        Path file = directory.resolve("a.deflate");
        try (OutputStream out = new DeflaterOutputStream(Files.newOutputStream(file))) {
            out.write('a');
        }

        assertOnlyWorkbookFails(List.of("a"), "with the suffix .gz", "readLines", file.toString());
    }

    @Test
    @KnownDifference("The output directory")
    void sparkWritesChecksumsAndKeepsTheDirectoryOfAFailedJob() throws Exception {
        Path onSpark = directory.resolve("spark");
        Path onWorkbook = directory.resolve("workbook");
        runner.runOnSpark("saveQuotients", onSpark.toString(), 2);
        runner.runOnWorkbook("saveQuotients", onWorkbook.toString(), 2);
        assertThat(onSpark.toFile().list()).containsOnly("part-00000", "_SUCCESS", ".part-00000.crc", "._SUCCESS.crc");
        assertThat(onWorkbook.toFile().list()).containsOnly("part-00000", "_SUCCESS");

        assertThatThrownBy(() -> runner.runOnSpark("saveQuotients", onSpark + "-failed", 0));
        assertThatThrownBy(() -> runner.runOnWorkbook("saveQuotients", onWorkbook + "-failed", 0));
        assertThat(directory.toFile().list()).containsOnly("spark", "workbook", "spark-failed");
    }

    @Test
    @KnownDifference("A failed action")
    void sparkThrowsSparkException() {
        assertThatThrownBy(() -> runner.runOnSpark(
                        "saveQuotients", directory.resolve("a").toString(), 0))
                .isInstanceOf(SparkException.class)
                .hasRootCauseInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> runner.runOnWorkbook(
                        "saveQuotients", directory.resolve("b").toString(), 0))
                .isInstanceOf(ActionFailedException.class)
                .hasCauseInstanceOf(ArithmeticException.class);
    }

    @Test
    @KnownDifference("Enum keys")
    void sparkPartitionsAnEnumByItsIdentity() throws Exception {
        assertResults(
                Math.floorMod(System.identityHashCode(DayOfWeek.MONDAY), 1_000_003),
                Math.floorMod("MONDAY".hashCode(), 1_000_003),
                "getPartition",
                DayOfWeek.MONDAY);
        assertOnlyWorkbookFails(1L, "contains an enum", "countDistinctShifts");
    }

    @Test
    @KnownDifference("Array keys")
    void sparkDoesNotGroupEqualArrays() throws Exception {
        assertOnlyWorkbookFails(2L, "int[] is compared by identity", "countDistinctArrays");
    }

    @Test
    @KnownDifference("Tuple keys")
    void sparkUsesScala_sHashAndEquality() throws Exception {
        assertThat(runner.runOnSpark("getTuplePartition")).isNotEqualTo(runner.runOnWorkbook("getTuplePartition"));
        assertResults(true, false, "compareIntegerAndLongTuples");
    }

    @Test
    @KnownDifference("`repartition`")
    void sparkStartsAtARandomPartition() throws Exception {
        List<Integer> inOrder = List.of(0, 1, 2, 3, 4, 5, 6);

        assertThat(runner.runOnSpark("repartitionNumbers")).isNotEqualTo(inOrder);
        assertThat(runner.runOnWorkbook("repartitionNumbers")).isEqualTo(inOrder);
    }

    @Test
    @KnownDifference("The ranges of a sort")
    void sparkTakesASmallerSample() throws Exception {
        // Spark's sample depends on the RDD's id, and is exactly balanced for only a few ids.
        List<Object> onSpark = new ArrayList<>();
        for (int run = 0; run < 5; run++) {
            onSpark.add(runner.runOnSpark("getSortedPartitionSizes"));
        }

        assertThat(onSpark).anyMatch(sizes -> !sizes.equals(List.of(200, 200)));
        assertThat(runner.runOnWorkbook("getSortedPartitionSizes")).isEqualTo(List.of(200, 200));
    }

    @Test
    @KnownDifference("`cache`")
    void sparkCachesObjects() throws Exception {
        assertOnlyWorkbookFails(1L, "java.lang.Object", "cacheUnserializableRecords");
    }

    @Test
    @KnownDifference("A function that is not serializable")
    void sparkChecksAFunctionAtTheTransformation() throws Exception {
        assertThatThrownBy(() -> runner.runOnSpark("declareUnserializableFunction"))
                .hasMessageContaining("not serializable");
        assertThat(runner.runOnWorkbook("declareUnserializableFunction")).isEqualTo("declared");
    }

    @Test
    @KnownDifference("A function that captures an RDD")
    void sparkSerializesAnRdd() throws Exception {
        assertOnlyWorkbookFails(1L, "JavaRDD", "captureRdd");
    }

    @Test
    @KnownDifference("`collectAsMap` after `fromJavaRDD`")
    void sparkCastsTheCollectedArray() throws Exception {
        assertThatThrownBy(() -> runner.runOnSpark("collectWrappedPairs")).isInstanceOf(ClassCastException.class);
        assertThat(runner.runOnWorkbook("collectWrappedPairs")).isEqualTo(1);
    }

    @Test
    @KnownDifference("`toDebugString`")
    void sparkNamesItsRddClasses() throws Exception {
        assertThat((String) runner.runOnSpark("describeLineage")).startsWith("(3) ShuffledRDD[");
        assertThat((String) runner.runOnWorkbook("describeLineage")).startsWith("(3) reduceByKey[");
    }
}
