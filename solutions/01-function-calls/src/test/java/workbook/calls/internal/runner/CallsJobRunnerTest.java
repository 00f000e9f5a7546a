package workbook.calls.internal.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.calls.demo.CallsDemo;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;

class CallsJobRunnerTest {
    private final StringWriter consoleOutput = new StringWriter();
    private final Path resultsDirectory;
    private final Path input;
    private final CommandContext invocation;

    CallsJobRunnerTest(@TempDir Path directory) throws IOException {
        this.resultsDirectory = Files.createDirectory(directory.resolve("results"));
        this.input = directory.resolve("my book.txt");
        this.invocation = new CommandContext(
                new PrintWriter(consoleOutput), Files.createDirectory(directory.resolve("temp")), arguments -> {
                    throw new IOException("module 01 starts no process");
                });
        Files.writeString(
                input,
                new Random(1).ints(20_000, 0, 3_000).mapToObj(n -> "w" + n).collect(Collectors.joining(" ")));
    }

    @Test
    void countsAFileInHundredsOfSplits() throws Exception {
        runJob("word-count");

        assertThat(ReferenceWordCount.readOutputCounts(resultsDirectory.resolve("out")))
                .isEqualTo(ReferenceWordCount.countWords(input));
        assertThat(invocation.tempDirectory()).isEmptyDirectory();
    }

    @Test
    void leavesNoFilesAfterBadInput() throws IOException {
        byte[] bytes = Files.readAllBytes(input);
        bytes[bytes.length / 2] = (byte) 0xFF;
        Files.write(input, bytes);

        assertThatThrownBy(() -> runJob("word-count"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("my book.txt", "--encoding");
        assertThat(resultsDirectory).isEmptyDirectory();
        assertThat(invocation.tempDirectory()).isEmptyDirectory();
    }

    @Test
    void leavesNoFilesAfterAnInterrupt() {
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> runJob("word-count")).isInstanceOf(InterruptedException.class);
        assertThat(resultsDirectory).isEmptyDirectory();
    }

    @Test
    void rejectsAThreeStageJob() {
        assertThatThrownBy(() -> runJob("top-words"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("--on machines");
    }

    @Test
    void runsTheDemoToCompletion() throws Exception {
        new CallsDemo().run(input, invocation);

        assertThat(consoleOutput.toString())
                .contains("20000 words", ", 1 thread", ", 8 threads", "kill-job waits for a lock held by finish-task");
        assertThat(consoleOutput.toString().lines()).allMatch(line -> line.length() <= 80);
    }

    private void runJob(String job) throws IOException, InterruptedException {
        new CallsJobRunner()
                .run(new JobRequest(job, List.of(input), resultsDirectory.resolve("out"), 3, 400, UTF_8), invocation);
    }
}
