package workbook.calls;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import workbook.calls.api.AttemptId;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.calls.spi.TaskRunner;
import workbook.calls.spi.TaskTracker;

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
        // @todo download-and-launch 1 download the files, then launch
        // @say Call node.downloadFile and node.launchAttempt in the required order.
        for (String file : assignment.files()) {
            node.downloadFile(assignment.attempt(), file);
        }
        node.launchAttempt(assignment.attempt());
        // @end
    }

    /**
     * Runs one attempt, and returns {@link AttemptResult.Failed} if it throws an {@link IOException}. Any other
     * exception is not retryable, and propagates. In every case, calls {@link TaskNode#cleanUpAttempt} exactly once
     * (rule 3).
     */
    @Override
    public AttemptResult run(TaskAssignment assignment) throws InterruptedException {
        // @todo run 2 return the result, and clean up
        // @say Call downloadAndLaunch, and handle its return and each exception.
        AttemptId attempt = assignment.attempt();
        try {
            downloadAndLaunch(assignment);
            return new AttemptResult.Succeeded(attempt);
        } catch (IOException e) {
            return new AttemptResult.Failed(attempt, e);
        } finally {
            node.cleanUpAttempt(attempt);
        }
        // @end
    }

    /**
     * Runs the attempts sequentially, in order, even if earlier ones fail, and returns their results. An exception from
     * {@link #run} propagates immediately.
     */
    @Override
    public List<AttemptResult> runAll(List<TaskAssignment> assignments) throws InterruptedException {
        // @todo run-all 3 run the attempts sequentially
        // @say This loop causes the head-of-line blocking in the demo.
        List<AttemptResult> results = new ArrayList<>();
        for (TaskAssignment assignment : assignments) {
            results.add(run(assignment));
        }
        return results;
        // @end
    }
}
