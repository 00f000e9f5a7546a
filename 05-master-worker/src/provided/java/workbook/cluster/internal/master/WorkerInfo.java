package workbook.cluster.internal.master;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import workbook.cluster.api.protocol.AssignmentVersion;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerMessage.ExecutorAssignment;
import workbook.cluster.api.protocol.WorkerStatus;
import workbook.cluster.master.MasterState;
import workbook.kit.time.MonotonicTime;

/** The executors assigned to one worker, and its latest reported status. Confined to the master actor. */
final class WorkerInfo {
    private final RegisterWorker registration;
    private final Map<ExecutorId, ExecutorSpec> assignedExecutors = new TreeMap<>();
    private WorkerStatus status;
    private MonotonicTime lastHeartbeatTime;

    WorkerInfo(RegisterWorker registration, MonotonicTime now) {
        this.registration = registration;
        this.status = registration.status();
        this.lastHeartbeatTime = now;
    }

    WorkerId getId() {
        return registration.worker();
    }

    WorkerStatus getStatus() {
        return status;
    }

    /** Stores {@code next} unless it is stale. Returns whether the running executors or the free resources changed. */
    boolean updateStatus(WorkerStatus next, MonotonicTime now) {
        lastHeartbeatTime = now;
        if (next.sequence() <= status.sequence()) {
            return false;
        }
        WorkerStatus previous = status;
        status = next;
        return !next.running().equals(previous.running()) || !next.free().equals(previous.free());
    }

    List<ExecutorSpec> getAssignedExecutors() {
        return List.copyOf(assignedExecutors.values());
    }

    void addExecutor(ExecutorSpec executor) {
        assignedExecutors.put(executor.id(), executor);
    }

    void removeExecutor(ExecutorSpec executor) {
        assignedExecutors.remove(executor.id());
    }

    Optional<RunningExecutor> findRunningExecutor(ExecutorId id) {
        return status.running().stream()
                .filter(executor -> executor.getId().equals(id))
                .findFirst();
    }

    /** Returns whether the worker runs exactly its assigned executors. */
    boolean isInSync() {
        return status.running().size() == assignedExecutors.size()
                && status.running().stream().allMatch(executor -> assignedExecutors.containsKey(executor.getId()));
    }

    /** Returns whether the unassigned resources and the executor limit allow another executor of {@code size}. */
    boolean hasCapacityFor(Resources size) {
        return assignedExecutors.size() < WorkerStatus.MAX_EXECUTORS
                && getUnassignedResources().canFit(size);
    }

    /**
     * Returns the reported free resources minus those of assigned executors that have not started. A released executor
     * uses its resources until it has stopped.
     */
    Resources getFreeResources() {
        Resources free = status.free();
        for (ExecutorSpec executor : assignedExecutors.values()) {
            if (findRunningExecutor(executor.id()).isEmpty()) {
                free = free.minus(executor.resources());
            }
        }
        return free;
    }

    void sendAssignment(long revision) {
        registration
                .ref()
                .tell(new ExecutorAssignment(
                        getId(), new AssignmentVersion(status.sequence(), revision), getAssignedExecutors()));
    }

    MasterState.WorkerView toView(MasterState.WorkerState state, MonotonicTime now) {
        Resources total = registration.total();
        return new MasterState.WorkerView(
                getId(), state, total, total.minus(getUnassignedResources()), now.durationSince(lastHeartbeatTime));
    }

    private Resources getUnassignedResources() {
        return assignedExecutors.values().stream()
                .map(ExecutorSpec::resources)
                .reduce(registration.total(), Resources::minus);
    }
}
