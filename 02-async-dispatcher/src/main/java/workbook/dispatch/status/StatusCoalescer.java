package workbook.dispatch.status;

import java.util.function.Consumer;
import workbook.dispatch.EventSink;
import workbook.kit.Todo;

/**
 * Exercise 2.6: keeps at most one event per attempt in the dispatcher's queue, at any rate of status updates.
 * {@link #reportStatus} is thread-safe, and {@link #handle} runs on the dispatcher thread.
 */
public final class StatusCoalescer implements StatusUpdateHandler {
    private final EventSink events;
    private final Consumer<AttemptStatus> listener;
    // TODO 2.6, step 1: Add a field for each attempt's pending status.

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
        // TODO 2.6, step 1: Store status, using mergeStatuses below, and decide whether to post. About 6 lines.
        throw new Todo("2.6", "store a status, and post at most one event for it");
    }

    /**
     * Passes the attempt's pending status to {@code listener}, and keeps nothing about it, even if {@code listener}
     * throws; that exception propagates. A concurrent {@link #reportStatus} is not lost, and does not block while
     * {@code listener} runs.
     */
    @Override
    public void handle(StatusUpdateEvent event) {
        // TODO 2.6, step 1: Remove the pending status, and pass it to listener. About 5 lines.
        throw new Todo("2.6", "deliver the pending status");
    }

    /**
     * Returns the {@code percent} of {@code newer}, with the distinct failed fetches of both in first-reported order.
     */
    private static AttemptStatus mergeStatuses(AttemptStatus older, AttemptStatus newer) {
        // TODO 2.6, step 2: This loses older.failedFetches(). About 3 lines.
        return newer;
    }
}
