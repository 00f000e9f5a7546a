package workbook.cluster.internal.master;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.AppMessage.ExecutorGrant;
import workbook.cluster.api.protocol.AssignmentVersion;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.MasterMessage.AppHeartbeat;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerStatus;
import workbook.cluster.master.MasterEvent;
import workbook.cluster.master.MasterEvent.ExecutorAssigned;
import workbook.cluster.master.MasterEvent.ExecutorReleased;
import workbook.cluster.master.MasterSettings;
import workbook.cluster.placement.ExecutorAllocation;
import workbook.cluster.placement.PlacementStrategy;
import workbook.cluster.placement.WorkerOffer;
import workbook.kit.time.MonotonicTime;

/**
 * Allocates worker resources to applications in FIFO order. Updates change only the allocation state; {@link #schedule}
 * then sends each affected worker and driver its complete executor list. Confined to the master actor.
 */
final class ExecutorAllocator {
    private final MasterSettings settings;
    private final PlacementStrategy placement;
    private final Consumer<MasterEvent> listener;
    private final Map<WorkerId, WorkerInfo> workers = new TreeMap<>();
    private final Map<AppId, ApplicationInfo> apps = new LinkedHashMap<>();
    private final Set<WorkerId> workersToNotify = new TreeSet<>();
    private final Set<AppId> appsToNotify = new TreeSet<>();
    private boolean placementNeeded;
    private long nextExecutorNumber;
    private long revision;

    ExecutorAllocator(MasterSettings settings, PlacementStrategy placement, Consumer<MasterEvent> listener) {
        this.settings = settings;
        this.placement = placement;
        this.listener = listener;
    }

    Map<WorkerId, WorkerInfo> getWorkers() {
        return Collections.unmodifiableMap(workers);
    }

    Map<AppId, ApplicationInfo> getApps() {
        return Collections.unmodifiableMap(apps);
    }

    void register(WorkerInfo worker) {
        workers.put(worker.getId(), worker);
        placementNeeded |= !apps.isEmpty();
    }

    void unregister(WorkerInfo worker) {
        worker.getAssignedExecutors().forEach(this::releaseExecutor);
        workers.remove(worker.getId());
        workersToNotify.remove(worker.getId());
    }

    void register(ApplicationInfo app) {
        apps.put(app.getId(), app);
        placementNeeded = true;
    }

    void unregister(ApplicationInfo app) {
        app.getExecutors().forEach(this::releaseExecutor);
        apps.remove(app.getId());
        appsToNotify.remove(app.getId());
    }

    /** Reconciles {@code status} with the allocation state. A worker that is in sync gets no reply. */
    void reconcileHeartbeat(WorkerInfo worker, WorkerStatus status, MonotonicTime now) {
        boolean changed = worker.updateStatus(status, now);
        placementNeeded |= changed;
        for (ExecutorSpec executor : worker.getAssignedExecutors()) {
            if (worker.getStatus().ended().contains(executor.id())) {
                getApp(executor).recordExecutorFailure(worker.getId());
                releaseExecutor(executor);
            } else if (changed) {
                appsToNotify.add(executor.app());
            }
        }
        if (!worker.isInSync()) {
            workersToNotify.add(worker.getId());
        }
    }

    void reconcileHeartbeat(ApplicationInfo app, AppHeartbeat heartbeat) {
        app.recordHeartbeat(heartbeat);
        Set<ExecutorId> releasedExecutors = new TreeSet<>(heartbeat.releasedExecutors());
        app.getExecutors().stream()
                .filter(executor -> releasedExecutors.contains(executor.id()))
                .forEach(this::releaseExecutor);
        appsToNotify.add(app.getId());
    }

    /**
     * Adopts the executors that a previous master started for registered applications, and returns their count. Newer
     * executors have priority, because a worker may still run an executor that was marked as lost and replaced.
     */
    int adoptRunningExecutors() {
        Map<ExecutorId, ExecutorSpec> newestFirst = new TreeMap<>(Comparator.reverseOrder());
        for (WorkerInfo worker : workers.values()) {
            worker.getStatus().running().stream()
                    .map(RunningExecutor::spec)
                    .filter(executor -> executor.worker().equals(worker.getId()) && apps.containsKey(executor.app()))
                    .forEach(executor -> newestFirst.put(executor.id(), executor));
        }
        int adopted = 0;
        for (ExecutorSpec executor : newestFirst.values()) {
            if (canAssign(executor)) {
                assignExecutor(executor);
                adopted++;
            }
        }
        return adopted;
    }

