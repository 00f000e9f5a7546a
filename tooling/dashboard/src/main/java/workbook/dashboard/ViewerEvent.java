package workbook.dashboard;

import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.util.RawValue;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceFormatter;
import workbook.kit.trace.TraceWriter;

/**
 * A trace event with the metadata that the viewer needs.
 *
 * @param step the number of the step that recorded the event
 * @param keyEvent whether Page Up and Page Down stop at this event
 */
record ViewerEvent(long step, boolean keyEvent, TraceEvent event) {
    /** In a live run, every event is a key event except message traffic and gauges. */
    static ViewerEvent ofLiveEvent(long step, TraceEvent event) {
        return new ViewerEvent(
                step,
                switch (event.kind()) {
                    case SEND, DELIVER, DROP, GAUGE -> false;
                    case TRANSITION, FAULT, BEGIN, END, NOTE -> true;
                },
                event);
    }

    static ArrayNode toJson(List<ViewerEvent> events) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        events.forEach(viewerEvent -> array.addObject()
                .put("step", viewerEvent.step)
                .put("key", viewerEvent.keyEvent)
                .put("line", TraceFormatter.formatSentence(viewerEvent.event))
                .putRawValue("event", new RawValue(TraceWriter.toJsonLine(viewerEvent.event))));
        return array;
    }
}
