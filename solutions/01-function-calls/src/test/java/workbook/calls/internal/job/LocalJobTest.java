package workbook.calls.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.spi.JobRequest;

class LocalJobTest {
    private static final TaskId MAP = new JobId(1).getStageId(0).getTaskId(0);
    private static final TaskId REDUCE = new JobId(1).getStageId(1).getTaskId(0);

    private final Path tempDirectory;
    private final Path resultsDirectory;
    private final Path input;
    private final Path output;

    LocalJobTest(@TempDir Path directory) throws IOException {
        this.tempDirectory = Files.createDirectory(directory.resolve("temp"));
        this.resultsDirectory = Files.createDirectory(directory.resolve("results"));
        this.input = Files.writeString(directory.resolve("in.txt"), "to be or not to be");
        this.output = resultsDirectory.resolve("new directory").resolve("out");
    }

    @Test
    void publishesOutputOnlyOnJobCommit() throws Exception {
        try (LocalJob job = planJob("word-count")) {
            runTasks(job);
            assertThat(resultsDirectory.resolve("new directory")).doesNotExist();
            job.commitJob();
        }

        assertThat(output.toFile().list()).containsExactlyInAnyOrder("_SUCCESS", "part-r-00000", "part-r-00001");
        assertThat(ReferenceWordCount.verifyOutput(input, output))
                .isEqualTo(Map.of("to", 2L, "be", 2L, "or", 1L, "not", 1L));
        assertThat(resultsDirectory.toFile().list()).containsExactly("new directory");
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @Test
    void ranksWordsInAThirdStage() throws Exception {
        runAndCommitJob("top-words");

        assertThat(output.toFile().list()).containsExactlyInAnyOrder("_SUCCESS", "part-r-00000");
        assertThat(output.resolve("part-r-00000")).hasContent("be\t2\nto\t2\nnot\t1\nor\t1\n");
    }

    @Test
    void writesEmptyPartFilesForAnEmptyInput() throws Exception {
        Files.writeString(input, "");

        runAndCommitJob("word-count");

        assertThat(output.resolve("part-r-00000")).isEmptyFile();
        assertThat(output.resolve("part-r-00001")).isEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "hello world"})
    void rejectsInputModifiedAfterPlanning(String submittedText) throws Exception {
        Files.writeString(input, submittedText);
        try (LocalJob job = planJob("word-count")) {
            Files.writeString(input, "goodbye world");

            assertThatThrownBy(() -> runTasks(job))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("in.txt was modified");
        }
        assertNoFilesRemain();
    }

    @Test
    void countsOnlyTheLastCommittedAttemptOfATask() throws Exception {
        try (LocalJob job = planJob("word-count")) {
            job.runAttempt(MAP.getAttemptId(7));
            job.commitAttempt(MAP.getAttemptId(7));
            runTasks(job);
            job.runAttempt(MAP.getAttemptId(1));
            job.runAttempt(REDUCE.getAttemptId(1));
            job.runAttempt(REDUCE.getAttemptId(2));
            job.commitAttempt(REDUCE.getAttemptId(2));
            job.commitJob();
        }

        assertThat(output.toFile().list()).hasSize(3);
        assertThat(ReferenceWordCount.readOutputCounts(output)).isEqualTo(ReferenceWordCount.countWords(input));
    }

    @Test
    void rejectsOperationsOutOfOrder() throws Exception {
        try (LocalJob job = planJob("word-count")) {
            job.runAttempt(MAP.getAttemptId(0));
            assertThatThrownBy(() -> job.runAttempt(REDUCE.getAttemptId(0)))
                    .hasMessageContaining("before job1.s0.t0 was committed");
            job.abortAttempt(MAP.getAttemptId(0));
            assertThatThrownBy(() -> job.commitAttempt(MAP.getAttemptId(0)))
                    .hasMessageContaining("did not succeed or was aborted");
            assertThatThrownBy(job::commitJob).hasMessageContaining("before part-r-00000");
        }
        assertNoFilesRemain();
    }

    @Test
    void leavesNoFilesAfterAbortWithRunningAttempts() throws Exception {
        try (LocalJob job = planJob("word-count")) {
            runTasks(job);
            job.runAttempt(REDUCE.getAttemptId(1));
            job.abortJob();

            assertThatThrownBy(() -> job.runAttempt(MAP.getAttemptId(1))).isInstanceOf(IOException.class);
            assertThatThrownBy(() -> job.commitAttempt(REDUCE.getAttemptId(1))).isInstanceOf(IOException.class);
            assertThatThrownBy(job::commitJob).isInstanceOf(IOException.class);
            assertNoFilesRemain();
        }
    }

    @Test
    void throwsInterruptedExceptionWhenInterrupted() throws Exception {
        try (LocalJob job = planJob("word-count")) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> job.runAttempt(MAP.getAttemptId(0))).isInstanceOf(InterruptedException.class);
        }
        assertNoFilesRemain();
    }

    @Test
    void preservesAnOutputDirectoryCreatedDuringTheJob() throws Exception {
        try (LocalJob job = planJob("word-count")) {
            runTasks(job);
            Files.createDirectories(output);
            assertThatThrownBy(job::commitJob)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("already exists");
        }
        assertThat(output).isEmptyDirectory();
        assertThat(resultsDirectory.toFile().list()).containsExactly("new directory");
    }

    @Test
    void rejectsAnOutputPathUnderAFile() throws Exception {
        Files.writeString(resultsDirectory.resolve("new directory"), "");

        assertThatThrownBy(() -> planJob("word-count"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("is not a directory");
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @Test
    void verifyOutputDetectsWrongCounts() throws Exception {
        runAndCommitJob("word-count");

        Files.writeString(output.resolve("part-r-00002"), "extra\t1\n");
        assertThatThrownBy(() -> ReferenceWordCount.verifyOutput(input, output))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining("wrong");
        Files.writeString(output.resolve("part-r-00002"), "be\t2\n");
        assertThatThrownBy(() -> ReferenceWordCount.verifyOutput(input, output)).hasMessageContaining("two lines");
    }

    private LocalJob planJob(String name) throws IOException {
        return LocalJob.planJob(
                new JobRequest(name, List.of(input), output, 2, 6, UTF_8),
                tempDirectory,
                CallsComponentFactory.createWordCount());
    }

    private void runAndCommitJob(String name) throws IOException, InterruptedException {
        try (LocalJob job = planJob(name)) {
            runTasks(job);
            job.commitJob();
        }
    }

    private static void runTasks(LocalJob job) throws IOException, InterruptedException {
        for (Stage stage : job.getStages()) {
            for (TaskId task : stage.getTaskIds()) {
                job.runAttempt(task.getAttemptId(0));
                job.commitAttempt(task.getAttemptId(0));
            }
        }
    }

    private void assertNoFilesRemain() {
        assertThat(resultsDirectory).isEmptyDirectory();
        assertThat(tempDirectory).isEmptyDirectory();
    }
}
