package workbook.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;

/** Every {@link JobRunner} accepts and rejects the same input. */
@Timeout(120)
class RunnerInputTest {
    private final Path input;
    private final Path outputParent;
    private final Path tempDirectory;

    RunnerInputTest(@TempDir Path directory) throws IOException {
        input = Files.createDirectory(directory.resolve("input"));
        outputParent = Files.createDirectory(directory.resolve("results"));
        tempDirectory = Files.createDirectory(directory.resolve("tmp"));
    }

    static Stream<Named<JobRunner>> loadRunners() {
        return ServiceLoader.load(JobRunner.class).stream()
                .map(ServiceLoader.Provider::get)
                .map(runner -> named(runner.getName(), runner));
    }

    @Test
    void allFiveRunnersAreTested() {
        assertThat(loadRunners()).hasSize(5);
    }

    @ParameterizedTest
    @MethodSource("loadRunners")
    void countsGzipAndPlainFilesTogether(JobRunner runner) throws Exception {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(input.resolve("a.gz")))) {
            out.write("to be or".getBytes(UTF_8));
        }
        Files.writeString(input.resolve("b.txt"), "not to be");

        runJob(runner);

        assertThat(ReferenceWordCount.readOutputCounts(outputParent.resolve("out")))
                .isEqualTo(Map.of("to", 2L, "be", 2L, "or", 1L, "not", 1L));
    }

    @ParameterizedTest
    @MethodSource("loadRunners")
    void rejectsNulCharacterAndWritesNoOutput(JobRunner runner) throws IOException {
        Files.writeString(input.resolve("a.txt"), "to b\0e\0");

        assertThatThrownBy(() -> runJob(runner))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("a.txt", "NUL");
        assertThat(outputParent).isEmptyDirectory();
    }

    private void runJob(JobRunner runner) throws IOException, InterruptedException {
        runner.run(
                new JobRequest("word-count", List.of(input), outputParent.resolve("out"), 2, 1 << 20, UTF_8),
                new CommandContext(new PrintWriter(Writer.nullWriter()), tempDirectory, _ -> {
                    throw new IOException("A job must not start a process");
                }));
    }
}
