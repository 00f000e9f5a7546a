package workbook.calls;

import java.io.IOException;
import java.util.List;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.calls.spi.TaskRunner;
import workbook.calls.spi.TaskTracker;
import workbook.kit.Todo;

/**
 * Exercise 1.2: a task tracker that runs attempts sequentially on the calling thread. Stateless and without locks, so
 * several threads can call {@link #run} concurrently.
 */
public final class BlockingTaskTracker implements TaskRunner, TaskTracker {
    private final TaskNode node;

    public BlockingTaskTracker(TaskNode node) {
        this.node = node;
    }

    /**
     * Downloads {@code assignment.files()} in order, then launches the attempt. Stops at the first exception (rule 2).
     */
    public void downloadAndLaunch(TaskAssignment assignment) throws IOException, InterruptedException {
        // TODO 1.2, step 1: Call node.downloadFile and node.launchAttempt in the required order. About 4 lines.
        throw new Todo("1.2", "download the files, then launch");
    }

    /**
     * Runs one attempt, and returns {@link AttemptResult.Failed} if it throws an {@link IOException}. Any other
     * exception is not retryable, and propagates. In every case, calls {@link TaskNode#cleanUpAttempt} exactly once
     * (rule 3).
     */
    @Override
    public AttemptResult run(TaskAssignment assignment) throws InterruptedException {
        // TODO 1.2, step 2: Call downloadAndLaunch, and handle its return and each exception. About 9 lines.
        throw new Todo("1.2", "return the result, and clean up");
    }

    /**
     * Runs the attempts sequentially, in order, even if earlier ones fail, and returns their results. An exception from
     * {@link #run} propagates immediately.
     */
    @Override
    public List<AttemptResult> runAll(List<TaskAssignment> assignments) throws InterruptedException {
        // TODO 1.2, step 3: This loop causes the head-of-line blocking in the demo. About 5 lines.
        throw new Todo("1.2", "run the attempts sequentially");
    }
}
