package workbook.integrations.hadoop.dispatch;

import java.util.Objects;
import org.apache.hadoop.yarn.event.NonExitingAsyncDispatcher;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.NoHandlerException;

/**
 * Adapts the handler map of Hadoop's dispatcher to {@link EventHandlerRegistry}. Hadoop looks up and calls the
 * handlers. Where Hadoop would exit, {@code handle} throws the cause. Not thread-safe.
 */
final class HadoopRegistryAdapter implements EventHandlerRegistry {
    private final NonExitingAsyncDispatcher delegate = new NonExitingAsyncDispatcher();
    private RuntimeException handlerException;

    @Override
    public void register(Class<? extends Enum<?>> eventTypeClass, EventHandler<Event<?>> handler) {
        delegate.register(eventTypeClass, HadoopEventAdapter.adaptHandler(event -> {
            try {
                handler.handle(event);
            } catch (RuntimeException thrown) {
                handlerException = thrown;
                throw thrown;
            }
        }));
    }

    @Override
    public void handle(Event<?> event) {
        if (!delegate.tryDispatch(new HadoopEventAdapter<>(event))) {
            throw Objects.requireNonNullElse(handlerException, new NoHandlerException(event));
        }
    }
}
