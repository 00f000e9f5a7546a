package workbook.calls;

import java.io.IOException;
import java.util.List;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Committer;
import workbook.calls.api.Stage;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.JobTracker;
import workbook.calls.spi.TaskTracker;
import workbook.kit.RunFailedException;
import workbook.kit.Todo;

/**
 * Exercise 1.3: a job tracker that makes blocking calls to its task tracker and its committer. The job's progress
 * exists only on the calling thread's stack. Not thread-safe.
 */
public final class DirectJobTracker implements JobTracker {
    /** Hadoop's default for {@code mapreduce.map.maxattempts}. */
    private static final int MAX_ATTEMPTS = 4;

    private final TaskTracker tracker;
    private final Committer committer;
    private final List<String> jobFiles;

    /** Creates a tracker that passes all of {@code jobFiles} to every attempt. */
    public DirectJobTracker(TaskTracker tracker, Committer committer, List<String> jobFiles) {
        this.tracker = tracker;
        this.committer = committer;
        this.jobFiles = List.copyOf(jobFiles);
    }

    /**
     * Runs one round: passes {@code attempts} to the task tracker in a single call, so that it can run them
     * concurrently. Commits each successful attempt, aborts each failed one (rule 4), and returns the failures. An
     * exception from {@code tracker} or {@code committer} propagates.
     */
    public List<AttemptResult.Failed> runRound(List<AttemptId> attempts) throws IOException, InterruptedException {
        // TODO 1.3, step 1: Create a TaskAssignment per attempt, and check each AttemptResult. About 13 lines.
        throw new Todo("1.3", "run the attempts, and commit or abort each");
    }

    /**
     * Runs rounds until every task of {@code stage} is committed. The first round has attempt 0 of every task, and each
     * later round has the next attempt of each task that failed in the previous round (rule 5).
     *
     * @throws RunFailedException if a task fails {@link #MAX_ATTEMPTS} times; the message contains the task's id and
     *     the message of its last exception
     */
    public void runStage(Stage stage) throws IOException, InterruptedException {
        // TODO 1.3, step 2: See Stage.getTaskIds, TaskId.getAttemptId, AttemptId.getNextAttemptId. About 14 lines.
        throw new Todo("1.3", "retry the tasks that fail");
    }

    /**
     * Runs {@code stages} sequentially, then commits the job. On any {@link Throwable}, aborts the job and rethrows
     * (rule 6). If {@code abortJob} also throws, its exception, which is always a different instance, is added to the
     * first one as suppressed.
     */
    @Override
    public void runJob(List<Stage> stages) throws IOException, InterruptedException {
        // TODO 1.3, step 3: Consider every exception that the stages and the commit can throw. About 13 lines.
        throw new Todo("1.3", "run the stages, then commit or abort the job");
    }
}
