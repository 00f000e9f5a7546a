package workbook.cluster.api.protocol;

import java.util.List;

/**
 * The complete state of a worker. It is a snapshot and not a delta, so the next status replaces a lost one.
 *
 * @param sequence increases with each status, so that the master can ignore a reordered one
 * @param ended executors that are still assigned to the worker but have stopped
 */
public record WorkerStatus(long sequence, Resources free, List<RunningExecutor> running, List<ExecutorId> ended) {
    /** The maximum number of executors per worker, so that a status fits in one frame. */
    public static final int MAX_EXECUTORS = 256;

    public WorkerStatus {
        running = List.copyOf(running);
        ended = List.copyOf(ended);
        MessageValidation.checkArgument(sequence >= 0, "sequence must not be negative");
        MessageValidation.checkArgument(
                Math.max(running.size(), ended.size()) <= MAX_EXECUTORS,
                "running and ended must each have at most " + MAX_EXECUTORS + " elements");
    }
}
