package workbook.dispatch;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import workbook.kit.Todo;

/**
 * Exercise 2.2: an event queue, one thread that consumes it, and a policy for exceptions from the handler. Thread-safe.
 * {@code handler} and {@code policy} run only on the dispatcher thread.
 */
public final class AsyncDispatcher implements Dispatcher {
    private final EventQueue queue;
    private final EventHandler<Event<?>> handler;
    private final ErrorPolicy policy;
    private final Thread thread = new Thread(this::runEventLoop, "dispatcher");

    public AsyncDispatcher(EventQueue queue, EventHandler<Event<?>> handler, ErrorPolicy policy) {
        this.queue = queue;
        this.handler = handler;
        this.policy = policy;
    }

    /** Enqueues {@code event} and returns, even before {@link #start} and even when a handler calls it. */
    @Override
    public void post(Event<?> event) {
        // TODO 2.2, step 1: Enqueue the event for the dispatcher thread. About 2 lines.
        throw new Todo("2.2", "enqueue an event");
    }

    @Override
    public void start() {
        thread.start();
    }

    /** Dispatches events in order until the dispatcher is stopped. An interrupt without {@link #stop} is ignored. */
    private void runEventLoop() {
        // TODO 2.2, step 1: Take each event and pass it to dispatch, until stop() is called. About 9 lines.
        throw new Todo("2.2", "take events and dispatch them");
    }

    /**
     * Requests termination, interrupts the thread, and returns without waiting. No further event is handled, even if
     * the running handler swallows the interrupt, or if a blocked {@link EventQueue#take} returns an event instead of
     * throwing. It is safe to call twice, before {@link #start}, or from a handler.
     */
    @Override
    public void stop() {
        // TODO 2.2, step 1: End the loop, even if it is blocked in take(). You may add a field. About 2 lines.
        throw new Todo("2.2", "stop the thread");
    }

    /**
     * Handles {@code event}. Passes any {@link Throwable} from the handler to {@code policy}, and applies the returned
     * action.
     */
    private void dispatch(Event<?> event) {
        // TODO 2.2, step 2: If this call throws, call policy.onError and apply its result. About 7 lines.
        handler.handle(event);
    }

    /**
     * Waits up to {@code timeout} until the thread is not alive, and returns false if it still is. A zero or negative
     * {@code timeout} does not wait. Millisecond precision is enough. {@code timeout} can be so long that
     * {@link Duration#toNanos} overflows: see {@link TimeUnit#convert(Duration)}.
     */
    @Override
    public boolean awaitTermination(Duration timeout) throws InterruptedException {
        // TODO 2.2, step 3: Wait up to timeout, and return whether the thread has terminated. About 2 lines.
        throw new Todo("2.2", "wait for the thread to terminate");
    }
}
