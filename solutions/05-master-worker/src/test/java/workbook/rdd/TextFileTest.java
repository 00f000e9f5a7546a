package workbook.rdd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.kit.InvalidInputException;
import workbook.rdd.internal.InMemoryApplicationFiles;
import workbook.rdd.spi.ActionFailedException;
import workbook.rdd.spi.ApplicationEnvironment;

class TextFileTest extends AbstractLocalApplicationTest {
    private Path writeFile(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.writeString(directory.resolve(name), text);
    }

    private static byte[] compressText(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    @Test
    void splitsOnlyAtLineEndsForEveryPartitionCount() throws IOException {
        Path file = writeFile("a.txt", "\uFEFFNew York\r\n\r\nSan José\n\uFEFF中 文\rlast\n\nend");

        for (int partitionCount = 0; partitionCount <= Files.size(file) + 1; partitionCount++) {
            assertThat(spark.textFile("a.txt", partitionCount).collect())
                    .as("%d partitions", partitionCount)
                    .containsExactly("New York", "", "San José", "\uFEFF中 文", "last", "", "end");
        }
    }

    @Test
    void keepsTheLastLineOfAFileApartFromTheNextFile() throws IOException {
        writeFile("in/a", "one");
        Files.write(directory.resolve("in/b.gz"), compressText("two"));
        writeFile("in/c", "");
        writeFile("in/d", "three");

        assertThat(spark.textFile("in", 1).collect()).containsExactly("one", "two", "three");
        assertThat(spark.wholeTextFiles("in", 1).values().collect()).containsExactly("one", "two", "", "three");
    }

    @Test
    void readsALineThatIsLongerThanTheWordLimit() throws IOException {
        writeFile("long.txt", "x".repeat(9_000_000) + "\nshort\n");

        assertThat(spark.textFile("long.txt", 4).map(String::length).collect()).containsExactly(9_000_000, 5);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "logs | 2026/a.txt 2026/b.csv 2027/a.txt top.txt",
                "logs/ | 2026/a.txt 2026/b.csv 2027/a.txt top.txt",
                "*/*.txt | top.txt",
                "logs/* | 2026/a.txt 2026/b.csv 2027/a.txt top.txt",
                "logs/202[^6]/?.txt | 2027/a.txt",
                "logs/{2027/a,top}.txt | 2027/a.txt top.txt",
                "logs/{missing,{top}}.txt,logs/top.txt | top.txt top.txt",
                "file:logs/top.txt | top.txt"
            })
    void expandsGlobsAlikeOnDiskAndInMemory(String pattern, String expectedNames) throws IOException {
        InMemoryApplicationFiles memory = new InMemoryApplicationFiles();
        for (String name :
                List.of("2026/a.txt", "2026/b.csv", "2026/_SUCCESS", "2027/a.txt", "top.txt", ".hidden.txt")) {
            writeFile("logs/" + name, name);
            memory.putText("logs/" + name, name);
        }
        Files.createDirectory(directory.resolve("logs/empty"));
        JavaSparkContext simulated =
                new ApplicationEnvironment(environment.backend(), memory).callMain(JavaSparkContext::new);

        assertThat(spark.textFile(pattern).collect()).containsExactly(expectedNames.split(" "));
        assertThat(simulated.textFile(pattern).collect()).containsExactly(expectedNames.split(" "));
    }

    @Test
    void cannotReachTheDiskWithInMemoryFiles() throws IOException {
        String secret = writeFile("secret.txt", "answer").toString();
        JavaSparkContext simulated = new ApplicationEnvironment(environment.backend(), new InMemoryApplicationFiles())
                .callMain(JavaSparkContext::new);

        assertThatThrownBy(() -> simulated.textFile(secret)).hasMessageContaining("does not exist");
        simulated
                .parallelize(List.of("line"))
                .saveAsTextFile(directory.resolve("output").toString());
        assertThat(directory.toFile().list()).containsExactly("secret.txt");
    }

    @Test
    void acceptsTheNamesThatWholeTextFilesReturns() throws IOException {
        writeFile("with space/a.txt", "one\r\ntwo\n");

        Tuple2<String, String> file = spark.wholeTextFiles("with space").first();

        assertThat(file._1()).startsWith("file:/").endsWith("/with space/a.txt");
        assertThat(file._2()).isEqualTo("one\r\ntwo\n");
        assertThat(spark.textFile(file._1()).collect()).containsExactly("one", "two");
        assertThat(spark.textFile(file._1().replace("file:", "file://")).count())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a.txt,missing.txt | the input missing.txt does not exist",
                "*.csv | the input *.csv does not exist",
                "[a | the input [a is not a valid glob",
                "hdfs://namenode/a.txt | is not a local file",
                "a.txt, | path is empty"
            })
    void rejectsAnInvalidInputPath(String paths, String message) throws IOException {
        writeFile("a.txt", "line");

        assertThatThrownBy(() -> spark.textFile(paths))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void rejectsATruncatedOrExtendedGzipFile() throws IOException {
        byte[] valid = compressText("one\ntwo\n");
        for (int length : List.of(1, 12, valid.length - 1, valid.length + 3)) {
            Files.write(directory.resolve("a.gz"), Arrays.copyOf(valid, length));

            assertThatThrownBy(() -> spark.textFile("a.gz").count())
                    .as("%d of %d bytes", length, valid.length)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("a.gz has the suffix .gz, but is truncated");
        }
    }

    @Test
    void rejectsAnInputThatChangedAfterTextFile() throws IOException {
        writeFile("a.txt", "hello world");
        JavaRDD<String> lines = spark.textFile("a.txt");
        writeFile("a.txt", "goodbye world");

        assertThatThrownBy(lines::collect)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("a.txt was modified while the job ran (11 bytes at submission, 13 now)");
    }

    @Test
    void savesOnePartFilePerPartition() throws IOException {
        List<String> lines =
                IntStream.range(0, 30_000).mapToObj(index -> "行 " + index).toList();

        spark.parallelize(lines, 2).union(spark.parallelize(List.of(), 1)).saveAsTextFile("new/output");

        Path output = directory.resolve("new/output");
        assertThat(output.toFile().list()).containsOnly("part-00000", "part-00001", "part-00002", "_SUCCESS");
        assertThat(Files.readAllLines(output.resolve("part-00001"))).isEqualTo(lines.subList(15_000, 30_000));
        assertThat(output.resolve("part-00002")).isEmptyFile();
    }

    @Test
    void leavesNoFileAfterAFailedSave() {
        assertThatThrownBy(() -> spark.parallelize(Arrays.asList("a", null)).saveAsTextFile("new/output"))
                .isInstanceOf(ActionFailedException.class)
                .hasMessageContaining("cannot write a null record");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void neverOverwritesAnOutput() throws IOException {
        Path existing = writeFile("output/notes.txt", "notes");

        assertThatThrownBy(() -> spark.parallelize(List.of("a")).saveAsTextFile("output"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("the output output already exists");
        assertThat(existing).hasContent("notes");
    }
}
