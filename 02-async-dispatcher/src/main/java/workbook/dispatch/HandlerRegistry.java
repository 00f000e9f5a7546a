package workbook.dispatch;

import workbook.kit.Todo;

/**
 * Exercise 2.1: maps each event type enum to its handlers. See {@link EventHandlerRegistry} for the contract. Not
 * thread-safe.
 */
public final class HandlerRegistry implements EventHandlerRegistry {
    // TODO 2.1, step 1: Add a field that maps each event type enum to its handlers.

    /**
     * Adds {@code handler} for all later events of {@code eventTypeClass}. Keeps every earlier registration, even one
     * of the same handler. No handler calls this method while it handles an event.
     */
    @Override
    public void register(Class<? extends Enum<?>> eventTypeClass, EventHandler<Event<?>> handler) {
        // TODO 2.1, step 1: Store handler under eventTypeClass. Step 2 adds a second handler. About 1 line.
        throw new Todo("2.1", "register a handler");
    }

    /**
     * Calls every handler of the enum that declares {@code event.type()}, in registration order. The type can be an
     * enum constant with a class body. An exception from a handler propagates.
     *
     * @throws NoHandlerException if that enum has no handler
     */
    @Override
    public void handle(Event<?> event) {
        // TODO 2.1, step 1: Find the enum that declares the event's type, and call its handler. About 5 lines.
        throw new Todo("2.1", "pass an event to its handler");
    }

    /** Returns a handler that calls {@code first}, then {@code second}. Delete it if you keep a list per enum. */
    private static EventHandler<Event<?>> combineHandlers(EventHandler<Event<?>> first, EventHandler<Event<?>> second) {
        // TODO 2.1, step 2: Return a handler that calls both, and use it in register. About 4 lines.
        throw new Todo("2.1", "combine two handlers");
    }
}
