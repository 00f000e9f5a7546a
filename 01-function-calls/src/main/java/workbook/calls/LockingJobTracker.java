package workbook.calls;

import java.util.LinkedHashMap;
import java.util.Map;
import workbook.calls.api.AttemptId;
import workbook.calls.spi.JobTrackerProtocol;
import workbook.calls.spi.TaskTrackerProtocol;

/**
 * Exercise 1.5, a debugging exercise. Bug report: "Occasionally, when a job is killed just as a task finishes, both
 * trackers hang. They use no CPU and log nothing." The bug is in this class and {@link LockingTaskTracker}.
 *
 * <p>Maps each running attempt to its task tracker, and counts each attempt exactly once, as finished or as killed. A
 * call to a task tracker must not block other callers (rule 9). Thread-safe.
 */
public final class LockingJobTracker implements JobTrackerProtocol {
    private final Map<AttemptId, TaskTrackerProtocol> running = new LinkedHashMap<>();
    private int finishedCount;
    private int killedCount;

    public synchronized void trackAttempt(AttemptId attempt, TaskTrackerProtocol tracker) {
        running.put(attempt, tracker);
    }

    @Override
    public synchronized void onAttemptFinished(AttemptId attempt) {
        running.remove(attempt);
        finishedCount++;
    }

    /** Kills the running attempts and stops tracking them. Called on the client's thread. */
    public void killJob() {
        synchronized (this) {
            running.forEach((attempt, tracker) -> {
                if (tracker.killAttempt(attempt)) {
                    killedCount++;
                }
            });
            running.clear();
        }
    }

    public synchronized int getFinishedCount() {
        return finishedCount;
    }

    public synchronized int getKilledCount() {
        return killedCount;
    }
}
