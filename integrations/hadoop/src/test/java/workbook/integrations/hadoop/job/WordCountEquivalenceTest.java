package workbook.integrations.hadoop.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.calls.internal.runner.CallsJobRunner;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.JobRunner;
import workbook.testkit.Seeds;
import workbook.testkit.WorkbookRoot;

/** Runs word count on Hadoop's local job runner and on each workbook runner, and compares the output bytes. */
@Timeout(300)
class WordCountEquivalenceTest {
    private static final long LARGE_SPLIT_BYTES = 1 << 20;

    /** Includes a no-break space, a vertical tab and a line separator, which are not word delimiters. */
    private static final List<String> EDGE_CASE_STRINGS = List.of(
            " ", " ", "\t", "\n", "\r\n", "\r", "\f", "\u00a0", "\u000b", "\u2028", "\1", "a", "B", "é", "e\u0301", "词",
            "\uff5e", "😀");

    private final WordCountFixture fixture;

    WordCountEquivalenceTest(@TempDir Path directory) throws IOException {
        fixture = new WordCountFixture(directory);
    }

    static Stream<Arguments> createInputs() throws IOException {
        String lesson = Files.readString(WorkbookRoot.findDirectory().resolve("01-function-calls/README.md"));
        String randomText = new Random(Seeds.getFirstSeed())
                .ints(20_000, 0, EDGE_CASE_STRINGS.size())
                .mapToObj(EDGE_CASE_STRINGS::get)
                .collect(Collectors.joining());
        return Stream.of(
                argumentSet("a lesson", List.of(lesson), 4_001),
                argumentSet("every separator", List.of("to be\r\n\r\nor\rnot\fto\t\tbe \n"), LARGE_SPLIT_BYTES),
                argumentSet(
                        "byte-order marks",
                        List.of("\ufeffbe \ufeffbe\r\n\ufeffbe", "\ufeffbe", "\ufeff"),
                        LARGE_SPLIT_BYTES),
                // The last two words sort differently as UTF-8 bytes and as Java strings.
                argumentSet(
                        "accents and other scripts", List.of("café cafe\u0301 Café 词 词 \uff5e 😀"), LARGE_SPLIT_BYTES),
                argumentSet("an empty file", List.of(""), LARGE_SPLIT_BYTES),
                argumentSet("files without a final newline", List.of("to b", "", "e or", " "), LARGE_SPLIT_BYTES),
                argumentSet(
                        "splits in words, characters and CRLF", List.of("\ufeffété 词汇\r\ncounterpoint\r\n😀 été"), 5),
                argumentSet("one word longer than a split", List.of("x".repeat(100_000) + " x"), 30_000),
                argumentSet("random edge cases", List.of(randomText), 5_003));
    }

    @ParameterizedTest
    @MethodSource("createInputs")
    void matchesHadoopOutputWithOneReducer(List<String> files, long splitBytes) throws Exception {
        Job job = writeInputsAndCreateJob(files, splitBytes);

        assertEveryRunnerOutput(fixture.runHadoopJob(job), 1, splitBytes);
    }

    @ParameterizedTest
    @MethodSource("createInputs")
    void matchesHadoopOutputWithThreeReducersAndSamePartitioner(List<String> files, long splitBytes) throws Exception {
        Job job = writeInputsAndCreateJob(files, splitBytes);
        job.setNumReduceTasks(3);
        job.setPartitionerClass(HadoopWordCount.WorkbookPartitioner.class);

        assertEveryRunnerOutput(fixture.runHadoopJob(job), 3, splitBytes);
    }

    @Test
    void gzipFilesAreDecompressedAndHiddenNamesAreSkipped() throws Exception {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (String text : List.of("\ufeffto be o", "r not to be")) {
            try (OutputStream out = new GZIPOutputStream(members)) {
                out.write(text.getBytes(UTF_8));
            }
        }
        Files.write(fixture.resolveInputFile("a.gz"), members.toByteArray());
        Files.write(fixture.resolveInputFile("b.GZ"), members.toByteArray());
        for (String name : List.of("_SUCCESS", "_temporary/0/part", ".dot")) {
            Files.writeString(fixture.resolveInputFile(name), "hidden");
        }

        Map<String, String> expected = fixture.runHadoopJob(writeInputsAndCreateJob(List.of("be"), 5));

        assertThat(expected).containsEntry("part-r-00000", "be\t5\nnot\t2\nor\t2\nto\t4\n");
        assertEveryRunnerOutput(expected, 1, 5);
    }

    @ParameterizedTest
    @ValueSource(ints = {-22, -1, 1})
    void gzipFileWithMissingOrExtraBytesFailsBothJobs(int lengthChange) throws Exception {
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(member)) {
            out.write("be".getBytes(UTF_8));
        }
        Files.write(
                fixture.resolveInputFile("a.gz"), Arrays.copyOf(member.toByteArray(), member.size() + lengthChange));

        assertThat(fixture.createHadoopJob().waitForCompletion(false)).isFalse();
        assertThatThrownBy(() -> fixture.runWorkbookJob(new CallsJobRunner(), 1, LARGE_SPLIT_BYTES))
                .isInstanceOf(InvalidInputException.class);
    }

    private Job writeInputsAndCreateJob(List<String> files, long splitBytes) throws IOException {
        for (int i = 0; i < files.size(); i++) {
            Files.writeString(fixture.resolveInputFile(i + ".txt"), files.get(i));
        }
        Job job = fixture.createHadoopJob();
        FileInputFormat.setMaxInputSplitSize(job, splitBytes);
        return job;
    }

    private void assertEveryRunnerOutput(Map<String, String> expectedOutput, int reducers, long splitBytes)
            throws Exception {
        assertThat(expectedOutput).containsKey("_SUCCESS").hasSize(reducers + 1);
        ServiceLoader<JobRunner> runners = ServiceLoader.load(JobRunner.class);
        assertThat(runners).hasSize(5);
        for (JobRunner runner : runners) {
            assertThat(fixture.runWorkbookJob(runner, reducers, splitBytes))
                    .as("--on " + runner.getName())
                    .isEqualTo(expectedOutput);
        }
    }
}