    /** Returns whether there is at least one worker, and all workers are excluded for {@code app}. */
    boolean isUnschedulable(ApplicationInfo app) {
        return !workers.isEmpty() && workers.keySet().stream().allMatch(app::isWorkerExcluded);
    }

    boolean isUpToDate() {
        return !placementNeeded && workersToNotify.isEmpty() && appsToNotify.isEmpty();
    }

    void schedule() {
        if (placementNeeded) {
            placementNeeded = false;
            apps.values().forEach(this::placeExecutors);
        }
        revision++;
        workersToNotify.forEach(id -> requireNonNull(workers.get(id)).sendAssignment(revision));
        workersToNotify.clear();
        appsToNotify.forEach(id -> sendGrant(requireNonNull(apps.get(id))));
        appsToNotify.clear();
    }

    private void placeExecutors(ApplicationInfo app) {
        int requestedCores = app.getRequestedCores();
        if (requestedCores <= 0) {
            return;
        }
        Set<WorkerId> hosts =
                app.getExecutors().stream().map(ExecutorSpec::worker).collect(Collectors.toSet());
        boolean loopbackAllowed =
                isOnMasterHost(app.getId()) && workers.keySet().stream().allMatch(this::isOnMasterHost);
        // An executor on another machine could not fetch the map output of an executor on loopback.
        boolean hasLoopbackExecutor = hosts.stream().anyMatch(ExecutorAllocator::isOnLoopback);
        List<WorkerOffer> offers = workers.values().stream()
                .filter(worker -> !app.isWorkerExcluded(worker.getId()))
                .filter(worker -> loopbackAllowed || !isOnLoopback(worker.getId()))
                .filter(worker -> !hasLoopbackExecutor || isOnMasterHost(worker.getId()))
                .map(worker ->
                        new WorkerOffer(worker.getId(), worker.getFreeResources(), hosts.contains(worker.getId())))
                .toList();
        for (ExecutorAllocation allocation :
                placement.placeExecutors(app.getLatestHeartbeat().resourceRequest(), requestedCores, offers)) {
            ExecutorId id = new ExecutorId(settings.incarnation(), nextExecutorNumber++);
            ExecutorSpec executor = new ExecutorSpec(
                    id, app.getId(), app.getLatestHeartbeat().driver(), allocation.worker(), allocation.resources());
            if (canAssign(executor)) {
                assignExecutor(executor);
            }
        }
    }

    /** Returns whether {@code member} runs on the master's host, the only host that can reach a loopback worker. */
    private boolean isOnMasterHost(MemberId member) {
        String host = member.address().host();
        return host.equals(settings.address().host()) || ClusterProtocol.isLoopback(host);
    }

    private static boolean isOnLoopback(WorkerId worker) {
        return ClusterProtocol.isLoopback(worker.address().host());
    }

    private void sendGrant(ApplicationInfo app) {
        List<RunningExecutor> running = app.getExecutors().stream()
                .flatMap(executor -> getWorker(executor).findRunningExecutor(executor.id()).stream())
                .toList();
        AssignmentVersion version =
                new AssignmentVersion(app.getLatestHeartbeat().sequence(), revision);
        app.getLatestHeartbeat().client().tell(new ExecutorGrant(app.getId(), version, settings.timeout(), running));
    }

    private boolean canAssign(ExecutorSpec executor) {
        return getApp(executor).getRequestedCores() >= executor.resources().cores()
                && getWorker(executor).hasCapacityFor(executor.resources());
    }

    private void assignExecutor(ExecutorSpec executor) {
        getWorker(executor).addExecutor(executor);
        getApp(executor).addExecutor(executor);
        workersToNotify.add(executor.worker());
        listener.accept(new ExecutorAssigned(executor));
    }

    private void releaseExecutor(ExecutorSpec executor) {
        getWorker(executor).removeExecutor(executor);
        getApp(executor).removeExecutor(executor);
        workersToNotify.add(executor.worker());
        appsToNotify.add(executor.app());
        placementNeeded = true;
        listener.accept(new ExecutorReleased(executor));
    }

    private WorkerInfo getWorker(ExecutorSpec executor) {
        return requireNonNull(workers.get(executor.worker()));
    }

    private ApplicationInfo getApp(ExecutorSpec executor) {
        return requireNonNull(apps.get(executor.app()));
    }
}
