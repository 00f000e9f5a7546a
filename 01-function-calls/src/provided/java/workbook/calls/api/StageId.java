package workbook.calls.api;

import java.util.Comparator;

/** Identifies a stage of a job, as in {@code job1.s0}. Numbered from 0. */
public record StageId(JobId job, int index) implements Comparable<StageId> {
    private static final Comparator<StageId> ORDER =
            Comparator.comparing(StageId::job).thenComparingInt(StageId::index);

    public TaskId getTaskId(int index) {
        return new TaskId(this, index);
    }

    @Override
    public int compareTo(StageId other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return job + ".s" + index;
    }
}
