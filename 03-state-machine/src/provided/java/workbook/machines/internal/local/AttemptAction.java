package workbook.machines.internal.local;

import java.io.IOException;
import workbook.calls.api.AttemptId;

/** A blocking operation on one attempt. */
@FunctionalInterface
public interface AttemptAction {
    void run(AttemptId attempt) throws IOException, InterruptedException;
}
