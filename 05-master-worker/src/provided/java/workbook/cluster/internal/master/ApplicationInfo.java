package workbook.cluster.internal.master;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.AppState;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.MasterMessage.AppHeartbeat;
import workbook.cluster.api.protocol.ResourceRequest;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.master.MasterState;
import workbook.kit.time.MonotonicTime;

/** The state of one application, including its executors. Confined to the master actor. */
final class ApplicationInfo {
    /** The maximum number of executors per application, so that a grant fits in one frame. */
    static final int MAX_EXECUTORS = 256;

    /**
     * The number of executor failures after which a worker is excluded for this application. Without a limit, a launch
     * that always fails would be retried indefinitely (SPARK-27510).
     */
    static final int MAX_FAILURES_PER_WORKER = 10;

    private final MonotonicTime registrationTime;
    private final Map<ExecutorId, ExecutorSpec> executors = new TreeMap<>();
    private final Map<WorkerId, Integer> failures = new TreeMap<>();
    private AppHeartbeat latestHeartbeat;
    private int ticksSinceHeartbeat;

    ApplicationInfo(AppHeartbeat first, MonotonicTime now) {
        this.latestHeartbeat = first;
        this.registrationTime = now;
    }

    AppId getId() {
        return latestHeartbeat.app();
    }

    AppHeartbeat getLatestHeartbeat() {
        return latestHeartbeat;
    }

    void recordHeartbeat(AppHeartbeat heartbeat) {
        ticksSinceHeartbeat = 0;
        if (heartbeat.sequence() > latestHeartbeat.sequence()) {
            latestHeartbeat = heartbeat;
        }
    }

    int incrementTicksSinceHeartbeat() {
        return ++ticksSinceHeartbeat;
    }

    List<ExecutorSpec> getExecutors() {
        return List.copyOf(executors.values());
    }

    void addExecutor(ExecutorSpec executor) {
        executors.put(executor.id(), executor);
    }

    void removeExecutor(ExecutorSpec executor) {
        executors.remove(executor.id());
    }

    /** Returns the number of additional cores to allocate, which is zero at {@link #MAX_EXECUTORS} executors. */
    int getRequestedCores() {
        ResourceRequest request = latestHeartbeat.resourceRequest();
        int grantedCores = executors.values().stream()
                .mapToInt(executor -> executor.resources().cores())
                .sum();
        int maxAdditionalCores =
                (MAX_EXECUTORS - executors.size()) * request.executorCores().orElse(Resources.MAX_CORES);
        return Math.min(request.maxCores() - grantedCores, maxAdditionalCores);
    }

    void recordExecutorFailure(WorkerId worker) {
        failures.merge(worker, 1, Integer::sum);
    }

    boolean isWorkerExcluded(WorkerId worker) {
        return failures.getOrDefault(worker, 0) >= MAX_FAILURES_PER_WORKER;
    }

    AppState getState() {
        return executors.isEmpty() ? AppState.WAITING : AppState.RUNNING;
    }

    MasterState.AppView toView(AppState state, MonotonicTime endTime, MonotonicTime now) {
        return new MasterState.AppView(
                getId(),
                latestHeartbeat.name(),
                state,
                latestHeartbeat.resourceRequest(),
                getExecutors(),
                now.durationSince(registrationTime),
                endTime.durationSince(registrationTime));
    }
}
