package workbook.dispatch;

/** Accepts events. A producer does not know which handler receives an event, or when. */
@FunctionalInterface
public interface EventSink {
    /** Enqueues {@code event} and returns. No handler runs within this call, even if the caller is a handler. */
    void post(Event<?> event);
}
