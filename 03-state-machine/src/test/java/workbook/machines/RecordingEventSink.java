package workbook.machines;

import static org.assertj.core.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import workbook.dispatch.Event;
import workbook.dispatch.EventSink;
import workbook.machines.api.event.JobEventType;

/** A sink that records the events that a state machine posts. */
final class RecordingEventSink implements EventSink {
    private final List<Event<?>> postedEvents = new ArrayList<>();
    private String lastDelivery = "the last call";

    @Override
    public void post(Event<?> event) {
        postedEvents.add(event);
    }

    /**
     * Delivers {@code event}, which must be valid for {@code machine}. Afterwards the sink has only the resulting
     * events.
     */
    <E extends Event<?>> void deliverEvent(StatefulEventHandler<?, E> machine, E event) {
        Object before = machine.getState();
        deliverAnyEvent(machine, event);
        if (getEventTypes().contains(JobEventType.INTERNAL_ERROR)) {
            fail(
                    "Rule 2: %s can arrive at %s, so it needs a transition that declares its target state",
                    event.type(), before);
        }
    }

    /** Delivers {@code event}, which may be invalid. Afterwards the sink has only the resulting events. */
    <E extends Event<?>> void deliverAnyEvent(StatefulEventHandler<?, E> machine, E event) {
        lastDelivery = event.type() + " at " + machine.getState();
        clear();
        machine.handle(event);
    }

    /** Returns {@code subject} with the last delivery, such as "the state after T_KILL at RUNNING". */
    String describeResult(String subject) {
        return subject + " after " + lastDelivery;
    }

    void clear() {
        postedEvents.clear();
    }

    List<Event<?>> getEvents() {
        return List.copyOf(postedEvents);
    }

    <E> List<E> getEventsOfType(Class<E> eventClass) {
        return postedEvents.stream()
                .filter(eventClass::isInstance)
                .map(eventClass::cast)
                .toList();
    }

    List<Enum<?>> getEventTypes() {
        return postedEvents.stream().<Enum<?>>map(Event::type).toList();
    }
}
