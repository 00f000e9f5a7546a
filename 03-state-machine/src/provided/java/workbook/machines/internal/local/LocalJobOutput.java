package workbook.machines.internal.local;

import java.io.IOException;
import java.util.List;
import workbook.calls.api.AttemptId;
import workbook.calls.internal.job.LocalJob;
import workbook.machines.spi.JobOutput;

/** The output directory of a local job. Executor threads call it, but never concurrently. */
public final class LocalJobOutput implements JobOutput {
    private final LocalJob job;
    private volatile boolean published;

    public LocalJobOutput(LocalJob job) {
        this.job = job;
    }

    /** Each successful attempt has already committed its part file, so this only commits the directory. */
    @Override
    public void commitOutput(List<AttemptId> outputs) throws IOException {
        job.commitJob();
        published = true;
    }

    @Override
    public void abortOutput() throws IOException {
        job.abortJob();
    }

    boolean isPublished() {
        return published;
    }
}
