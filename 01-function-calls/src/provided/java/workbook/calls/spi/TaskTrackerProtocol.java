package workbook.calls.spi;

import workbook.calls.api.AttemptId;

/** The calls that the job tracker makes to a task tracker. A call can be slow, like a remote call. */
@FunctionalInterface
public interface TaskTrackerProtocol {
    /** Kills {@code attempt}. Returns false if it had already finished or been killed. */
    boolean killAttempt(AttemptId attempt);
}
