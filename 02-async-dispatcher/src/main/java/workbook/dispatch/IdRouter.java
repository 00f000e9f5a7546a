package workbook.dispatch;

import java.util.function.Function;
import workbook.kit.Todo;

/**
 * Exercise 2.3: routes each event to the target registered for its id, as Hadoop's {@code JobEventDispatcher} routes a
 * job event to its job. See {@link EventRouter} for the contract. Confined to the dispatcher thread.
 */
public final class IdRouter<K, E> implements EventRouter<K, E> {
    private final Function<? super E, ? extends K> idExtractor;
    private final EventHandler<? super E> fallbackHandler;
    // TODO 2.3, step 1: Add a field that maps each id to its target.

    /**
     * Creates a router with no routes.
     *
     * @param idExtractor returns an event's id
     * @param fallbackHandler receives each event whose id has no target
     */
    public IdRouter(Function<? super E, ? extends K> idExtractor, EventHandler<? super E> fallbackHandler) {
        this.idExtractor = idExtractor;
        this.fallbackHandler = fallbackHandler;
    }

    /** Sets the target of {@code id}. If it has one, throws an {@link IllegalStateException} that names {@code id}. */
    @Override
    public void addRoute(K id, EventHandler<? super E> target) {
        // TODO 2.3, step 1: Store target, unless id already has one. About 3 lines.
        throw new Todo("2.3", "add a route");
    }

    /**
     * Passes {@code event} only to the target of its id, or to {@code fallbackHandler} if there is none. An exception
     * from either propagates, and changes no route.
     */
    @Override
    public void handle(E event) {
        // TODO 2.3, step 1: Extract the event's id, and look up its target. About 1 line.
        throw new Todo("2.3", "route an event by its id");
    }

    /** Removes the route of {@code id}, if any, so that a finished job can be garbage-collected. */
    @Override
    public void removeRoute(K id) {
        // TODO 2.3, step 2: Remove the target of id. About 1 line.
        throw new Todo("2.3", "remove a route");
    }
}
