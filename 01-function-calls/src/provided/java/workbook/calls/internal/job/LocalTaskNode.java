package workbook.calls.internal.job;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.spi.TaskNode;
import workbook.kit.InvalidInputException;

/** The local machine as a {@link TaskNode}. It has the job's code and input, so it downloads nothing. Thread-safe. */
public final class LocalTaskNode implements TaskNode {
    private final LocalJob job;
    private volatile @Nullable InvalidInputException inputError;

    public LocalTaskNode(LocalJob job) {
        this.job = job;
    }

    @Override
    public void downloadFile(AttemptId attempt, String file) throws IOException {
        throw new IOException("a local job has no file " + file + " to download");
    }

    @Override
    public void launchAttempt(AttemptId attempt) throws IOException, InterruptedException {
        // A submitted round cannot be cancelled, so its remaining attempts fail fast after an input error.
        if (inputError != null) {
            throw inputError;
        }
        try {
            job.runAttempt(attempt);
        } catch (InvalidInputException e) {
            inputError = e;
            throw e;
        }
    }

    @Override
    public void cleanUpAttempt(AttemptId attempt) {}
}
