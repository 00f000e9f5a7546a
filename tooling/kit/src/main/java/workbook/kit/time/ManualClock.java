package workbook.kit.time;

import java.time.Duration;
import java.util.Comparator;
import java.util.TreeSet;

/** A clock and scheduler that the caller advances explicitly. Not thread-safe. */
public final class ManualClock implements Clock, Scheduler {
    private record ScheduledTask(MonotonicTime dueTime, long sequence, Runnable task) {}

    private final TreeSet<ScheduledTask> pending =
            new TreeSet<>(Comparator.comparing(ScheduledTask::dueTime).thenComparingLong(ScheduledTask::sequence));
    private MonotonicTime now = MonotonicTime.START;
    private long nextSequence;

    @Override
    public MonotonicTime now() {
        return now;
    }

    @Override
    public Cancellable schedule(Duration delay, Runnable task) {
        ScheduledTask scheduledTask = new ScheduledTask(now.plus(delay), nextSequence++, task);
        pending.add(scheduledTask);
        return () -> pending.remove(scheduledTask);
    }

    /** Advances the clock by {@code duration}, and runs each due task at its due time. */
    public void advanceBy(Duration duration) {
        MonotonicTime end = now.plus(duration);
        while (!pending.isEmpty() && !pending.first().dueTime().isAfter(end)) {
            ScheduledTask scheduledTask = pending.removeFirst();
            if (scheduledTask.dueTime().isAfter(now)) {
                now = scheduledTask.dueTime();
            }
            scheduledTask.task().run();
        }
        now = end;
    }

    /** Advances the clock by {@code duration} and only then runs the overdue tasks, as after a process pause. */
    public void simulatePause(Duration duration) {
        now = now.plus(duration);
        advanceBy(Duration.ZERO);
    }

    /** Returns the number of tasks that have neither run nor been cancelled. */
    public int getPendingTaskCount() {
        return pending.size();
    }
}
