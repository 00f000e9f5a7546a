package workbook.machines;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import workbook.calls.api.AttemptId;
import workbook.machines.spi.JobCommitter;
import workbook.machines.spi.JobEventReporter;
import workbook.machines.spi.JobOutput;

/**
 * Exercise 3.7. Runs the blocking commit and abort on {@code executor}, and reports each result as an event. Its
 * methods are called only on the dispatcher thread. The executor may run tasks concurrently and in any order.
 * The exercise does not require you to handle a task that the executor rejects, or an exception from {@code reporter}.
 */
public final class PooledCommitter implements JobCommitter {
    private final JobOutput output;
    private final Executor executor;
    private final JobEventReporter reporter;
    // @drop last-commit 3
    private CompletableFuture<Void> lastCommit = CompletableFuture.completedFuture(null);
    // @end

    public PooledCommitter(JobOutput output, Executor executor, JobEventReporter reporter) {
        this.output = output;
        this.executor = executor;
        this.reporter = reporter;
    }

    /**
     * Commits on the executor, then reports success, or failure with the message of any {@code Throwable}. The reported
     * text must not be null, even if {@code getMessage()} is.
     */
    @Override
    public void commitJob(List<AttemptId> outputs) {
        // @todo commit 3 commit on the executor
        lastCommit = CompletableFuture.runAsync(() -> runCommit(outputs), executor);
        // @end
    }

    /**
     * Aborts on the executor after any pending commit has ended, and then reports the abort. If the abort throws any
     * {@code Throwable}, first reports its message as a diagnostic, which must not be null either: the job must still
     * end.
     */
    @Override
    public void abortJob() {
        // @todo abort 4 abort on the executor, after the commit
        // @say Do not block a thread until the commit ends: chain the abort to the commit.
        lastCommit = lastCommit.thenRunAsync(this::runAbort, executor).whenComplete((_, rejection) -> {
            // If the executor rejects the task, thenRunAsync completes exceptionally and runAbort never runs.
            if (rejection != null) {
                reporter.reportDiagnostic("The abort could not start: " + rejection.getMessage());
                reporter.reportJobAborted();
            }
        });
        // @end
    }

    // @drop commit-now 3
    private void runCommit(List<AttemptId> outputs) {
        try {
            output.commitOutput(outputs);
            reporter.reportJobCommitted();
        } catch (Throwable failure) {
            // Otherwise only the future would hold the failure, and the job would never end.
            reporter.reportCommitFailure(String.valueOf(failure.getMessage()));
        }
    }
    // @end

    // @drop abort-now 4
    private void runAbort() {
        try {
            output.abortOutput();
        } catch (Throwable failure) {
            reporter.reportDiagnostic("The abort failed: " + failure.getMessage());
        }
        reporter.reportJobAborted();
    }
    // @end
}
