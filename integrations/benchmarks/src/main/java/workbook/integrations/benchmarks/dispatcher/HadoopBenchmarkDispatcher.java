package workbook.integrations.benchmarks.dispatcher;

import java.util.function.IntConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.event.AbstractEvent;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.event.EventHandler;

/** Hadoop's {@code AsyncDispatcher} with default settings, except for queue logging. */
final class HadoopBenchmarkDispatcher implements BenchmarkDispatcher {
    private static final class NumberEvent extends AbstractEvent<NumberEventType> {
        private final int number;

        NumberEvent(int number) {
            super(NumberEventType.NUMBER);
            this.number = number;
        }
    }

    private final AsyncDispatcher dispatcher = new AsyncDispatcher();

    @Override
    public void start(IntConsumer handler) {
        EventHandler<NumberEvent> listener = event -> handler.accept(event.number);
        dispatcher.register(NumberEventType.class, listener);
        Configuration settings = new Configuration();
        // By default, it iterates over its queue at every 5,000 queued events, even if logging is disabled.
        settings.setInt("yarn.dispatcher.print-events-info.threshold", Integer.MAX_VALUE);
        dispatcher.init(settings);
        dispatcher.start();
    }

    @Override
    public void postEvent(int number) {
        dispatcher.getEventHandler().handle(new NumberEvent(number));
    }

    @Override
    public void close() {
        dispatcher.stop();
    }
}
