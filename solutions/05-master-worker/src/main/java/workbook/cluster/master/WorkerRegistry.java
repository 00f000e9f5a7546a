package workbook.cluster.master;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import workbook.cluster.api.protocol.WorkerId;
import workbook.kit.time.MonotonicTime;

/**
 * Exercise 5.1: tracks the last heartbeat time of each registered worker (rules 1 to 4). {@link LivenessMonitor}
 * specifies each method. Confined to the master actor, so it needs no lock.
 */
public final class WorkerRegistry implements LivenessMonitor {
    private final Duration timeout;

    // @swap fields 1
    // @with // TODO 5.1, step 1: Store the last heartbeat time of each worker. One collection is enough.
    private final NavigableMap<WorkerId, MonotonicTime> lastHeartbeatTimes = new TreeMap<>();
    // @end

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
        // @todo register 1 register a worker
        // @say Return Accepted for the first registration, and Duplicate for later ones.
        return lastHeartbeatTimes.put(worker, now) == null
                ? new RegistrationResult.Accepted()
                : new RegistrationResult.Duplicate();
        // @end
    }

    @Override
    public List<WorkerId> getAliveWorkers() {
        // @todo alive 1 list the registered workers
        // @say WorkerId implements Comparable.
        return List.copyOf(lastHeartbeatTimes.keySet());
        // @end
    }

    @Override
    public boolean removeWorker(WorkerId worker) {
        // @todo remove 1 remove a worker
        // @say Return whether it was registered.
        return lastHeartbeatTimes.remove(worker) != null;
        // @end
    }

    @Override
    public List<WorkerId> removeTimedOutWorkers(MonotonicTime now) {
        // @todo expire 2 remove timed-out workers
        // @say Compare each worker's last heartbeat time plus timeout with now.
        List<WorkerId> timedOut = lastHeartbeatTimes.entrySet().stream()
                .filter(entry -> isTimedOut(entry.getValue(), now))
                .map(Map.Entry::getKey)
                .toList();
        timedOut.forEach(lastHeartbeatTimes::remove);
        return timedOut;
        // @end
    }

    // @drop overdue 2
    private boolean isTimedOut(MonotonicTime lastHeartbeatTime, MonotonicTime now) {
        return now.isAfter(lastHeartbeatTime.plus(timeout));
    }
    // @end

    @Override
    public boolean recordHeartbeat(WorkerId worker, MonotonicTime now) {
        // @todo heartbeat 2 record a heartbeat
        // @say A heartbeat must not register an unknown worker.
        return lastHeartbeatTimes.replace(worker, now) != null;
        // @end
    }

    /** Returns the registered worker that has the address of {@code worker} and a different incarnation. */
    private Optional<WorkerId> findOtherIncarnation(WorkerId worker) {
        // @swap restart 3
        // @with // TODO 5.1, step 3: Search the registered workers. About 3 lines.
        // @with return Optional.empty();
        // Ids sort by address first, so the id at this address, if any, is the ceiling of incarnation 0.
        WorkerId nearest = lastHeartbeatTimes.ceilingKey(new WorkerId(worker.address(), 0));
        return Optional.ofNullable(nearest)
                .filter(other -> other.address().equals(worker.address()) && !other.equals(worker));
        // @end
    }

    /** Keeps whichever of {@code existing} and {@code worker} has the greater incarnation. They share an address. */
    private RegistrationResult keepNewerIncarnation(WorkerId existing, WorkerId worker, MonotonicTime now) {
        // @todo keep-newer 3 keep the newer incarnation
        // @say Return Stale or Replaced.
        // @part outdated
        if (worker.incarnation() < existing.incarnation()) {
            return new RegistrationResult.Stale();
        }
        // @end
        lastHeartbeatTimes.remove(existing);
        lastHeartbeatTimes.put(worker, now);
        return new RegistrationResult.Replaced(existing);
        // @end
    }

    @Override
    public void compensateForPause(Duration pause, MonotonicTime now) {
        // @todo compensate 4 compensate for a pause of the master
        // @say Add pause to each last heartbeat time, up to now.
        lastHeartbeatTimes.replaceAll(
                (_, lastHeartbeatTime) -> Collections.min(List.of(lastHeartbeatTime.plus(pause), now)));
        // @end
    }
}
