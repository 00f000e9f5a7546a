package workbook.calls;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Committer;
import workbook.calls.internal.job.FileOutputCommitter;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.TaskNode;
import workbook.calls.spi.TaskTracker;

/**
 * Runs exercise 1.3's tests on the threaded and blocking task trackers and on the file committer. The fakes decide
 * which calls fail, and record them.
 */
class DirectJobTrackerOnRealCollaboratorsTest extends DirectJobTrackerTest {
    @RegisterExtension
    static final ExecutionCondition NEEDS_A_TASK = test -> test.getTestMethod()
                    .filter(method -> method.getName().equals("commitsAJobWithNoStages"))
                    .isPresent()
            ? ConditionEvaluationResult.disabled("The output of a real job has at least one part file")
            : ConditionEvaluationResult.enabled(null);

    @TempDir
    static Path directory;

    @Override
    DirectJobTracker createTracker(TaskTracker fakeTracker, Committer fakeCommitter, List<String> jobFiles) {
        FileOutputCommitter committer;
        try {
            committer = FileOutputCommitter.open(
                    Files.createTempDirectory(directory, "job").resolve("output"), 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        TaskTracker tracker = assignments -> {
            TaskNode node = new ScriptedNode(fakeTracker.runAll(assignments), committer);
            return new ThreadedTaskTracker(new BlockingTaskTracker(node), new SlotPool(2), Thread::new)
                    .runAll(assignments);
        };
        return super.createTracker(tracker, new ChainedCommitter(fakeCommitter, committer), jobFiles);
    }

    /** Creates each attempt's part file, and then fails the attempt if its entry in {@code results} is a failure. */
    private record ScriptedNode(List<AttemptResult> results, FileOutputCommitter committer) implements TaskNode {
        @Override
        public void downloadFile(AttemptId attempt, String file) {}

        @Override
        public void launchAttempt(AttemptId attempt) throws IOException {
            committer.createPartFile(attempt).close();
            for (AttemptResult result : results) {
                if (result instanceof AttemptResult.Failed failure
                        && failure.attempt().equals(attempt)) {
                    throw failure.cause();
                }
            }
        }

        @Override
        public void cleanUpAttempt(AttemptId attempt) {}
    }

    private record ChainedCommitter(Committer first, Committer second) implements Committer {
        @Override
        public void commitAttempt(AttemptId attempt) throws IOException {
            first.commitAttempt(attempt);
            second.commitAttempt(attempt);
        }

        @Override
        public void abortAttempt(AttemptId attempt) throws IOException {
            first.abortAttempt(attempt);
            second.abortAttempt(attempt);
        }

        @Override
        public void commitJob() throws IOException {
            first.commitJob();
            second.commitJob();
        }

        @Override
        public void abortJob() throws IOException {
            first.abortJob();
            second.abortJob();
        }
    }
}
