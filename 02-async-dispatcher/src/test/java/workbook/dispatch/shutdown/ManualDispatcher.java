package workbook.dispatch.shutdown;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandler;

/** A fake delegate without a thread: the caller of {@link #handleNextEvent} acts as the dispatcher thread. */
class ManualDispatcher implements Dispatcher {
    private final Queue<Event<?>> queue = new ConcurrentLinkedQueue<>();
    private volatile EventHandler<Event<?>> handler;
    private volatile Runnable beforePost = () -> {};
    private volatile boolean started;
    private volatile boolean stopped;
    private volatile boolean terminationAwaited;

    Dispatcher withHandler(EventHandler<Event<?>> handler) {
        this.handler = handler;
        return this;
    }

    void setBeforePostAction(Runnable action) {
        beforePost = action;
    }

    /** Handles the next event, if there is one and this has not been stopped. */
    void handleNextEvent() {
        Event<?> next = stopped ? null : queue.poll();
        if (next != null) {
            handler.handle(next);
        }
    }

    int getQueueSize() {
        return queue.size();
    }

    boolean isStopped() {
        return stopped;
    }

    boolean wasTerminationAwaited() {
        return terminationAwaited;
    }

    @Override
    public void post(Event<?> event) {
        beforePost.run();
        queue.add(event);
    }

    @Override
    public void start() {
        started = true;
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public boolean awaitTermination(Duration timeout) {
        terminationAwaited = true;
        return stopped || !started;
    }
}
