package workbook.calls.api;

import java.io.IOException;

/** Commits or aborts the output of attempts and of the job. Uncommitted output is invisible. Calls may block. */
public interface Committer {
    /** Makes the output of the successful {@code attempt} its task's output, replacing any earlier attempt's. */
    void commitAttempt(AttemptId attempt) throws IOException;

    /** Deletes the output of {@code attempt}, which was not committed. */
    void abortAttempt(AttemptId attempt) throws IOException;

    /** Publishes the job's output atomically. Every task must have been committed. */
    void commitJob() throws IOException;

    /** Deletes all output of the job. Does nothing after a successful {@link #commitJob} or an earlier abort. */
    void abortJob() throws IOException;
}
