package workbook.calls.spi;

import java.io.IOException;
import workbook.calls.api.AttemptId;

/** The machine on which a task tracker runs attempts. Every method blocks until its operation is complete. */
public interface TaskNode {
    /** Copies {@code file} into the attempt's directory. A failure can leave a partial file. */
    void downloadFile(AttemptId attempt, String file) throws IOException, InterruptedException;

    /** Runs {@code attempt} to completion. */
    void launchAttempt(AttemptId attempt) throws IOException, InterruptedException;

    /** Deletes the downloaded files of {@code attempt}, if any. The committer manages its output. */
    void cleanUpAttempt(AttemptId attempt);
}
