package workbook.dispatch.internal.wiring;

import java.util.concurrent.Executor;
import java.util.function.Function;
import workbook.calls.spi.TaskNode;
import workbook.dispatch.AsyncDispatcher;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.EventQueue;
import workbook.dispatch.EventRouter;
import workbook.dispatch.EventSink;
import workbook.dispatch.HandlerRegistry;
import workbook.dispatch.IdRouter;
import workbook.dispatch.internal.queue.MpscEventQueue;
import workbook.dispatch.tracker.EventDrivenTracker;
import workbook.dispatch.tracker.TrackerEvent;

/** Instantiates the exercise classes. All other provided code uses only their interfaces. */
public final class DispatchComponentFactory {
    private DispatchComponentFactory() {}

    /** Exercise 2.1. */
    public static EventHandlerRegistry createRegistry() {
        return new HandlerRegistry();
    }

    /** Exercise 2.2, with an {@link MpscEventQueue}. {@code handler} is usually a registry. */
    public static Dispatcher createDispatcher(EventHandler<Event<?>> handler, ErrorPolicy policy) {
        return createDispatcher(new MpscEventQueue(), handler, policy);
    }

    /** Exercise 2.2. */
    public static Dispatcher createDispatcher(EventQueue queue, EventHandler<Event<?>> handler, ErrorPolicy policy) {
        return new AsyncDispatcher(queue, handler, policy);
    }

    /** Exercise 2.3. An event with an unknown id throws {@link IllegalStateException}. */
    public static <K, E> EventRouter<K, E> createRouter(Function<? super E, ? extends K> idExtractor) {
        return createRouter(idExtractor, event -> {
            throw new IllegalStateException(
                    "No route for the id " + idExtractor.apply(event) + " of the event " + event);
        });
    }

    /** Exercise 2.3. Events with an unknown id go to {@code fallbackHandler}. */
    public static <K, E> EventRouter<K, E> createRouter(
            Function<? super E, ? extends K> idExtractor, EventHandler<? super E> fallbackHandler) {
        return new IdRouter<>(idExtractor, fallbackHandler);
    }

    /** Exercise 2.4. */
    public static EventHandler<TrackerEvent> createTracker(
            TaskNode node, Executor ioExecutor, Executor launchExecutor, EventSink events) {
        return new EventDrivenTracker(node, ioExecutor, launchExecutor, events);
    }
}
