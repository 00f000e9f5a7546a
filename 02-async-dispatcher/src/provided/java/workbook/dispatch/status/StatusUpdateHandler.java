package workbook.dispatch.status;

import workbook.dispatch.EventHandler;

/** Accepts status updates from any thread, and delivers them when it handles a {@link StatusUpdateEvent}. */
public interface StatusUpdateHandler extends EventHandler<StatusUpdateEvent> {
    void reportStatus(AttemptStatus status);
}
