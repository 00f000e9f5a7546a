package workbook.dispatch.shutdown;

import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandler;
import workbook.kit.Todo;

/**
 * Exercise 2.5: wraps a dispatcher and counts its pending events, so that it can drain them before it stops.
 * Thread-safe. It holds no lock while {@code handler} runs, so a slow handler does not block {@link #post}.
 */
public final class DrainingDispatcher implements DrainableDispatcher {
    private final EventHandler<Event<?>> handler;
    private final Dispatcher delegate;

    /**
     * Wraps a new dispatcher.
     *
     * @param dispatcherFactory creates the delegate, given the handler that the delegate must call
     */
    public DrainingDispatcher(
            EventHandler<Event<?>> handler, Function<EventHandler<Event<?>>, Dispatcher> dispatcherFactory) {
        this.handler = handler;
        this.delegate = dispatcherFactory.apply(this::deliverEvent);
    }

    /**
     * Counts {@code event} as pending and posts it to {@code delegate}. If that throws, the exception propagates and
     * the event is not counted.
     *
     * @throws RejectedExecutionException if a drain has started, unless the caller is the running handler
     */
    @Override
    public void post(Event<?> event) {
        // TODO 2.5, step 1: Count the event and post it to delegate. Add any fields that you need. About 19 lines.
        throw new Todo("2.5", "count an event and post it");
    }

    /** Runs on the delegate's thread. An exception from {@code handler} propagates to the delegate's error policy. */
    private void deliverEvent(Event<?> event) {
        // TODO 2.5, step 1: Call handler. When it returns or throws, the event is no longer pending. About 7 lines.
        throw new Todo("2.5", "handle an event and decrement the count");
    }

    /** Returns the number of events that are queued or being handled. It is never negative, even transiently. */
    @Override
    public int getPendingCount() {
        // TODO 2.5, step 1: Return your count. About 3 lines.
        throw new Todo("2.5", "return the number of pending events");
    }

    /**
     * Waits until no event is pending or {@code timeout} elapses, then stops {@code delegate} without waiting for its
     * thread. Stops it even if the wait is interrupted. Returns true if no event is pending. Measures {@code timeout}
     * with {@link System#nanoTime}, because the wall clock can jump; millisecond precision is enough. {@code timeout}
     * can be zero, negative, or so long that {@link Duration#toNanos} overflows: see
     * {@link TimeUnit#convert(Duration)}.
     */
    @Override
    public boolean drainAndStop(Duration timeout) throws InterruptedException {
        // TODO 2.5, step 2: Wait until the count is 0 or timeout elapses. Which code notifies you? About 15 lines.
        throw new Todo("2.5", "wait for the last event, then stop");
    }

    /**
     * Rejects {@code event} once a drain has started, unless the running handler posts it: that event is drained too.
     */
    private void rejectIfDraining(Event<?> event) {
        // TODO 2.5, step 3: Throw RejectedExecutionException here, and call this from post. About 3 lines.
    }

    @Override
    public void start() {
        delegate.start();
    }

    @Override
    public void stop() {
        delegate.stop();
    }

    @Override
    public boolean awaitTermination(Duration timeout) throws InterruptedException {
        return delegate.awaitTermination(timeout);
    }
}
