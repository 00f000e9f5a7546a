package workbook.cluster.internal.master;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import workbook.actors.api.ActorContext;
import workbook.actors.api.SystemEvent;
import workbook.cluster.api.protocol.AppMessage.MasterRecovering;
import workbook.cluster.api.protocol.AppState;
import workbook.cluster.api.protocol.BoundedMap;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.LeaderClaim;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.LeaderQuery;
import workbook.cluster.api.protocol.MasterMessage.AppFinished;
import workbook.cluster.api.protocol.MasterMessage.AppHeartbeat;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.Term;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerMessage.RegisterWorkerFailed;
import workbook.cluster.api.protocol.WorkerStatus;
import workbook.cluster.internal.recovery.BatchingJournal;
import workbook.cluster.master.MasterEvent;
import workbook.cluster.master.MasterEvent.AliveWorkers;
import workbook.cluster.master.MasterEvent.PersistenceFailed;
import workbook.cluster.master.MasterEvent.RecoveryFinished;
import workbook.cluster.master.MasterEvent.RecoveryStarted;
import workbook.cluster.master.MasterEvent.WorkerRegistered;
import workbook.cluster.master.MasterEvent.WorkerRejected;
import workbook.cluster.master.MasterEvent.WorkerRemoved;
import workbook.cluster.master.MasterServices;
import workbook.cluster.master.MasterSettings;
import workbook.cluster.master.MasterState;
import workbook.cluster.master.WorkerRemovalReason;
import workbook.cluster.placement.PlacementStrategy;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.cluster.recovery.RecoveryJournal;
import workbook.cluster.recovery.RecoveryManager;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;

/** The production implementation of {@link MasterServices}. Confined to the master actor. */
public final class DefaultMasterServices implements MasterServices {
    static final int MAX_WORKERS = 10_000;
    static final int MAX_DEAD_WORKERS = 200;

    /** Driver and recovery timeouts count ticks. A paused master receives no ticks, so a pause does not count. */
    private static final int TICKS_PER_TIMEOUT = 4;

    private record Tick() {}

    /** Sent through the mailbox, so that one scheduling pass covers all messages that were already queued. */
    private record ScheduleExecutors() {}

    private final ActorContext master;
    private final MasterSettings settings;
    private final Consumer<MasterEvent> listener;
    private final List<MemberId> persistedMembers;
    private final Optional<BatchingJournal> journal;
    private final RecoveryManager recovery;
    private final ExecutorAllocator allocator;
    private final ApplicationManager applications;
    private final BoundedMap<WorkerId, WorkerInfo> deadWorkers = new BoundedMap<>(MAX_DEAD_WORKERS);

    /** The latest {@code onPersisted} callback of each worker whose registration is being written. */
    private final Map<WorkerId, Runnable> pendingRegistrations = new TreeMap<>();

    private boolean recovering;
    private int recoveryTicks;
    private boolean schedulePending;

    public DefaultMasterServices(
            ActorContext master,
            MasterSettings settings,
            PlacementStrategy placement,
            Optional<PersistenceEngine> store,
            Function<RecoveryJournal, RecoveryManager> recovery,
            Consumer<MasterEvent> listener) {
        this.master = master;
        this.settings = settings;
        this.listener = listener;
        this.persistedMembers =
                store.map(PersistenceEngine::getPersistedMembers).orElse(List.of());
        this.journal =
                store.map(it -> new BatchingJournal(master, it, cause -> publishEvent(new PersistenceFailed(cause))));
        this.recovery = journal.map(recovery).orElse(RecoveryManager.NONE);
        this.allocator = new ExecutorAllocator(settings, placement, this::publishEvent);
        this.applications = new ApplicationManager(allocator, this.recovery, master, this::publishEvent);
    }

    @Override
    public void start() {
        master.subscribe(SystemEvent.Disassociated.class);
        recovery.restoreMembers(persistedMembers);
        recovering = !persistedMembers.isEmpty();
        if (recovering) {
            publishEvent(new RecoveryStarted(persistedMembers.size()));
        }
        master.timers()
                .startTimerWithFixedDelay(
                        Tick.class, new Tick(), settings.timeout().dividedBy(TICKS_PER_TIMEOUT));
    }

    @Override
    public void validateAndPersist(RegisterWorker request, Runnable onPersisted) {
        WorkerId id = request.worker();
        Optional<String> rejectionReason = findRejectionReason(request);
        if (rejectionReason.isPresent()) {
            request.ref().tell(new RegisterWorkerFailed(id, rejectionReason.get()));
            publishEvent(new WorkerRejected(id, rejectionReason.get()));
            return;
        }
        pendingRegistrations.put(id, onPersisted);
        recovery.persistMember(id, () -> completeRegistration(id));
        requestSchedule();
    }

    @Override
    public void cancelPendingRegistration(WorkerId worker) {
        // unpersistMember must not be called during the write, so completeRegistration removes a pending worker.
        pendingRegistrations.remove(worker);
        if (recovery.getAwaitedMembers().contains(worker)) {
            recovery.unpersistMember(worker);
            requestSchedule();
        }
    }

    @Override
    public void onWorkerRegistered(RegisterWorker request) {
        if (!allocator.getWorkers().containsKey(request.worker())) {
            deadWorkers.remove(request.worker());
            allocator.register(new WorkerInfo(request, getCurrentTime()));
            publishEvent(new WorkerRegistered(request.worker(), request.total()));
            removeOlderIncarnations(request.worker());
        }
        reconcileWorker(request.worker(), request.status());
    }

    @Override
    public void onHeartbeat(Heartbeat heartbeat) {
        reconcileWorker(heartbeat.worker(), heartbeat.status());
    }

