package workbook.calls.api;

/** Identifies a job, as in {@code job1}. */
public record JobId(int number) implements Comparable<JobId> {
    public StageId getStageId(int index) {
        return new StageId(this, index);
    }

    @Override
    public int compareTo(JobId other) {
        return Integer.compare(number, other.number);
    }

    @Override
    public String toString() {
        return "job" + number;
    }
}
