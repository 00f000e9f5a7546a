package workbook.calls.api;

import java.util.Comparator;

/** Identifies one execution of a task, as in {@code job1.s0.t3.a0}, which is a valid file name. Numbered from 0. */
public record AttemptId(TaskId task, int number) implements Comparable<AttemptId> {
    private static final Comparator<AttemptId> ORDER =
            Comparator.comparing(AttemptId::task).thenComparingInt(AttemptId::number);

    /** Returns the id of the same task's next attempt. */
    public AttemptId getNextAttemptId() {
        return task.getAttemptId(number + 1);
    }

    @Override
    public int compareTo(AttemptId other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return task + ".a" + number;
    }
}
