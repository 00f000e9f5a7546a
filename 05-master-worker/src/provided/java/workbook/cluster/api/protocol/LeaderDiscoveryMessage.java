package workbook.cluster.api.protocol;

import workbook.actors.api.ActorRef;
import workbook.kit.net.Address;

/** The messages with which a worker or a driver discovers the leader among several masters. */
public sealed interface LeaderDiscoveryMessage {
    /** Asks a master whether it is the leader. */
    record LeaderQuery(ActorRef replyTo) implements LeaderDiscoveryMessage {}

    /** The leader's reply. {@code master} is its advertised address. */
    record LeaderClaim(Address master, Term term) implements LeaderDiscoveryMessage {
        public LeaderClaim {
            MessageValidation.checkAddress(master);
        }
    }

    /** A standby master's reply to every message. */
    record MasterInStandby() implements LeaderDiscoveryMessage {}
}
