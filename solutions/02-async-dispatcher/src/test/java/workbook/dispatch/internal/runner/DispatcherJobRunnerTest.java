package workbook.dispatch.internal.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.dispatch.CapturingConsole;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;

@Timeout(60)
class DispatcherJobRunnerTest {
    @TempDir
    Path testDirectory;

    @TempDir
    Path tempDirectory;

    @Test
    void countsExactlyAcrossSplitBoundaries() throws Exception {
        runJob("word-count", "to be\r\nor not 存在 to be\n".repeat(20).getBytes(StandardCharsets.UTF_8));

        assertThat(ReferenceWordCount.readOutputCounts(testDirectory.resolve("out")))
                .isEqualTo(Map.of("to", 40L, "be", 40L, "or", 20L, "not", 20L, "存在", 20L));
        assertThat(testDirectory.resolve("out/_SUCCESS")).exists();
    }

    @Test
    void writesEmptyOutputForAnEmptyFile() throws Exception {
        runJob("word-count", new byte[0]);

        assertThat(ReferenceWordCount.readOutputCounts(testDirectory.resolve("out")))
                .isEmpty();
    }

    @Test
    void rejectsUndecodableBytesAndLeavesNoFiles() {
        byte[] latin1 = ("plain words ".repeat(20) + "café au lait").getBytes(StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> runJob("word-count", latin1))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("words.txt");
        assertThat(testDirectory.toFile().list()).containsExactly("words.txt");
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @Test
    void rejectsAThreeStageJob() {
        assertThatThrownBy(() -> runJob("top-words", new byte[0]))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("--on dispatcher");
    }

    private void runJob(String job, byte[] text) throws IOException, InterruptedException {
        Path input = Files.write(testDirectory.resolve("words.txt"), text);
        JobRunner runner = ServiceLoader.load(JobRunner.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(candidate -> candidate.getName().equals("dispatcher"))
                .findAny()
                .orElseThrow();
        runner.run(
                new JobRequest(job, List.of(input), testDirectory.resolve("out"), 3, 37, StandardCharsets.UTF_8),
                new CapturingConsole().createInvocation(tempDirectory));
    }
}
