package workbook.cluster.master;

import java.time.Duration;
import java.util.List;
import workbook.cluster.api.protocol.WorkerId;
import workbook.kit.time.MonotonicTime;

/**
 * Tracks which workers are alive from their last heartbeat times. The caller supplies {@code now}, which never
 * decreases. Adding the timeout or a pause to {@code now} never overflows. Not thread-safe.
 */
public interface LivenessMonitor {
    /** Registers {@code worker}. Any registration that is not stale, including a duplicate, counts as a heartbeat. */
    RegistrationResult registerWorker(WorkerId worker, MonotonicTime now);

    /** Returns a copy of the registered workers, in id order. */
    List<WorkerId> getAliveWorkers();

    /** Records a heartbeat at {@code now}. Returns false, with no effect, if {@code worker} is not registered. */
    boolean recordHeartbeat(WorkerId worker, MonotonicTime now);

    /** Removes {@code worker}. Returns false if it was not registered. */
    boolean removeWorker(WorkerId worker);

    /** Removes and returns, in id order, each worker whose last heartbeat is older than the timeout at {@code now}. */
    List<WorkerId> removeTimedOutWorkers(MonotonicTime now);

    /**
     * Adds {@code pause} to each worker's last heartbeat time, up to {@code now}.
     *
     * @param pause how long the master processed no messages; not negative
     */
    void compensateForPause(Duration pause, MonotonicTime now);
}
