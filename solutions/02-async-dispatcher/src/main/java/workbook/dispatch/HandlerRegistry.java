package workbook.dispatch;

import java.util.HashMap;
import java.util.Map;

/**
 * Exercise 2.1: maps each event type enum to its handlers. See {@link EventHandlerRegistry} for the contract. Not
 * thread-safe.
 */
public final class HandlerRegistry implements EventHandlerRegistry {
    // @swap fields 1
    // @with // TODO 2.1, step 1: Add a field that maps each event type enum to its handlers.
    private final Map<Class<?>, EventHandler<Event<?>>> handlers = new HashMap<>();
    // @end

    /**
     * Adds {@code handler} for all later events of {@code eventTypeClass}. Keeps every earlier registration, even one
     * of the same handler. No handler calls this method while it handles an event.
     */
    @Override
    public void register(Class<? extends Enum<?>> eventTypeClass, EventHandler<Event<?>> handler) {
        // @todo register 1 register a handler
        // @say Store handler under eventTypeClass. Step 2 adds a second handler.
        handlers.merge(eventTypeClass, handler, HandlerRegistry::combineHandlers);
        // @end
    }

    /**
     * Calls every handler of the enum that declares {@code event.type()}, in registration order. The type can be an
     * enum constant with a class body. An exception from a handler propagates.
     *
     * @throws NoHandlerException if that enum has no handler
     */
    @Override
    public void handle(Event<?> event) {
        // @todo handle 1 pass an event to its handler
        // @say Find the enum that declares the event's type, and call its handler.
        // @part lookup
        // A constant with a class body is an instance of a subclass, so getClass() is the wrong key.
        EventHandler<Event<?>> handler = handlers.get(event.type().getDeclaringClass());
        // @end
        // @part deliver
        if (handler == null) {
            throw new NoHandlerException(event);
        }
        handler.handle(event);
        // @end
        // @end
    }

    /** Returns a handler that calls {@code first}, then {@code second}. Delete it if you keep a list per enum. */
    private static EventHandler<Event<?>> combineHandlers(EventHandler<Event<?>> first, EventHandler<Event<?>> second) {
        // @todo both 2 combine two handlers
        // @say Return a handler that calls both, and use it in register.
        return event -> {
            first.handle(event);
            second.handle(event);
        };
        // @end
    }
}
