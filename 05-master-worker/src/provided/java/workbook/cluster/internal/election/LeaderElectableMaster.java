package workbook.cluster.internal.election;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Directive;
import workbook.actors.api.Props;
import workbook.actors.api.SupervisorStrategy;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.LeaderClaim;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.LeaderQuery;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.MasterInStandby;
import workbook.cluster.api.protocol.MasterMessage;
import workbook.cluster.master.MasterState;
import workbook.kit.net.Address;

/**
 * The actor at the master's path in a cluster with several masters. For each {@link LeadershipGrant} it starts a new
 * master as its child, so a failover is equivalent to a restart with a recovery store. Messages to and from the child
 * are dropped unless the lease is valid. Confined to the actor.
 */
public final class LeaderElectableMaster extends Actor {
    /** The leadership term has ended. Stops the child master. */
    public record RevokedLeadership() {}

    private record ActiveMaster(LeadershipGrant grant, ActorRef master) {}

    /** Checks {@code lease} on every send, because the master can be paused while it handles a message. */
    private record LeasedRef(ActorRef member, Lease lease) implements ActorRef {
        @Override
        public ActorPath path() {
            return member.path();
        }

        @Override
        public void tell(Object message, @Nullable ActorRef sender) {
            if (lease.isValid()) {
                member.tell(message, sender);
            }
        }
    }

    private final Address address;
    private final Function<LeadershipGrant, Props> masterFactory;
    private @Nullable ActiveMaster activeMaster;

    private LeaderElectableMaster(Address address, Function<LeadershipGrant, Props> masterFactory) {
        this.address = address;
        this.masterFactory = masterFactory;
    }

    /** Returns the props for an actor that must be named {@link ClusterProtocol#MASTER}. */
    public static Props createProps(Address address, Function<LeadershipGrant, Props> masterFactory) {
        return Props.of(() -> new LeaderElectableMaster(address, masterFactory));
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case LeadershipGrant grant -> {
                revokeLeadership();
                String name = "incarnation-" + grant.term().toIncarnation();
                activeMaster = new ActiveMaster(grant, context().actorOf(masterFactory.apply(grant), name));
            }
            case RevokedLeadership _ -> revokeLeadership();
            default -> {
                if (activeMaster != null && activeMaster.grant().lease().isValid()) {
                    handleAsLeader(activeMaster.grant(), activeMaster.master(), message);
                } else {
                    handleAsStandby(message);
                }
            }
        }
    }

    /** Stops a failed master, because a restarted one would have empty state in the same term. */
    @Override
    public SupervisorStrategy supervisorStrategy() {
        return SupervisorStrategy.ofDirective(Directive.STOP);
    }

    private void handleAsLeader(LeadershipGrant grant, ActorRef master, Object message) {
        switch (message) {
            case LeaderQuery query -> query.replyTo().tell(new LeaderClaim(address, grant.term()));
            case MasterMessage request ->
                master.tell(ReplyAddress.replaceReplyRef(request, ref -> new LeasedRef(ref, grant.lease())), sender());
            default -> master.tell(message, sender());
        }
    }

    private void handleAsStandby(Object message) {
        switch (message) {
            case LeaderQuery query -> query.replyTo().tell(new MasterInStandby());
            case MasterMessage request ->
                ReplyAddress.of(request).ifPresent(member -> member.tell(new MasterInStandby()));
            case MasterState.RequestMasterState _ ->
                sender().tell(new MasterState(address, MasterState.Status.STANDBY, List.of(), List.of(), List.of()));
            default -> unhandled(message);
        }
    }

    private void revokeLeadership() {
        if (activeMaster != null) {
            context().stop(activeMaster.master());
            activeMaster = null;
        }
    }
}
