package workbook.calls.spi;

import java.util.List;

/** Runs attempts on one node, for a job tracker. */
@FunctionalInterface
public interface TaskTracker {
    /** Waits for every attempt to end, and returns their results in the order of {@code assignments}. */
    List<AttemptResult> runAll(List<TaskAssignment> assignments) throws InterruptedException;
}
