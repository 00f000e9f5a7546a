package workbook.dispatch;

/**
 * A handler that routes each event by its id to one of many targets, such as one per job. Ids are compared with
 * {@code equals}. Confined to the dispatcher thread.
 */
public interface EventRouter<K, E> extends EventHandler<E> {
    /**
     * Routes later events with {@code id} to {@code target}. A target may call this while it handles an event.
     *
     * @throws IllegalStateException if {@code id} already has a target, which is kept; the message contains {@code id}
     */
    void addRoute(K id, EventHandler<? super E> target);

    /** Removes the route of {@code id}, if any. A target may call this while it handles an event. */
    void removeRoute(K id);
}
