package workbook.cluster.internal.master;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import workbook.actors.api.ActorContext;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.AppMessage.AppRejected;
import workbook.cluster.api.protocol.AppMessage.AppRemoved;
import workbook.cluster.api.protocol.AppState;
import workbook.cluster.api.protocol.BoundedMap;
import workbook.cluster.api.protocol.MasterMessage.AppHeartbeat;
import workbook.cluster.master.MasterEvent;
import workbook.cluster.master.MasterEvent.AppEnded;
import workbook.cluster.master.MasterEvent.AppRegistered;
import workbook.cluster.master.MasterState;
import workbook.cluster.recovery.RecoveryManager;
import workbook.kit.net.Address;
import workbook.kit.time.MonotonicTime;

/** Manages the lifecycle of each application, from its first heartbeat to its removal. Confined to the master actor. */
final class ApplicationManager {
    static final int MAX_ACTIVE_APPS = 1000;
    static final int MAX_COMPLETED_APPS = 200;

    /** Spans several driver heartbeats, each of which would open a new connection. */
    static final Duration RECONNECT_TIMEOUT = Duration.ofSeconds(3);

    record ReconnectTimedOut(AppId app) {}

    private record CompletedApp(ApplicationInfo app, AppState state, MonotonicTime endTime) {}

    private final ExecutorAllocator allocator;
    private final RecoveryManager recovery;
    private final ActorContext master;
    private final Consumer<MasterEvent> listener;
    private final BoundedMap<AppId, CompletedApp> completed = new BoundedMap<>(MAX_COMPLETED_APPS);

    /** Applications whose registration is being written: WAITING, or the state in which they ended during the write. */
    private final Map<AppId, AppState> pendingRegistrations = new TreeMap<>();

    ApplicationManager(
            ExecutorAllocator allocator,
            RecoveryManager recovery,
            ActorContext master,
            Consumer<MasterEvent> listener) {
        this.allocator = allocator;
        this.recovery = recovery;
        this.master = master;
        this.listener = listener;
    }

    /**
     * Starts a short timeout for each application at {@code address}, whose connection closed. This releases the cores
     * of a killed driver before the heartbeat timeout.
     */
    void startReconnectTimers(Address address) {
        Stream.concat(allocator.getApps().keySet().stream(), pendingRegistrations.keySet().stream())
                .filter(id -> id.address().equals(address))
                .forEach(id -> master.timers().startSingleTimer(id, new ReconnectTimedOut(id), RECONNECT_TIMEOUT));
    }

    void handleHeartbeat(AppHeartbeat heartbeat) {
        AppId id = heartbeat.app();
        master.timers().cancel(id);
        ApplicationInfo app = allocator.getApps().get(id);
        Optional<AppState> finalState =
                completed.get(id).map(CompletedApp::state).filter(AppState::isFinal);
        if (app != null) {
            allocator.reconcileHeartbeat(app, heartbeat);
        } else if (finalState.isPresent()) {
            heartbeat.client().tell(new AppRemoved(id, finalState.get()));
        } else if (hasCapacityFor(id)) {
            setPendingState(id, AppState.WAITING);
            recovery.persistMember(id, () -> registerApplication(heartbeat));
        } else {
            heartbeat.client().tell(new AppRejected(id, MAX_ACTIVE_APPS));
        }
    }

    private boolean hasCapacityFor(AppId id) {
        return pendingRegistrations.containsKey(id)
                || allocator.getApps().size() + pendingRegistrations.size() < MAX_ACTIVE_APPS;
    }

    /** A final state is never replaced, so a late heartbeat cannot revive a cancelled application. */
    private void setPendingState(AppId id, AppState state) {
        pendingRegistrations.merge(id, state, (previous, next) -> previous.isFinal() ? previous : next);
    }

    void finishApplication(AppId id, AppState finalState) {
        ApplicationInfo app = allocator.getApps().get(id);
        if (app != null) {
            removeApplication(app, finalState);
        } else if (pendingRegistrations.containsKey(id)) {
            // unpersistMember must not be called during the write, so registerApplication removes the application.
            setPendingState(id, finalState);
        } else if (recovery.getAwaitedMembers().contains(id)) {
            recovery.unpersistMember(id);
        }
    }

    /** Removes the applications that exceed {@code maxTicksSinceHeartbeat} or are unschedulable. */
    void removeExpiredApplications(int maxTicksSinceHeartbeat) {
        for (ApplicationInfo app : List.copyOf(allocator.getApps().values())) {
            if (app.incrementTicksSinceHeartbeat() > maxTicksSinceHeartbeat) {
                removeApplication(app, AppState.LOST);
            } else if (allocator.isUnschedulable(app)) {
                removeApplication(app, AppState.FAILED);
            }
        }
    }

    List<MasterState.AppView> getActiveApps(MonotonicTime now) {
        return allocator.getApps().values().stream()
                .map(app -> app.toView(app.getState(), now, now))
                .toList();
    }

    List<MasterState.AppView> getCompletedApps(MonotonicTime now) {
        return completed.values().stream()
                .map(done -> done.app().toView(done.state(), done.endTime(), now))
                .toList();
    }

    private void registerApplication(AppHeartbeat first) {
        AppState pendingState = pendingRegistrations.remove(first.app());
        if (pendingState == null) {
            return; // A RecoveryManager may run the reply for every heartbeat that arrived during the write.
        }
        ApplicationInfo app = new ApplicationInfo(first, master.getClock().now());
        completed.remove(app.getId());
        listener.accept(new AppRegistered(app.getId(), first.name()));
        allocator.register(app);
        if (pendingState == AppState.WAITING) {
            allocator.reconcileHeartbeat(app, first);
        } else {
            removeApplication(app, pendingState);
        }
    }

    private void removeApplication(ApplicationInfo app, AppState state) {
        allocator.unregister(app);
        recovery.unpersistMember(app.getId());
        completed.put(
                app.getId(), new CompletedApp(app, state, master.getClock().now()));
        listener.accept(new AppEnded(app.getId(), state));
    }
}
