package workbook.dispatch;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Exercise 2.3: routes each event to the target registered for its id, as Hadoop's {@code JobEventDispatcher} routes a
 * job event to its job. See {@link EventRouter} for the contract. Confined to the dispatcher thread.
 */
public final class IdRouter<K, E> implements EventRouter<K, E> {
    private final Function<? super E, ? extends K> idExtractor;
    private final EventHandler<? super E> fallbackHandler;
    // @swap fields 1
    // @with // TODO 2.3, step 1: Add a field that maps each id to its target.
    private final Map<K, EventHandler<? super E>> targets = new HashMap<>();
    // @end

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
        // @todo add 1 add a route
        // @say Store target, unless id already has one.
        if (targets.putIfAbsent(id, target) != null) {
            throw new IllegalStateException(id + " already has a target");
        }
        // @end
    }

    /**
     * Passes {@code event} only to the target of its id, or to {@code fallbackHandler} if there is none. An exception
     * from either propagates, and changes no route.
     */
    @Override
    public void handle(E event) {
        // @todo route 1 route an event by its id
        // @say Extract the event's id, and look up its target.
        targets.getOrDefault(idExtractor.apply(event), fallbackHandler).handle(event);
        // @end
    }

    /** Removes the route of {@code id}, if any, so that a finished job can be garbage-collected. */
    @Override
    public void removeRoute(K id) {
        // @todo remove 2 remove a route
        // @say Remove the target of id.
        targets.remove(id);
        // @end
    }
}
