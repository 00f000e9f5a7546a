package workbook.cluster.internal.client;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import workbook.actors.api.Actor;
import workbook.actors.api.Props;
import workbook.actors.api.Recipient;
import workbook.actors.api.SystemEvent;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.AppMessage;
import workbook.cluster.api.protocol.AppMessage.AppRejected;
import workbook.cluster.api.protocol.AppMessage.AppRemoved;
import workbook.cluster.api.protocol.AppMessage.ExecutorGrant;
import workbook.cluster.api.protocol.AppState;
import workbook.cluster.api.protocol.AssignmentVersion;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.MasterInStandby;
import workbook.cluster.api.protocol.MasterMessage.AppFinished;
import workbook.cluster.api.protocol.MasterMessage.AppHeartbeat;
import workbook.cluster.api.protocol.ResourceRequest;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.internal.client.ClientEvent.ApplicationFailed;
import workbook.cluster.internal.client.ClientEvent.ExecutorAdded;
import workbook.cluster.internal.client.ClientEvent.ExecutorLost;
import workbook.cluster.internal.client.ClientEvent.LeaderStatusChanged;
import workbook.cluster.internal.client.ClientEvent.MasterConnected;
import workbook.cluster.internal.client.ClientEvent.MasterUnresponsive;
import workbook.cluster.internal.client.ClientEvent.Rejected;
import workbook.cluster.internal.election.LeaderProxy;
import workbook.cluster.internal.election.LeaderProxyEvent;
import workbook.cluster.internal.election.LeaderProxyEvent.LeaderSelected;
import workbook.cluster.internal.election.LeaderProxyEvent.StandbyDetected;
import workbook.kit.net.Address;
import workbook.kit.time.MonotonicTime;

/**
 * The master client of a driver, which is its parent. The master sends the application's complete executor list, and
 * this actor converts each change into one {@link ClientEvent}. Confined to the actor.
 */
public final class ClientEndpoint extends Actor {
    /** Sent by the driver to request a replacement for {@code executor}. No {@code ExecutorLost} follows. */
    public record ReleaseExecutor(ExecutorId executor) {}

    /** Sent by the driver when the job ends. This actor notifies the master and stops; watch it before exiting. */
    public record FinishApplication(AppState finalState) {}

    private record SendHeartbeat() {}

    private static final Duration MAX_HEARTBEAT_INTERVAL = Duration.ofSeconds(1);
    private static final int HEARTBEATS_PER_TIMEOUT = 4;

    private final List<Address> addresses;
    private final List<Recipient> allMasters;
    private final Recipient master;
    private final AppId app;
    private final String name;
    private final ResourceRequest resourceRequest;
    private final Set<ExecutorId> activeExecutors = new TreeSet<>();
    private final Set<ExecutorId> knownExecutors = new TreeSet<>();
    private List<ExecutorId> grantedExecutors = List.of();
    private AssignmentVersion latestVersion = AssignmentVersion.NONE;
    private long sequence;
    private Duration interval = MAX_HEARTBEAT_INTERVAL;
    private MonotonicTime lastReplyTime = context().getClock().now();
    private boolean everReplied;
    private boolean awaitingReply;
    private boolean masterUnresponsive = true;
    private Optional<String> disconnectReason = Optional.empty();
    private AppState finalState = AppState.KILLED;

    private ClientEndpoint(List<Address> masters, AppId app, String name, ResourceRequest resourceRequest) {
        this.addresses = masters;
        this.allMasters = masters.stream()
                .<Recipient>map(address -> context().actorSelection(ClusterProtocol.getMasterPath(address)))
                .toList();
        this.master = masters.size() == 1
                ? allMasters.get(0)
                : context()
                        .actorOf(
                                LeaderProxy.createProps(masters, Optional.empty(), self()::tell),
                                ClusterProtocol.LEADER_PROXY);
        this.app = app;
        this.name = name;
        this.resourceRequest = resourceRequest;
    }

    public static Props createProps(List<Address> masters, AppId app, String name, ResourceRequest resourceRequest) {
        return Props.of(() -> new ClientEndpoint(masters, app, name, resourceRequest));
    }

