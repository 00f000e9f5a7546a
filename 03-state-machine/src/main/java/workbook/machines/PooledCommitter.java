package workbook.machines;

import java.util.List;
import java.util.concurrent.Executor;
import workbook.calls.api.AttemptId;
import workbook.kit.Todo;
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
        // TODO 3.7, step 3: Commit on the executor. About 10 lines.
        throw new Todo("3.7", "commit on the executor");
    }

    /**
     * Aborts on the executor after any pending commit has ended, and then reports the abort. If the abort throws any
     * {@code Throwable}, first reports its message as a diagnostic, which must not be null either: the job must still
     * end.
     */
    @Override
    public void abortJob() {
        // TODO 3.7, step 4: Do not block a thread until the commit ends: chain the abort to the commit. About 14 lines.
        throw new Todo("3.7", "abort on the executor, after the commit");
    }
}
