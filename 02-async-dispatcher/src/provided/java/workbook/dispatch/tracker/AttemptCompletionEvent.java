package workbook.dispatch.tracker;

import workbook.calls.api.AttemptId;
import workbook.dispatch.Event;

/** A task tracker's final event for an attempt. It has its own event type enum, because the job tracker handles it. */
public sealed interface AttemptCompletionEvent extends Event<AttemptCompletionEvent.Type> {
    enum Type {
        ATTEMPT_SUCCEEDED,
        ATTEMPT_FAILED,
        ATTEMPT_KILLED
    }

    AttemptId attempt();

    record Succeeded(AttemptId attempt) implements AttemptCompletionEvent {}

    record Failed(AttemptId attempt, Throwable cause) implements AttemptCompletionEvent {}

    record Killed(AttemptId attempt) implements AttemptCompletionEvent {}

    @Override
    default Type type() {
        return switch (this) {
            case Succeeded _ -> Type.ATTEMPT_SUCCEEDED;
            case Failed _ -> Type.ATTEMPT_FAILED;
            case Killed _ -> Type.ATTEMPT_KILLED;
        };
    }
}
