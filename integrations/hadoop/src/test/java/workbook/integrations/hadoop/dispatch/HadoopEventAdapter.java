package workbook.integrations.hadoop.dispatch;

import org.apache.hadoop.yarn.event.AbstractEvent;
import org.apache.hadoop.yarn.event.EventHandler;
import workbook.dispatch.Event;

/** Wraps a workbook event as a Hadoop event of the same type. Immutable. */
final class HadoopEventAdapter<T extends Enum<T>> extends AbstractEvent<T> {
    private final Event<T> event;

    HadoopEventAdapter(Event<T> event) {
        super(event.type());
        this.event = event;
    }

    /** Returns a Hadoop handler that unwraps each event and passes it to {@code handler}. */
    static EventHandler<HadoopEventAdapter<?>> adaptHandler(workbook.dispatch.EventHandler<Event<?>> handler) {
        return adapter -> handler.handle(adapter.event);
    }
}
