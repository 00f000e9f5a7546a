package workbook.calls.api;

import java.util.Comparator;

/** Identifies a task of a stage, as in {@code job1.s0.t3}. Numbered from 0. */
public record TaskId(StageId stage, int index) implements Comparable<TaskId> {
    private static final Comparator<TaskId> ORDER =
            Comparator.comparing(TaskId::stage).thenComparingInt(TaskId::index);

    public JobId getJobId() {
        return stage.job();
    }

    public AttemptId getAttemptId(int number) {
        return new AttemptId(this, number);
    }

    @Override
    public int compareTo(TaskId other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return stage + ".t" + index;
    }
}
