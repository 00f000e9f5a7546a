package workbook.cluster.master;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import workbook.cluster.api.protocol.WorkerId;
import workbook.kit.Todo;
import workbook.kit.time.MonotonicTime;

/**
 * Exercise 5.1: tracks the last heartbeat time of each registered worker (rules 1 to 4). {@link LivenessMonitor}
 * specifies each method. Confined to the master actor, so it needs no lock.
 */
public final class WorkerRegistry implements LivenessMonitor {
    private final Duration timeout;

    // TODO 5.1, step 1: Store the last heartbeat time of each worker. One collection is enough.

    public WorkerRegistry(Duration timeout) {
        this.timeout = timeout;
    }

    @Override
    public RegistrationResult registerWorker(WorkerId worker, MonotonicTime now) {
        return findOtherIncarnation(worker)
                .map(other -> keepNewerIncarnation(other, worker, now))
                .orElseGet(() -> addWorker(worker, now));
    }

    /** Registers {@code worker}. No other incarnation is registered at its address. */
    private RegistrationResult addWorker(WorkerId worker, MonotonicTime now) {
        // TODO 5.1, step 1: Return Accepted for the first registration, and Duplicate for later ones. About 3 lines.
        throw new Todo("5.1", "register a worker");
    }

    @Override
    public List<WorkerId> getAliveWorkers() {
        // TODO 5.1, step 1: WorkerId implements Comparable. About 1 line.
        throw new Todo("5.1", "list the registered workers");
    }

    @Override
    public boolean removeWorker(WorkerId worker) {
        // TODO 5.1, step 1: Return whether it was registered. About 1 line.
        throw new Todo("5.1", "remove a worker");
    }

    @Override
    public List<WorkerId> removeTimedOutWorkers(MonotonicTime now) {
        // TODO 5.1, step 2: Compare each worker's last heartbeat time plus timeout with now. About 9 lines.
        throw new Todo("5.1", "remove timed-out workers");
    }

    @Override
    public boolean recordHeartbeat(WorkerId worker, MonotonicTime now) {
        // TODO 5.1, step 2: A heartbeat must not register an unknown worker. About 1 line.
        throw new Todo("5.1", "record a heartbeat");
    }

    /** Returns the registered worker that has the address of {@code worker} and a different incarnation. */
    private Optional<WorkerId> findOtherIncarnation(WorkerId worker) {
        // TODO 5.1, step 3: Search the registered workers. About 3 lines.
        return Optional.empty();
    }

    /** Keeps whichever of {@code existing} and {@code worker} has the greater incarnation. They share an address. */
    private RegistrationResult keepNewerIncarnation(WorkerId existing, WorkerId worker, MonotonicTime now) {
        // TODO 5.1, step 3: Return Stale or Replaced. About 6 lines.
        throw new Todo("5.1", "keep the newer incarnation");
    }

    @Override
    public void compensateForPause(Duration pause, MonotonicTime now) {
        // TODO 5.1, step 4: Add pause to each last heartbeat time, up to now. About 2 lines.
        throw new Todo("5.1", "compensate for a pause of the master");
    }
}
