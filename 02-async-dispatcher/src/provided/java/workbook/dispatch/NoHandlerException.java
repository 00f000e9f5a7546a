package workbook.dispatch;

/** Thrown if no handler is registered for an event's type, which is a programming error. */
public final class NoHandlerException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public NoHandlerException(Event<?> event) {
        super("No handler is registered for " + event.type().name() + " of the event " + event);
    }
}
