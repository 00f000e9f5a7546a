package workbook.calls.spi;

import workbook.calls.api.AttemptId;

/** The calls that a task tracker makes to the job tracker. A call can be slow, like a remote call. */
@FunctionalInterface
public interface JobTrackerProtocol {
    /** Reports that {@code attempt} finished. */
    void onAttemptFinished(AttemptId attempt);
}
