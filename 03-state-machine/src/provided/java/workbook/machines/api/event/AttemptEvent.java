package workbook.machines.api.event;

import workbook.calls.api.AttemptId;
import workbook.dispatch.Event;

/** An event for one attempt. */
public sealed interface AttemptEvent extends Event<AttemptEventType> {
    AttemptId attempt();

    /** An event with no data other than its type. */
    record SimpleEvent(AttemptId attempt, AttemptEventType type) implements AttemptEvent {}

    /** {@code progress} is the completed fraction of the work, from 0 to 1. */
    record ProgressUpdate(AttemptId attempt, double progress) implements AttemptEvent {
        @Override
        public AttemptEventType type() {
            return AttemptEventType.TA_UPDATE;
        }
    }

    /**
     * {@code type} is {@code TA_FAILMSG} or {@code TA_TOO_MANY_FETCH_FAILURE}. A {@code fatal} failure is not retried.
     */
    record Failure(AttemptId attempt, AttemptEventType type, String reason, boolean fatal) implements AttemptEvent {}
}
