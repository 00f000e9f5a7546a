package workbook.dispatch;

/** Decides what a dispatcher does when a handler throws. Called on the dispatcher thread, and must not throw. */
@FunctionalInterface
public interface ErrorPolicy {
    enum ErrorAction {
        /** Continue with the next event. */
        CONTINUE,
        /** Handle no more events, because the handler's state may be inconsistent. */
        STOP
    }

    ErrorAction onError(Event<?> event, Throwable error);
}
