package workbook.calls;

import java.util.HashSet;
import java.util.Set;
import workbook.calls.api.AttemptId;
import workbook.calls.spi.JobTrackerProtocol;
import workbook.calls.spi.TaskTrackerProtocol;

/**
 * Exercise 1.5, with {@link LockingJobTracker}: knows which attempts run on one node. Each attempt either finishes or
 * is killed, never both, and no call to the job tracker may hold up other callers (rule 9). Any thread may call it.
 */
public final class LockingTaskTracker implements TaskTrackerProtocol {
    private final JobTrackerProtocol jobTracker;
    // @part task-fields
    private final Set<AttemptId> running = new HashSet<>();
    // @end

    public LockingTaskTracker(JobTrackerProtocol jobTracker) {
        this.jobTracker = jobTracker;
    }

    public synchronized void launchAttempt(AttemptId attempt) {
        running.add(attempt);
    }

    /** Called by an attempt's own thread at its end. Tells the job tracker, unless the attempt was killed. */
    public void finishAttempt(AttemptId attempt) {
        // @swap finish 1
        // @with synchronized (this) {
        // @with     if (running.remove(attempt)) {
        // @with         jobTracker.onAttemptFinished(attempt);
        // @with     }
        // @with }
        boolean wasRunning;
        synchronized (this) {
            wasRunning = running.remove(attempt);
        }
        // The lock has settled who ended the attempt. Telling the job tracker can do without it.
        if (wasRunning) {
            jobTracker.onAttemptFinished(attempt);
        }
        // @end
    }

    @Override
    public synchronized boolean killAttempt(AttemptId attempt) {
        return running.remove(attempt);
    }
}
