package workbook.machines.spi;

import java.util.List;
import workbook.calls.api.AttemptId;

/** Commits or aborts a job's output. Every method is called on the dispatcher thread and must not block. */
public interface JobCommitter {
    /**
     * Starts to commit {@code outputs}, the successful attempts of the last stage in task order. Must lead to
     * {@link JobEventReporter#reportJobCommitted} or {@link JobEventReporter#reportCommitFailure}.
     */
    void commitJob(List<AttemptId> outputs);

    /**
     * Starts to delete the job's uncommitted output. May be called during a commit, in which case the output must end
     * up either complete or absent. Must always lead to {@link JobEventReporter#reportJobAborted}.
     */
    void abortJob();
}
