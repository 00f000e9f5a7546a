package workbook.dispatch.shutdown;

import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandler;

/**
 * Exercise 2.5: wraps a dispatcher and counts its pending events, so that it can drain them before it stops.
 * Thread-safe. It holds no lock while {@code handler} runs, so a slow handler does not block {@link #post}.
 */
public final class DrainingDispatcher implements DrainableDispatcher {
    private final EventHandler<Event<?>> handler;
    private final Dispatcher delegate;
    // @drop fields 1
    private int pendingCount;
    private boolean draining;
    private volatile @Nullable Thread handlerThread;
    // @end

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
        // @todo post 1 count an event and post it
        // @say Count the event and post it to delegate. Add any fields that you need.
        // @part admit
        synchronized (this) {
            rejectIfDraining(event);
            pendingCount++;
        }
        // @end
        // @part delegate
        try {
            delegate.post(event);
        } catch (RuntimeException | Error notQueued) {
            decrementPendingCount();
            throw notQueued;
        }
        // @end
        // @end
    }

    /** Runs on the delegate's thread. An exception from {@code handler} propagates to the delegate's error policy. */
    private void deliverEvent(Event<?> event) {
        // @todo deliver 1 handle an event and decrement the count
        // @say Call handler. When it returns or throws, the event is no longer pending.
        handlerThread = Thread.currentThread();
        try {
            handler.handle(event);
        } finally {
            handlerThread = null;
            decrementPendingCount();
        }
        // @end
    }

    // @drop finish-one 1
    private synchronized void decrementPendingCount() {
        pendingCount--;
        if (pendingCount == 0) {
            notifyAll();
        }
    }
    // @end

    /** Returns the number of events that are queued or being handled. It is never negative, even transiently. */
    @Override
    public int getPendingCount() {
        // @todo unfinished 1 return the number of pending events
        // @say Return your count.
        synchronized (this) {
            return pendingCount;
        }
        // @end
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
        // @todo drain 2 wait for the last event, then stop
        // @say Wait until the count is 0 or timeout elapses. Which code notifies you?
        try {
            return awaitDrained(timeout);
        } finally {
            delegate.stop();
        }
        // @end
    }

    // @drop wait 2
    private synchronized boolean awaitDrained(Duration timeout) throws InterruptedException {
        draining = true;
        // @part loop
        long remainingNanos = TimeUnit.NANOSECONDS.convert(timeout);
        long deadline = System.nanoTime() + remainingNanos;
        while (pendingCount > 0 && remainingNanos > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, remainingNanos);
            remainingNanos = deadline - System.nanoTime();
        }
        // @end
        return pendingCount == 0;
    }
    // @end

    /**
     * Rejects {@code event} once a drain has started, unless the running handler posts it: that event is drained too.
     */
    private void rejectIfDraining(Event<?> event) {
        // @swap reject 3
        // @with // TODO 2.5, step 3: Throw RejectedExecutionException here, and call this from post. About 3 lines.
        if (draining && !Thread.currentThread().equals(handlerThread)) {
            throw new RejectedExecutionException("The dispatcher is stopping, so this event is rejected: " + event);
        }
        // @end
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
