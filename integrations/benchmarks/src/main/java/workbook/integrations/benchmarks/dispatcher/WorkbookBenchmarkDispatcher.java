package workbook.integrations.benchmarks.dispatcher;

import java.util.function.Consumer;
import java.util.function.IntConsumer;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;

/** The registry and dispatcher of exercises 2.1 and 2.2, connected as they are in a job. */
final class WorkbookBenchmarkDispatcher implements BenchmarkDispatcher {
    private record NumberEvent(NumberEventType type, int number) implements Event<NumberEventType> {}

    private final EventHandlerRegistry registry = DispatchComponentFactory.createRegistry();
    private final Dispatcher dispatcher;

    WorkbookBenchmarkDispatcher(Consumer<Throwable> onError) {
        dispatcher = DispatchComponentFactory.createDispatcher(registry, (event, error) -> {
            onError.accept(error);
            return ErrorPolicy.ErrorAction.STOP;
        });
    }

    @Override
    public void start(IntConsumer handler) {
        registry.register(NumberEventType.class, NumberEvent.class, event -> handler.accept(event.number()));
        dispatcher.start();
    }

    @Override
    public void postEvent(int number) {
        dispatcher.post(new NumberEvent(NumberEventType.NUMBER, number));
    }

    @Override
    public void close() {
        dispatcher.stop();
    }
}
