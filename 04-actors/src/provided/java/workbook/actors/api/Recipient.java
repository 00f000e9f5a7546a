package workbook.actors.api;

import org.jspecify.annotations.Nullable;

/** A destination for messages. Immutable and thread-safe. */
public interface Recipient {
    ActorPath path();

    /**
     * Sends an immutable {@code message} asynchronously. Delivery is at most once, and a delivery failure does not
     * throw. Messages from one sender to one recipient keep their order; between two systems, only within one
     * connection.
     *
     * @param sender the recipient of the reply, usually {@code self()}; null for no sender
     */
    void tell(Object message, @Nullable ActorRef sender);

    /** Sends {@code message} with no sender, so any reply is a dead letter. */
    default void tell(Object message) {
        tell(message, null);
    }
}
