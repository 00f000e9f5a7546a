package workbook.cluster.internal.election;

import workbook.cluster.api.protocol.Term;
import workbook.kit.net.Address;

/** A master's leadership status changed. The listener is called inside the {@link LeaderProxy} actor. */
public sealed interface LeaderProxyEvent {
    /** Returns the master's address as the user configured it. */
    Address master();

    /** Returns a one-line log message. */
    String formatMessage();

    record LeaderSelected(Address master, Term term) implements LeaderProxyEvent {
        @Override
        public String formatMessage() {
            return "Following the master at " + master + (term.equals(Term.NONE) ? "" : ", which leads in " + term);
        }
    }

    record StandbyDetected(Address master) implements LeaderProxyEvent {
        @Override
        public String formatMessage() {
            return "The master at " + master + " is a standby";
        }
    }

    /** {@code master} claims leadership, but the selected leader has an equal or higher term. */
    record StaleLeaderIgnored(Address master, Term term) implements LeaderProxyEvent {
        @Override
        public String formatMessage() {
            return "Ignoring the master at " + master + ", which claims " + term + " and is not the latest leader";
        }
    }
}
