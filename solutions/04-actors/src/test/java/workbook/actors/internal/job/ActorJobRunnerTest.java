package workbook.actors.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.internal.job.JobType;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;

class ActorJobRunnerTest {
    private static final List<Stage> STAGES = JobType.WORD_COUNT.createStages(new JobId(1), 5, 2);

    private final List<AttemptId> executedAttempts = new CopyOnWriteArrayList<>();

    @TempDir
    private Path testDirectory;

    @Test
    void countsExactlyAcrossSplitBoundaries() throws Exception {
        Path input = Files.writeString(testDirectory.resolve("文本 one.txt"), "\uFEFFto be\r\nor 不 to  bé\t".repeat(20));
        runJob("word-count", input);

        assertThat(ReferenceWordCount.verifyOutput(input, testDirectory.resolve("out")))
                .containsEntry("be", 20L);
    }

    @Test
    void rejectsUndecodableBytesAndLeavesNoOutput() throws Exception {
        Path input = Files.write(testDirectory.resolve("bad.txt"), new byte[] {'a', ' ', (byte) 0xFF});

        assertThatThrownBy(() -> runJob("word-count", input))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("bad.txt");
        assertThat(testDirectory.resolve("out")).doesNotExist();
    }

    @Test
    void rejectsAThreeStageJob() {
        assertThatThrownBy(() -> runJob("top-words", testDirectory))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("--on actors");
    }

    @Test
    void startsAStageOnlyAfterRetriesOfThePreviousStage() throws Exception {
        ActorJobRunner.runStages(STAGES, createFailingAction(3), 3);

        assertThat(executedAttempts).hasSize(5 + 3 + 2).doesNotHaveDuplicates();
        assertThat(executedAttempts)
                .extracting(attempt -> attempt.task().stage().index())
                .isSorted();
    }

    @Test
    void failsTheJobAtTheFourthFailureOfATask() {
        assertThatThrownBy(() -> ActorJobRunner.runStages(STAGES, createFailingAction(4), 3))
                .isInstanceOf(RunFailedException.class)
                .hasMessage("job1.s0.t0 failed 4 times: disk full");
        assertThat(executedAttempts).allMatch(attempt -> attempt.task().stage().index() == 0);
    }

    @Test
    void stopsRunningAttemptsBeforeThrowingOnInterrupt() {
        Thread caller = Thread.currentThread();
        CountDownLatch ended = new CountDownLatch(1);
        AttemptWorker.AttemptAction blockingAction = attempt -> {
            try {
                caller.interrupt();
                new CountDownLatch(1).await();
            } finally {
                ended.countDown();
            }
        };

        assertThatThrownBy(() -> ActorJobRunner.runStages(STAGES, blockingAction, 1))
                .isInstanceOf(InterruptedException.class);
        assertThat(ended.getCount()).isZero();
    }

    private AttemptWorker.AttemptAction createFailingAction(int failureCount) {
        return attempt -> {
            executedAttempts.add(attempt);
            if (attempt.task().equals(STAGES.get(0).id().getTaskId(0)) && attempt.number() < failureCount) {
                throw new IOException("disk full");
            }
        };
    }

    private void runJob(String job, Path input) throws Exception {
        Path tempDirectory = Files.createDirectory(testDirectory.resolve("temp"));
        new ActorJobRunner()
                .run(
                        new JobRequest(job, List.of(input), testDirectory.resolve("out"), 3, 37, UTF_8),
                        new CommandContext(new PrintWriter(new StringWriter()), tempDirectory, arguments -> null));
    }
}
