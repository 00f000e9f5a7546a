package workbook.dispatch;

/**
 * A notification or a request. Events are shared between threads, so they are immutable, and usually records.
 *
 * @param <T> the event type enum, which lists related event types, such as all those that a job handles
 */
public interface Event<T extends Enum<T>> {
    T type();
}
