package workbook.calls;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Committer;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.JobTracker;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskTracker;
import workbook.kit.RunFailedException;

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
        // @todo round 1 run the attempts, and commit or abort each
        // @say Create a TaskAssignment per attempt, and check each AttemptResult.
        List<TaskAssignment> assignments = attempts.stream()
                .map(attempt -> new TaskAssignment(attempt, jobFiles))
                .toList();
        List<AttemptResult.Failed> failures = new ArrayList<>();
        for (AttemptResult result : tracker.runAll(assignments)) {
            if (result instanceof AttemptResult.Failed failure) {
                committer.abortAttempt(failure.attempt());
                failures.add(failure);
            } else {
                committer.commitAttempt(result.attempt());
            }
        }
        return failures;
        // @end
    }

    /**
     * Runs rounds until every task of {@code stage} is committed. The first round has attempt 0 of every task, and each
     * later round has the next attempt of each task that failed in the previous round (rule 5).
     *
     * @throws RunFailedException if a task fails {@link #MAX_ATTEMPTS} times; the message contains the task's id and
     *     the message of its last exception
     */
    public void runStage(Stage stage) throws IOException, InterruptedException {
        // @todo stage 2 retry the tasks that fail
        // @say See Stage.getTaskIds, TaskId.getAttemptId, AttemptId.getNextAttemptId.
        List<AttemptId> attempts =
                stage.getTaskIds().stream().map(task -> task.getAttemptId(0)).toList();
        for (int round = 1; !attempts.isEmpty(); round++) {
            List<AttemptResult.Failed> failures = runRound(attempts);
            // @part fail-job
            if (round == MAX_ATTEMPTS && !failures.isEmpty()) {
                TaskId task = failures.getFirst().attempt().task();
                IOException cause = failures.getFirst().cause();
                throw new RunFailedException(
                        "task " + task + " failed " + round + " times; last error: " + cause, cause);
            }
            // @end
            // @part retry
            attempts = failures.stream()
                    .map(failure -> failure.attempt().getNextAttemptId())
                    .toList();
            // @end
        }
        // @end
    }

    /**
     * Runs {@code stages} sequentially, then commits the job. On any {@link Throwable}, aborts the job and rethrows
     * (rule 6). If {@code abortJob} also throws, its exception, which is always a different instance, is added to the
     * first one as suppressed.
     */
    @Override
    public void runJob(List<Stage> stages) throws IOException, InterruptedException {
        // @todo job 3 run the stages, then commit or abort the job
        // @say Consider every exception that the stages and the commit can throw.
        try {
            // @part stages
            for (Stage stage : stages) {
                runStage(stage);
            }
            // @end
            committer.commitJob();
        } catch (Throwable failure) {
            // @part abort
            try {
                committer.abortJob();
            } catch (Throwable abortFailure) {
                failure.addSuppressed(abortFailure);
            }
            // @end
            throw failure;
        }
        // @end
    }
}
