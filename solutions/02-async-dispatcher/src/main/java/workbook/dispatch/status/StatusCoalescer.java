package workbook.dispatch.status;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import workbook.dispatch.EventSink;

/**
 * Exercise 2.6: keeps at most one event per attempt in the dispatcher's queue, at any rate of status updates.
 * {@link #reportStatus} is thread-safe, and {@link #handle} runs on the dispatcher thread.
 */
public final class StatusCoalescer implements StatusUpdateHandler {
    private final EventSink events;
    private final Consumer<AttemptStatus> listener;
    // @swap fields 1
    // @with // TODO 2.6, step 1: Add a field for each attempt's pending status.
    private final Map<String, AttemptStatus> pendingStatuses = new HashMap<>();
    // @end

    public StatusCoalescer(EventSink events, Consumer<AttemptStatus> listener) {
        this.events = events;
        this.listener = listener;
    }

    /**
     * Stores {@code status}, merged with the attempt's pending status if there is one. Posts a
     * {@link StatusUpdateEvent} only if there is none. If {@code post} throws, as it does during a drain, the exception
     * propagates and {@code status} is not stored.
     */
    @Override
    public void reportStatus(AttemptStatus status) {
        // @todo report 1 store a status, and post at most one event for it
        // @say Store status, using mergeStatuses below, and decide whether to post.
        synchronized (pendingStatuses) {
            // Post first, so that a rejected post stores nothing. It only enqueues, so the lock is held briefly.
            if (!pendingStatuses.containsKey(status.attempt())) {
                events.post(new StatusUpdateEvent(status.attempt()));
            }
            pendingStatuses.merge(status.attempt(), status, StatusCoalescer::mergeStatuses);
        }
        // @end
    }

    /**
     * Passes the attempt's pending status to {@code listener}, and keeps nothing about it, even if {@code listener}
     * throws; that exception propagates. A concurrent {@link #reportStatus} is not lost, and does not block while
     * {@code listener} runs.
     */
    @Override
    public void handle(StatusUpdateEvent event) {
        // @todo handle 1 deliver the pending status
        // @say Remove the pending status, and pass it to listener.
        AttemptStatus status;
        synchronized (pendingStatuses) {
            status = pendingStatuses.remove(event.attempt());
        }
        listener.accept(Objects.requireNonNull(status, "the event's attempt has no pending status"));
        // @end
    }

    /**
     * Returns the {@code percent} of {@code newer}, with the distinct failed fetches of both in first-reported order.
     */
    private static AttemptStatus mergeStatuses(AttemptStatus older, AttemptStatus newer) {
        // @swap merge 2
        // @with // TODO 2.6, step 2: This loses older.failedFetches(). About 3 lines.
        // @with return newer;
        Set<String> failedFetches = new LinkedHashSet<>(older.failedFetches());
        failedFetches.addAll(newer.failedFetches());
        return new AttemptStatus(newer.attempt(), newer.percent(), List.copyOf(failedFetches));
        // @end
    }
}
