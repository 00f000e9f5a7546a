package workbook.machines.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;
import static org.mockito.Mockito.mock;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.calls.api.MapReduce;
import workbook.calls.internal.job.LocalJob;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;
import workbook.machines.spi.AppMasterListener;

class StateMachineJobRunnerTest {
    private static final String TEXT = "to be or not to be\r\nnaïve 你好 to\n".repeat(40);

    private Path testDirectory;
    private Path input;
    private Path output;
    private Path tempDirectory;

    @BeforeEach
    void createDirectories(@TempDir Path temporary) throws IOException {
        testDirectory = temporary;
        input = Files.writeString(testDirectory.resolve("in put.txt"), TEXT);
        output = testDirectory.resolve("out");
        tempDirectory = Files.createDirectory(testDirectory.resolve("temp"));
    }

    private JobRequest createRequest(String job) {
        return new JobRequest(job, List.of(input), output, 3, 100, StandardCharsets.UTF_8);
    }

    private void runJob(String job) throws IOException, InterruptedException {
        CommandContext invocation = new CommandContext(
                new PrintWriter(new StringWriter()), tempDirectory, arguments -> fail("unexpected child process"));
        new StateMachineJobRunner().run(createRequest(job), invocation);
    }

    private void assertNoFilesRemain() throws IOException {
        try (Stream<Path> remainingFiles = Files.walk(testDirectory)) {
            assertThat(remainingFiles).containsExactlyInAnyOrder(testDirectory, input, tempDirectory);
        }
    }

    @Test
    void isRegisteredWithServiceLoader() {
        assertThat(ServiceLoader.load(JobRunner.class))
                .extracting(JobRunner::getName)
                .contains("machines");
    }

    @Test
    void countsWordsExactly() throws Exception {
        runJob("word-count");

        assertThat(ReferenceWordCount.readOutputCounts(output)).isEqualTo(ReferenceWordCount.countWords(TEXT));
        assertThat(output.resolve("_SUCCESS")).exists();
    }

    @Test
    void runsThreeStagesForTheTopWords() throws Exception {
        runJob("top-words");

        assertThat(Files.readAllLines(output.resolve("part-r-00000"))).startsWith("to\t120", "be\t80");
    }

    @Test
    void writesEmptyOutputForAnEmptyFile() throws Exception {
        Files.writeString(input, "");
        runJob("word-count");

        assertThat(ReferenceWordCount.readOutputCounts(output)).isEmpty();
    }

    @Test
    void rejectsUndecodableBytesAndLeavesNoFiles() throws IOException {
        Files.writeString(input, "word ".repeat(200) + "naïve " + "word ".repeat(200), StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> runJob("word-count"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("in put.txt");
        assertNoFilesRemain();
    }

    @Test
    void failsTheJobWithTheReasonWhenMapAlwaysThrows() throws IOException {
        MapReduce failingJob = mock(MapReduce.class, call -> {
            throw new ArithmeticException("injected failure");
        });
        try (LocalJob job = LocalJob.planJob(createRequest("word-count"), tempDirectory, failingJob);
                LocalJobExecution run = new LocalJobExecution(2)) {
            assertThatThrownBy(() -> runJob(run, job))
                    .isInstanceOf(RunFailedException.class)
                    .hasMessageContainingAll("FAILED", "injected failure");
        }
        assertNoFilesRemain();
    }

    @Test
    void stopsTasksAndLeavesNoFilesOnInterrupt() throws IOException {
        Thread caller = Thread.currentThread();
        MapReduce blockingJob = mock(MapReduce.class, call -> {
            if (!Thread.currentThread().isInterrupted()) {
                caller.interrupt();
                new CountDownLatch(1).await();
            }
            return null;
        });
        try (LocalJob job = LocalJob.planJob(createRequest("word-count"), tempDirectory, blockingJob);
                LocalJobExecution run = new LocalJobExecution(1)) {
            assertThatThrownBy(() -> runJob(run, job)).isInstanceOf(InterruptedException.class);
        }
        assertNoFilesRemain();
    }

    private static void runJob(LocalJobExecution execution, LocalJob job) throws InterruptedException {
        execution.runJob(
                job.getStages(), job::runAttempt, job::commitAttempt, new LocalJobOutput(job), AppMasterListener.NO_OP);
    }
}
