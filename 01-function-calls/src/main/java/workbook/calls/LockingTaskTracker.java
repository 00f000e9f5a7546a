package workbook.calls;

import java.util.HashSet;
import java.util.Set;
import workbook.calls.api.AttemptId;
import workbook.calls.spi.JobTrackerProtocol;
import workbook.calls.spi.TaskTrackerProtocol;

/**
 * Exercise 1.5, with {@link LockingJobTracker}: tracks the attempts that run on one node. Each attempt either finishes
 * or is killed, never both. A call to the job tracker must not block other callers (rule 9). Thread-safe.
 */
public final class LockingTaskTracker implements TaskTrackerProtocol {
    private final JobTrackerProtocol jobTracker;
    private final Set<AttemptId> running = new HashSet<>();

    public LockingTaskTracker(JobTrackerProtocol jobTracker) {
        this.jobTracker = jobTracker;
    }

    public synchronized void launchAttempt(AttemptId attempt) {
        running.add(attempt);
    }

    /** Notifies the job tracker that {@code attempt} finished, unless it was killed. Called on the attempt's thread. */
    public void finishAttempt(AttemptId attempt) {
        synchronized (this) {
            if (running.remove(attempt)) {
                jobTracker.onAttemptFinished(attempt);
            }
        }
    }

    @Override
    public synchronized boolean killAttempt(AttemptId attempt) {
        return running.remove(attempt);
    }
}
