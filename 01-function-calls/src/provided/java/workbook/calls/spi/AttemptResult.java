package workbook.calls.spi;

import java.io.IOException;
import workbook.calls.api.AttemptId;

/** The result of an attempt. */
public sealed interface AttemptResult {
    AttemptId attempt();

    /** The attempt completed, and its output is ready to be committed. */
    record Succeeded(AttemptId attempt) implements AttemptResult {}

    /** The attempt failed with a disk or network error, so a retry might succeed. */
    record Failed(AttemptId attempt, IOException cause) implements AttemptResult {}
}
