package workbook.machines.spi;

import java.io.IOException;
import java.util.List;
import workbook.calls.api.AttemptId;

/** A job's output on disk. Both methods block, so they must not be called on the dispatcher thread. */
public interface JobOutput {
    /** Commits the files that the attempts in {@code outputs} wrote. */
    void commitOutput(List<AttemptId> outputs) throws IOException;

    /** Deletes the job's uncommitted files. Must not run concurrently with {@link #commitOutput}. */
    void abortOutput() throws IOException;
}
