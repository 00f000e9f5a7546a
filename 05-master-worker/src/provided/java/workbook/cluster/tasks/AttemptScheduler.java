package workbook.cluster.tasks;

import java.util.List;
import java.util.Optional;
import workbook.calls.api.AttemptId;
import workbook.cluster.api.protocol.ExecutorId;

/**
 * The driver's scheduling state: the waiting attempts, the running attempts, and the location of each output. It sends
 * no messages. It reports events through {@link workbook.machines.spi.JobEventReporter}, and the job's state machines
 * decide whether to retry. Confined to the driver actor.
 *
 * <p>A status update from an executor may be late or duplicated. It is ignored unless that attempt is running on that
 * executor.
 */
public interface AttemptScheduler {
    /** Adds {@code executor} with {@code cores} free cores. An id is never added twice. */
    void addExecutor(ExecutorId executor, int cores);

    /** Queues {@code attempt} until a core is free. Spark calls the tasks of one stage a task set. */
    void submitAttempt(AttemptId attempt);

    /**
     * Assigns a core to as many waiting attempts as possible, and calls {@code reportLaunched} for each. Attempts of an
     * earlier stage have priority, and each attempt is assigned to an executor with the most free cores.
     *
     * <p>An executor on which a task has failed is excluded for that task, unless the task has failed on every
     * remaining executor. An attempt that waits for this reason does not block other attempts. Only the failures that
     * are reported count, and they never expire: {@code reportFailure}, and {@code reportFetchFailure} for the source
     * task on the source executor.
     */
    List<TaskPlacement> placeAttempts();

    /**
     * Releases the core and calls {@code reportDone}. Records {@code executor} as the output location, unless
     * {@code attempt} is in the last stage, whose output the driver fetches before this call.
     */
    void onAttemptSucceeded(ExecutorId executor, AttemptId attempt);

    /** Releases the core and calls {@code reportFailure} with {@code reason}. */
    void onAttemptFailed(ExecutorId executor, AttemptId attempt, String reason);

    /**
     * Removes {@code attempt} if it is waiting or running, and releases its core. Always calls
     * {@code reportContainerStopped}, even for a finished attempt, because the job waits for that event. Keeps the
     * output of a finished attempt.
     */
    void killAttempt(AttemptId attempt);

    /** Returns the executor that stores the output of {@code attempt}, if any. */
    Optional<ExecutorId> findOutputLocation(AttemptId attempt);

    /**
     * Removes {@code executor} permanently. Calls {@code reportOutputLost} for each output that it stored, and
     * {@code reportContainerStopped} for each attempt that it was running. Has no effect for an unknown executor.
     */
    void onExecutorLost(ExecutorId executor);

    /**
     * Handles the failure of {@code reader} to fetch the output of {@code source}, and releases the reader's core. If
     * that output is still registered, removes it and calls {@code reportFetchFailure}. All other outputs on the source
     * executor are then lost too, but that executor still runs attempts. If the output was already removed, only calls
     * {@code reportContainerStopped} for {@code reader}.
     */
    void onFetchFailed(ExecutorId executor, AttemptId reader, AttemptId source);
}
