package workbook.actors.internal.remote;

import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.remote.RemoteEnvelope;
import workbook.kit.net.Connection;

/** A cache entry: the connection and header fields of a frame, and the refs decoded from them. */
record ResolvedRoute(
        Connection connection,
        String origin,
        String encodedRecipient,
        String encodedSender,
        InternalActorRef recipient,
        @Nullable ActorRef sender) {
    /** Returns whether {@code envelope}, received on {@code other}, resolves to the same refs. */
    boolean matches(Connection other, RemoteEnvelope envelope) {
        return connection.equals(other)
                && origin.equals(envelope.origin())
                && encodedRecipient.equals(envelope.recipient())
                && encodedSender.equals(envelope.sender());
    }
}