    @Override
    public void preStart() {
        context().subscribe(SystemEvent.Disassociated.class);
        sendHeartbeat();
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case AppMessage reply -> {
                if (reply.app().equals(app)) {
                    handleMasterReply(reply);
                }
            }
            case LeaderProxyEvent event -> {
                // Report the first reply of a new leader, even if no heartbeat was missed.
                masterUnresponsive |= event instanceof LeaderSelected;
                notifyDriver(new LeaderStatusChanged(event));
            }
            case MasterInStandby _ -> notifyDriver(new LeaderStatusChanged(new StandbyDetected(addresses.get(0))));
            case SendHeartbeat _ -> {
                reportMissedReply();
                sendHeartbeat();
            }
            case ReleaseExecutor release -> {
                activeExecutors.remove(release.executor());
                sendHeartbeat();
            }
            case FinishApplication finish -> {
                finalState = finish.finalState();
                context().stop(self());
            }
            case SystemEvent.Disassociated closed -> {
                if (addresses.equals(List.of(closed.address()))) {
                    disconnectReason = Optional.of(closed.reason());
                }
            }
            default -> unhandled(message);
        }
    }

    /**
     * Notifies every master, because the {@link LeaderProxy} has already stopped. If the message is lost, the master
     * releases the cores after its timeout.
     */
    @Override
    public void postStop() {
        allMasters.forEach(recipient -> recipient.tell(new AppFinished(app, finalState)));
    }

    private void sendHeartbeat() {
        List<ExecutorId> releasedExecutors = grantedExecutors.stream()
                .filter(id -> !activeExecutors.contains(id))
                .toList();
        master.tell(
                new AppHeartbeat(app, ++sequence, name, self(), context().parent(), resourceRequest, releasedExecutors),
                self());
        awaitingReply = true;
        timers().startSingleTimer(SendHeartbeat.class, new SendHeartbeat(), interval);
    }

    private void reportMissedReply() {
        if (awaitingReply) {
            masterUnresponsive = true;
            notifyDriver(new MasterUnresponsive(
                    context().getClock().now().durationSince(lastReplyTime), everReplied, disconnectReason));
        }
    }

    private void handleMasterReply(AppMessage reply) {
        if (masterUnresponsive) {
            notifyDriver(new MasterConnected());
        }
        masterUnresponsive = false;
        awaitingReply = false;
        everReplied = true;
        disconnectReason = Optional.empty();
        lastReplyTime = context().getClock().now();
        switch (reply) {
            case ExecutorGrant grant
            when grant.version().isAfter(latestVersion) -> {
                latestVersion = grant.version();
                adjustHeartbeatInterval(grant.timeout());
                updateExecutors(grant.executors());
            }
            case AppRemoved _ -> stopHeartbeats(new ApplicationFailed());
            case AppRejected rejected -> stopHeartbeats(new Rejected(rejected.maxActiveApps()));
            default -> {}
        }
    }

    private void stopHeartbeats(ClientEvent finalEvent) {
        if (timers().isTimerActive(SendHeartbeat.class)) {
            timers().cancelAll();
            notifyDriver(finalEvent);
        }
    }

    private void adjustHeartbeatInterval(Duration timeout) {
        Duration requiredInterval = timeout.dividedBy(HEARTBEATS_PER_TIMEOUT).plusNanos(1);
        if (requiredInterval.compareTo(interval) < 0) {
            interval = requiredInterval;
            timers().startSingleTimer(SendHeartbeat.class, new SendHeartbeat(), interval);
        }
    }

    private void updateExecutors(List<RunningExecutor> executors) {
        grantedExecutors = executors.stream().map(RunningExecutor::getId).toList();
        Set<ExecutorId> lost = new TreeSet<>(activeExecutors);
        grantedExecutors.forEach(lost::remove);
        for (ExecutorId id : lost) {
            activeExecutors.remove(id);
            notifyDriver(new ExecutorLost(id));
        }
        for (RunningExecutor executor : executors) {
            // A recovered master may grant an executor that was already reported as lost. Never add it again.
            if (knownExecutors.add(executor.getId())) {
                activeExecutors.add(executor.getId());
                notifyDriver(new ExecutorAdded(executor));
            }
        }
    }

    private void notifyDriver(ClientEvent event) {
        context().parent().tell(event, self());
    }
}
