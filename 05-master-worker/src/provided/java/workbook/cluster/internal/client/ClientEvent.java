package workbook.cluster.internal.client;

import java.time.Duration;
import java.util.Optional;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.internal.election.LeaderProxyEvent;

/** An event that a {@link ClientEndpoint} sends to its parent, the driver. Never serialized. */
public sealed interface ClientEvent {
    /** {@code executor} is running and is assigned to this application. Sent once for each id. */
    record ExecutorAdded(RunningExecutor executor) implements ClientEvent {}

    /** {@code executor} and all its output are lost. Sent once, and the id is never added again. */
    record ExecutorLost(ExecutorId executor) implements ClientEvent {}

    /** The master replied, either for the first time or after a missed reply. */
    record MasterConnected() implements ClientEvent {}

    /**
     * The last heartbeat got no reply. Sent once per missed reply; the driver applies the timeout.
     *
     * @param reason why the connection closed, or empty if it is open
     */
    record MasterUnresponsive(Duration timeSinceLastReply, boolean everReplied, Optional<String> reason)
            implements ClientEvent {}

    /** A master reported its leadership status. */
    record LeaderStatusChanged(LeaderProxyEvent event) implements ClientEvent {}

    /** The master removed the application after repeated executor failures. */
    record ApplicationFailed() implements ClientEvent {}

    /** The master has rejected the application, because it already has {@code maxActiveApps} applications. */
    record Rejected(int maxActiveApps) implements ClientEvent {}
}
