package workbook.dispatch;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Exercise 2.2: an event queue, one thread that consumes it, and a policy for exceptions from the handler. Thread-safe.
 * {@code handler} and {@code policy} run only on the dispatcher thread.
 */
public final class AsyncDispatcher implements Dispatcher {
    private final EventQueue queue;
    private final EventHandler<Event<?>> handler;
    private final ErrorPolicy policy;
    // @part thread
    private final Thread thread = new Thread(this::runEventLoop, "dispatcher");
    // @end
    // @drop fields 1
    private volatile boolean stopped;
    // @end

    public AsyncDispatcher(EventQueue queue, EventHandler<Event<?>> handler, ErrorPolicy policy) {
        this.queue = queue;
        this.handler = handler;
        this.policy = policy;
    }

    /** Enqueues {@code event} and returns, even before {@link #start} and even when a handler calls it. */
    @Override
    public void post(Event<?> event) {
        // @todo post 1 enqueue an event
        // @say Enqueue the event for the dispatcher thread.
        queue.add(event);
        // @end
    }

    @Override
    public void start() {
        thread.start();
    }

    /** Dispatches events in order until the dispatcher is stopped. An interrupt without {@link #stop} is ignored. */
    private void runEventLoop() {
        // @todo loop 1 take events and dispatch them
        // @say Take each event and pass it to dispatch, until stop() is called.
        while (!stopped) {
            try {
                // @part take
                Event<?> event = queue.take();
                // take() can return an event after stop(): it ignores the interrupt if the queue is not empty.
                if (!stopped) {
                    dispatch(event);
                }
                // @end
            } catch (InterruptedException interrupted) {
                // An interrupt only wakes the thread. The stopped flag decides whether the loop ends.
            }
        }
        // @end
    }

    /**
     * Requests termination, interrupts the thread, and returns without waiting. No further event is handled, even if
     * the running handler swallows the interrupt, or if a blocked {@link EventQueue#take} returns an event instead of
     * throwing. It is safe to call twice, before {@link #start}, or from a handler.
     */
    @Override
    public void stop() {
        // @todo stop 1 stop the thread
        // @say End the loop, even if it is blocked in take(). You may add a field.
        // Set the flag first. Otherwise the thread could wake, read false, and block again.
        stopped = true;
        thread.interrupt();
        // @end
    }

    /**
     * Handles {@code event}. Passes any {@link Throwable} from the handler to {@code policy}, and applies the returned
     * action.
     */
    private void dispatch(Event<?> event) {
        // @swap dispatch 2
        // @with // TODO 2.2, step 2: If this call throws, call policy.onError and apply its result. About 7 lines.
        // @with handler.handle(event);
        try {
            handler.handle(event);
        } catch (Throwable error) {
            if (policy.onError(event, error) == ErrorPolicy.ErrorAction.STOP) {
                stopped = true;
            }
        }
        // @end
    }

    /**
     * Waits up to {@code timeout} until the thread is not alive, and returns false if it still is. A zero or negative
     * {@code timeout} does not wait. Millisecond precision is enough. {@code timeout} can be so long that
     * {@link Duration#toNanos} overflows: see {@link TimeUnit#convert(Duration)}.
     */
    @Override
    public boolean awaitTermination(Duration timeout) throws InterruptedException {
        // @todo await-stop 3 wait for the thread to terminate
        // @say Wait up to timeout, and return whether the thread has terminated.
        // Thread.join(0) waits indefinitely; timedJoin with 0 returns immediately.
        TimeUnit.NANOSECONDS.timedJoin(thread, TimeUnit.NANOSECONDS.convert(timeout));
        return !thread.isAlive();
        // @end
    }
}
