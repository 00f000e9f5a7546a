package workbook.dispatch;

/**
 * Maps each event type enum to its handlers. Register the handlers before the dispatcher starts; from then on the
 * registry is confined to the dispatcher thread.
 */
public interface EventHandlerRegistry extends EventHandler<Event<?>> {
    /** Adds {@code handler} for all constants of {@code eventTypeClass}, and keeps any handler registered earlier. */
    void register(Class<? extends Enum<?>> eventTypeClass, EventHandler<Event<?>> handler);

    /** Adds a {@code handler} that receives each event cast to {@code eventClass}. */
    default <T extends Enum<T>, E extends Event<T>> void register(
            Class<T> eventTypeClass, Class<E> eventClass, EventHandler<? super E> handler) {
        register(eventTypeClass, event -> handler.handle(eventClass.cast(event)));
    }

    /**
     * Calls the handlers of the enum that declares {@code event.type()} on the calling thread, in registration order.
     * If one throws, the exception propagates and the later handlers are not called.
     *
     * @throws NoHandlerException if that enum has no handler
     */
    @Override
    void handle(Event<?> event);
}
