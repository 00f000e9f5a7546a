package workbook.dispatch.status;

import workbook.dispatch.Event;

/** Signals that {@code attempt} has a pending status. The status is stored outside the queue, where updates merge. */
public record StatusUpdateEvent(String attempt) implements Event<StatusUpdateEvent.Type> {
    public enum Type {
        TA_UPDATE
    }

    @Override
    public Type type() {
        return Type.TA_UPDATE;
    }
}
