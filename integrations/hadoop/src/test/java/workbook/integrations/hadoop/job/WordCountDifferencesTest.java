package workbook.integrations.hadoop.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import workbook.calls.internal.runner.CallsJobRunner;
import workbook.kit.InvalidInputException;
import workbook.testkit.conformance.KnownDifference;
import workbook.testkit.conformance.KnownDifferences;

/** Verifies the inputs on which Hadoop's word count differs from the workbook's. */
@KnownDifferences("Hadoop's word count")
@Timeout(300)
class WordCountDifferencesTest {
    private static final String FIRST_PART_FILE = "part-r-00000";

    private final WordCountFixture fixture;

    WordCountDifferencesTest(@TempDir Path directory) throws IOException {
        fixture = new WordCountFixture(directory);
    }

    private Map<String, String> runHadoopJob() throws Exception {
        return fixture.runHadoopJob(fixture.createHadoopJob());
    }

    private Map<String, String> runWorkbookJob(int reducers) throws Exception {
        return fixture.runWorkbookJob(new CallsJobRunner(), reducers, 1 << 20);
    }

    private static List<String> getSortedLines(Map<String, String> output) {
        return output.values().stream().flatMap(String::lines).sorted().toList();
    }

    @Test
    @KnownDifference("Partitioning")
    void partitionsSameLinesDifferently() throws Exception {
        Files.writeString(fixture.resolveInputFile("a.txt"), "to be or not to be that is the question");
        Job job = fixture.createHadoopJob();
        job.setNumReduceTasks(3);

        Map<String, String> hadoopOutput = fixture.runHadoopJob(job);
        Map<String, String> workbookOutput = runWorkbookJob(3);

        assertThat(workbookOutput).isNotEqualTo(hadoopOutput);
        assertThat(getSortedLines(workbookOutput)).hasSize(8).isEqualTo(getSortedLines(hadoopOutput));
    }

    @Test
    @KnownDifference("Bytes that are not UTF-8")
    void mergesWordsWithMalformedUtf8() throws Exception {
        Files.writeString(fixture.resolveInputFile("a.txt"), "thé thè", ISO_8859_1);

        assertThat(runHadoopJob()).containsEntry(FIRST_PART_FILE, "th\ufffd\t2\n");
        assertThatThrownBy(() -> runWorkbookJob(1)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    @KnownDifference("Compression other than gzip")
    void hadoopDecompressesDeflate() throws Exception {
        try (OutputStream out =
                new DeflaterOutputStream(Files.newOutputStream(fixture.resolveInputFile("a.deflate")))) {
            out.write("be be".getBytes(UTF_8));
        }

        assertThat(runHadoopJob()).containsEntry(FIRST_PART_FILE, "be\t2\n");
        assertThatThrownBy(() -> runWorkbookJob(1)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    @KnownDifference("A file that is not plain text")
    void hadoopCountsNulCharacters() throws Exception {
        Files.writeString(fixture.resolveInputFile("a.txt"), "b\0e\0");

        assertThat(runHadoopJob()).containsEntry(FIRST_PART_FILE, "b\0e\0\t1\n");
        assertThatThrownBy(() -> runWorkbookJob(1)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    @KnownDifference("A directory with no input file")
    void hadoopWritesAnEmptyPart() throws Exception {
        assertThat(runHadoopJob()).containsEntry(FIRST_PART_FILE, "");
        assertThatThrownBy(() -> runWorkbookJob(1)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    @KnownDifference("An input subdirectory")
    void failsOnInputSubdirectory() throws Exception {
        Files.writeString(fixture.resolveInputFile("inner/a.txt"), "be");

        assertThatThrownBy(fixture.createHadoopJob()::submit).hasMessageContaining("inner");
        assertThat(runWorkbookJob(1)).containsEntry(FIRST_PART_FILE, "be\t1\n");
    }

    @Test
    @KnownDifference("After a failure")
    void keepsOutputDirectoryAfterFailure() throws Exception {
        Files.writeString(fixture.resolveInputFile("a.gz"), "neither gzip nor UTF-8: é", ISO_8859_1);

        assertThat(fixture.createHadoopJob().waitForCompletion(false)).isFalse();
        assertThatThrownBy(() -> runWorkbookJob(1)).isInstanceOf(InvalidInputException.class);

        assertThat(fixture.getOutputDirectory("hadoop")).isDirectory();
        assertThat(fixture.getOutputDirectory("calls")).doesNotExist();
    }
}
