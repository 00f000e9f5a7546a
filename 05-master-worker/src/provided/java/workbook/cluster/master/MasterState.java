package workbook.cluster.master;

import java.time.Duration;
import java.util.List;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.AppState;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.ResourceRequest;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;
import workbook.kit.net.Address;

/**
 * A snapshot of the master's state: the reply to a {@link RequestMasterState} from the same process.
 *
 * @param workers alive workers in id order, then workers awaited during recovery, then recently removed workers
 * @param activeApps in scheduling order
 * @param completedApps the most recently completed applications, oldest first
 */
public record MasterState(
        Address address,
        Status status,
        List<WorkerView> workers,
        List<AppView> activeApps,
        List<AppView> completedApps) {
    /** Requests a snapshot. The reply goes to the sender. */
    public record RequestMasterState() {}

    public enum Status {
        /** The master is one of several, and is not the leader. */
        STANDBY,
        RECOVERING,
        ALIVE
    }

    public enum WorkerState {
        ALIVE,
        /** The worker is in the recovery store, and has not registered since the master started. */
        UNKNOWN,
        DEAD
    }

    /** A snapshot of one worker. */
    public record WorkerView(
            WorkerId id, WorkerState state, Resources total, Resources used, Duration timeSinceHeartbeat) {}

    /**
     * A snapshot of one application. {@code age} is the time since registration, and {@code duration} is the time from
     * registration to completion, or to now if it is active.
     */
    public record AppView(
            AppId id,
            String name,
            AppState state,
            ResourceRequest resourceRequest,
            List<ExecutorSpec> executors,
            Duration age,
            Duration duration) {}

    public List<WorkerView> getAliveWorkers() {
        return workers.stream()
                .filter(worker -> worker.state() == WorkerState.ALIVE)
                .toList();
    }
}
