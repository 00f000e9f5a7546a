package workbook.actors.spi;

import java.util.function.Predicate;
import workbook.actors.api.ActorRef;

/** A registry of temporary refs, which receive replies without an actor. Thread-safe. */
public interface TempRefRegistry {
    /**
     * Creates a ref under {@code /temp}, which stays registered until {@link #unregisterTempRef}.
     *
     * @param onReply called for each message, on the sender's thread; false makes the message a dead letter
     */
    ActorRef registerTempRef(Predicate<Object> onReply);

    /** Removes {@code tempRef}. Later messages to it are dead letters. */
    void unregisterTempRef(ActorRef tempRef);
}
