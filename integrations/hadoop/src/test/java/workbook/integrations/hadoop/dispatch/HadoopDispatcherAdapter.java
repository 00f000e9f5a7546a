package workbook.integrations.hadoop.dispatch;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.event.NonExitingAsyncDispatcher;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandler;
import workbook.dispatch.fixtures.TextEvent;
import workbook.integrations.hadoop.PrivateFieldReader;

/**
 * Adapts Hadoop's dispatcher to {@link Dispatcher}, for {@link TextEvent}s. The queue, thread, event loop and error
 * handling are Hadoop's. {@code policy} only sets Hadoop's exit-on-error flag. Thread-safe.
 */
final class HadoopDispatcherAdapter implements Dispatcher {
    private final NonExitingAsyncDispatcher delegate;

    HadoopDispatcherAdapter(NonExitingAsyncDispatcher delegate, EventHandler<Event<?>> handler, ErrorPolicy policy) {
        this.delegate = delegate;
        delegate.register(TextEvent.Type.class, HadoopEventAdapter.adaptHandler(event -> {
            try {
                handler.handle(event);
            } catch (RuntimeException | Error error) {
                if (policy.onError(event, error) == ErrorPolicy.ErrorAction.CONTINUE) {
                    delegate.disableExitOnDispatchException();
                }
                throw error;
            }
        }));
    }

    @Override
    public void post(Event<?> event) {
        delegate.getEventHandler().handle(new HadoopEventAdapter<>(event));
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
        Thread thread = PrivateFieldReader.readField(AsyncDispatcher.class, "eventHandlingThread", delegate);
        if (thread == null) {
            return true;
        }
        TimeUnit.NANOSECONDS.timedJoin(thread, TimeUnit.NANOSECONDS.convert(timeout));
        return !thread.isAlive();
    }
}
