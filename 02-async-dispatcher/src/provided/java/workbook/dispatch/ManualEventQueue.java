package workbook.dispatch;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * An event sink without a thread: events stay queued until the caller delivers them. Tests use it to control the
 * timing, and an actor uses it to run handlers while it processes a message. Not thread-safe.
 */
public final class ManualEventQueue implements EventSink {
    private final Queue<Event<?>> pendingEvents = new ArrayDeque<>();
    private boolean delivering;

    @Override
    public void post(Event<?> event) {
        pendingEvents.add(event);
    }

    /**
     * Delivers events until the queue is empty, including those that {@code handler} posts. If {@code handler} throws,
     * the exception propagates and the later events stay queued.
     */
    public void drainTo(EventHandler<Event<?>> handler) {
        while (!pendingEvents.isEmpty()) {
            deliverNextTo(handler);
        }
    }

    /**
     * Delivers the oldest event to {@code handler}.
     *
     * @throws java.util.NoSuchElementException if the queue is empty
     * @throws IllegalStateException if the call is reentrant, that is, made by a handler
     */
    public void deliverNextTo(EventHandler<Event<?>> handler) {
        if (delivering) {
            throw new IllegalStateException("A handler may post events, but not deliver them");
        }
        Event<?> next = pendingEvents.remove();
        delivering = true;
        try {
            handler.handle(next);
        } finally {
            delivering = false;
        }
    }

    public boolean isEmpty() {
        return pendingEvents.isEmpty();
    }

    /** Returns a copy of the queue, oldest event first. */
    public List<Event<?>> getPendingEvents() {
        return List.copyOf(pendingEvents);
    }
}
