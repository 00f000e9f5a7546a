package workbook.calls;

import java.util.LinkedHashMap;
import java.util.Map;
import workbook.calls.api.AttemptId;
import workbook.calls.spi.JobTrackerProtocol;
import workbook.calls.spi.TaskTrackerProtocol;

/**
 * Exercise 1.5, a hunt. The report: "Once in a while, when a job is killed just as a task finishes, both trackers stop
 * answering. They use no CPU and log nothing." The fault lies in this class and {@link LockingTaskTracker}.
 *
 * <p>This one knows where a job's attempts run, and counts each one's end exactly once. No call to a task tracker may
 * hold up other callers (rule 9). Any thread may call it.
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

    /** Called by the user's thread. Kills the attempts that are running now, and forgets them. */
    public void killJob() {
        // @swap kill-job 2
        // @with synchronized (this) {
        // @with     running.forEach((attempt, tracker) -> {
        // @with         if (tracker.killAttempt(attempt)) {
        // @with             killedCount++;
        // @with         }
        // @with     });
        // @with     running.clear();
        // @with }
        Map<AttemptId, TaskTrackerProtocol> attemptsToKill;
        synchronized (this) {
            attemptsToKill = new LinkedHashMap<>(running);
            running.clear();
        }
        // Attempts may finish meanwhile, so only the task tracker's answer says which were killed.
        attemptsToKill.forEach((attempt, tracker) -> {
            if (tracker.killAttempt(attempt)) {
                synchronized (this) {
                    killedCount++;
                }
            }
        });
        // @end
    }

    public synchronized int getFinishedCount() {
        return finishedCount;
    }

    public synchronized int getKilledCount() {
        return killedCount;
    }
}
