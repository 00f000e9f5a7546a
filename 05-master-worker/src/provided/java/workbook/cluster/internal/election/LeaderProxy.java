package workbook.cluster.internal.election;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.actors.api.Recipient;
import workbook.actors.api.SystemEvent;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.LeaderClaim;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.LeaderQuery;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.MasterInStandby;
import workbook.cluster.api.protocol.MasterMessage;
import workbook.cluster.api.protocol.Term;
import workbook.cluster.internal.election.LeaderProxyEvent.LeaderSelected;
import workbook.cluster.internal.election.LeaderProxyEvent.StaleLeaderIgnored;
import workbook.cluster.internal.election.LeaderProxyEvent.StandbyDetected;
import workbook.kit.net.Address;

/**
 * Presents several masters as one to a worker or a driver, called its member. Queries every master, forwards the
 * member's messages to the leader with the highest term, and drops messages from the other masters. This fences a stale
 * leader. Confined to the actor.
 */
public final class LeaderProxy extends Actor {
    static final Duration QUERY_INTERVAL = Duration.ofSeconds(1);

    private record QueryMasters() {}

    private record ReceivedReply(Address from, Object message) {}

    /** Tags each message with {@code master}. There is one per master, because messages do not identify theirs. */
    private static final class ReplyReceiver extends Actor {
        private final Address master;

        ReplyReceiver(Address master) {
            this.master = master;
        }

        @Override
        public void receive(Object message) {
            context().parent().tell(new ReceivedReply(master, message));
        }
    }

    private static final class MasterChannel {
        final Recipient master;
        final ActorRef receiver;

        @Nullable
        LeaderClaim claim;

        @Nullable
        LeaderProxyEvent lastEvent;

        MasterChannel(Recipient master, ActorRef receiver) {
            this.master = master;
            this.receiver = receiver;
        }

        void sendMessage(MasterMessage message) {
            master.tell(ReplyAddress.replaceReplyRef(message, member -> receiver), receiver);
        }
    }

    private final Map<Address, MasterChannel> channels = new LinkedHashMap<>();
    private final Optional<MasterMessage> shutdownMessage;
    private final Consumer<LeaderProxyEvent> listener;

    /** The claim of the selected leader. Its term never decreases. */
    private @Nullable LeaderClaim acceptedClaim;

    /** Null while the selected leader is unreachable or in standby. */
    private @Nullable MasterChannel leader;

    /** The member's latest message that expects a reply. */
    private @Nullable MasterMessage latestRequest;

    private LeaderProxy(
            List<Address> masters, Optional<MasterMessage> shutdownMessage, Consumer<LeaderProxyEvent> listener) {
        this.shutdownMessage = shutdownMessage;
        this.listener = listener;
        for (Address master : masters) {
            ActorRef receiver =
                    context().actorOf(Props.of(() -> new ReplyReceiver(master)), "reply-receiver-" + channels.size());
            channels.put(
                    master,
                    new MasterChannel(context().actorSelection(ClusterProtocol.getMasterPath(master)), receiver));
        }
    }

    /**
     * Returns the props for a proxy to {@code masters}, which must be distinct.
     *
     * @param shutdownMessage sent to the leader when the proxy stops, because the proxy cannot forward a message that
     *     the member sends during shutdown
     */
    public static Props createProps(
            List<Address> masters, Optional<MasterMessage> shutdownMessage, Consumer<LeaderProxyEvent> listener) {
        return Props.of(() -> new LeaderProxy(masters, shutdownMessage, listener));
    }

    @Override
    public void preStart() {
        context().subscribe(SystemEvent.Disassociated.class);
        timers().startTimerWithFixedDelay(QueryMasters.class, new QueryMasters(), QUERY_INTERVAL);
        queryMasters();
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case MasterMessage outgoing -> {
                if (ReplyAddress.of(outgoing).isPresent()) {
                    latestRequest = outgoing;
                }
                sendToLeader(outgoing);
            }
            case ReceivedReply received ->
                handleMasterMessage(received.from(), requireNonNull(channels.get(received.from())), received.message());
            case QueryMasters _ -> queryMasters();
            case SystemEvent.Disassociated closed ->
                Optional.ofNullable(channels.get(closed.address())).ifPresent(channel -> {
                    channel.lastEvent = null;
                    clearLeaderIfCurrent(channel);
                });
            default -> unhandled(message);
        }
    }

    @Override
    public void postStop() {
        shutdownMessage.ifPresent(this::sendToLeader);
    }

    private void queryMasters() {
        channels.values().forEach(channel -> channel.master.tell(new LeaderQuery(channel.receiver)));
    }

    private void handleMasterMessage(Address from, MasterChannel channel, Object message) {
        switch (message) {
            case LeaderClaim claim -> {
                channel.claim = claim;
                evaluateClaim(from, channel, claim);
            }
            case MasterInStandby _ -> {
                clearLeaderIfCurrent(channel);
                publishIfChanged(channel, new StandbyDetected(from));
            }
            default -> {
                if (latestRequest != null && acceptedClaim != null && acceptedClaim.equals(channel.claim)) {
                    ReplyAddress.of(latestRequest).orElseThrow().tell(message);
                }
            }
        }
    }

    /** Terms are equal only for masters without an election. The first to reply is kept while it is reachable. */
    private void evaluateClaim(Address from, MasterChannel channel, LeaderClaim claim) {
        Term latestTerm = acceptedClaim == null ? Term.NONE : acceptedClaim.term();
        if (claim.term().isAfter(latestTerm) || (claim.term().equals(latestTerm) && leader == null)) {
            acceptedClaim = claim;
            leader = channel;
            publishIfChanged(channel, new LeaderSelected(from, claim.term()));
            if (latestRequest != null) {
                channel.sendMessage(latestRequest);
            }
        } else if (!claim.equals(acceptedClaim)) {
            publishIfChanged(channel, new StaleLeaderIgnored(from, claim.term()));
        }
    }

    private void sendToLeader(MasterMessage message) {
        if (leader != null) {
            leader.sendMessage(message);
        }
    }

    private void clearLeaderIfCurrent(MasterChannel channel) {
        if (channel.equals(leader)) {
            leader = null;
        }
    }

    private void publishIfChanged(MasterChannel channel, LeaderProxyEvent event) {
        if (!event.equals(channel.lastEvent)) {
            channel.lastEvent = event;
            listener.accept(event);
        }
    }
}