    @Override
    public void onWorkerRemoved(WorkerId id, WorkerRemovalReason reason) {
        WorkerInfo worker = getRegisteredWorker(id);
        publishEvent(new WorkerRemoved(id, reason));
        allocator.unregister(worker);
        recovery.unpersistMember(id);
        deadWorkers.put(id, worker);
        requestSchedule();
    }

    @Override
    public void publishAliveWorkers(List<WorkerId> alive) {
        publishEvent(new AliveWorkers(alive));
    }

    @Override
    public boolean handle(Object message) {
        switch (message) {
            case AppHeartbeat heartbeat -> handleAppHeartbeat(heartbeat);
            case AppFinished(var app, var finalState) -> applications.finishApplication(app, finalState);
            case SystemEvent.Disassociated event -> applications.startReconnectTimers(event.address());
            case ApplicationManager.ReconnectTimedOut(var app) -> applications.finishApplication(app, AppState.LOST);
            case Tick _ -> checkTimeouts();
            case ScheduleExecutors _ -> {
                schedulePending = false;
                allocator.schedule();
            }
            case MasterState.RequestMasterState _ -> master.sender().tell(createSnapshot(), master.self());
            case LeaderQuery(var replyTo) -> replyTo.tell(new LeaderClaim(settings.address(), Term.NONE));
            case BatchingJournal.JournalMessage result -> journal.orElseThrow().handleMessage(result);
            default -> {
                return false;
            }
        }
        requestSchedule();
        return true;
    }

    /** Completes a persisted registration, and unpersists the worker if it was cancelled or stale. */
    private void completeRegistration(WorkerId id) {
        Optional.ofNullable(pendingRegistrations.remove(id)).ifPresent(Runnable::run);
        if (!allocator.getWorkers().containsKey(id)) {
            recovery.unpersistMember(id);
        }
    }

    private void handleAppHeartbeat(AppHeartbeat heartbeat) {
        applications.handleHeartbeat(heartbeat);
        if (recovering) {
            heartbeat.client().tell(new MasterRecovering(heartbeat.app()));
        }
    }

    private void checkTimeouts() {
        applications.removeExpiredApplications(TICKS_PER_TIMEOUT);
        if (recovering && ++recoveryTicks == TICKS_PER_TIMEOUT) {
            completeRecovery();
        }
    }

    private Optional<String> findRejectionReason(RegisterWorker request) {
        if (request.heartbeatInterval().compareTo(settings.timeout()) >= 0) {
            return Optional.of(
                    "its heartbeat interval of " + request.heartbeatInterval().toMillis()
                            + " ms must be shorter than the master's timeout of "
                            + settings.timeout().toMillis() + " ms");
        }
        if (allocator.getWorkers().size() >= MAX_WORKERS
                && !allocator.getWorkers().containsKey(request.worker())) {
            return Optional.of("the master already has " + MAX_WORKERS + " workers, which is its limit");
        }
        return Optional.empty();
    }

    private void removeOlderIncarnations(WorkerId worker) {
        recovery.getAwaitedMembers().stream()
                .filter(stored ->
                        stored.address().equals(worker.address()) && stored.incarnation() < worker.incarnation())
                .toList()
                .forEach(recovery::unpersistMember);
    }

    private void reconcileWorker(WorkerId id, WorkerStatus status) {
        allocator.reconcileHeartbeat(getRegisteredWorker(id), status, getCurrentTime());
        requestSchedule();
    }

    private WorkerInfo getRegisteredWorker(WorkerId id) {
        WorkerInfo worker = allocator.getWorkers().get(id);
        if (worker == null) {
            throw new IllegalStateException(
                    "onWorkerRegistered was not called for " + id + ", or it was already removed");
        }
        return worker;
    }

    /** Requests a scheduling pass, except during recovery, when it would stop executors that are not adopted. */
    private void requestSchedule() {
        if (recovering && recovery.getAwaitedMembers().isEmpty()) {
            completeRecovery();
        }
        if (!recovering && !schedulePending && !allocator.isUpToDate()) {
            schedulePending = true;
            master.self().tell(new ScheduleExecutors());
        }
    }

    private void completeRecovery() {
        recovering = false;
        List<MemberId> missing = List.copyOf(recovery.getAwaitedMembers());
        missing.forEach(recovery::unpersistMember);
        publishEvent(new RecoveryFinished(allocator.adoptRunningExecutors(), missing.size()));
    }

    private MasterState createSnapshot() {
        MonotonicTime now = getCurrentTime();
        List<MasterState.WorkerView> workers = new ArrayList<>();
        allocator
                .getWorkers()
                .values()
                .forEach(worker -> workers.add(worker.toView(MasterState.WorkerState.ALIVE, now)));
        for (MemberId member : recovery.getAwaitedMembers()) {
            if (member instanceof WorkerId id) {
                workers.add(new MasterState.WorkerView(
                        id, MasterState.WorkerState.UNKNOWN, Resources.NONE, Resources.NONE, Duration.ZERO));
            }
        }
        deadWorkers.values().forEach(worker -> workers.add(worker.toView(MasterState.WorkerState.DEAD, now)));
        return new MasterState(
                settings.address(),
                recovering ? MasterState.Status.RECOVERING : MasterState.Status.ALIVE,
                List.copyOf(workers),
                applications.getActiveApps(now),
                applications.getCompletedApps(now));
    }

    private void publishEvent(MasterEvent event) {
        if (master.getTrace().isEnabled()) {
            master.getTrace().recordEvent(Trace.Kind.TRANSITION, "", event.formatMessage());
        }
        listener.accept(event);
    }

    private MonotonicTime getCurrentTime() {
        return master.getClock().now();
    }
}
