package workbook.actors.api;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Creates, selects and stops actors. A system creates children of {@code /user}, a context those of its actor. */
public interface ActorRefFactory {
    /** Starts a child with a generated name, which begins with {@code $}. */
    ActorRef actorOf(Props props);

    /**
     * Starts a child asynchronously. Messages that are sent before it has started are queued.
     *
     * @param name ASCII letters, digits and {@code -_.}, beginning with a letter or a digit
     * @throws IllegalArgumentException if {@code name} is malformed or used by a child that has not terminated
     */
    ActorRef actorOf(Props props, String name);

    ActorSelection actorSelection(ActorPath path);

    /**
     * Selects by {@code /user/a}, by {@code ../sibling} or by {@code workbook://system@host:port/user/a}.
     *
     * @throws IllegalArgumentException if the path is malformed
     */
    ActorSelection actorSelection(String path);

    /**
     * Asynchronously stops a local {@code actor} after its current message. Its children stop first, and its queued
     * messages become dead letters.
     */
    void stop(ActorRef actor);

    /**
     * Sends {@code message} from a temporary ref without blocking. The future completes with the first reply, or with a
     * {@link java.util.concurrent.TimeoutException} after {@code timeout}. Its callbacks run outside any actor, so an
     * actor passes it to {@link ActorContext#pipeToSelf}.
     */
    CompletableFuture<Object> ask(Recipient target, Object message, Duration timeout);
}
