package workbook.machines.api.event;

import workbook.calls.api.AttemptId;
import workbook.dispatch.Event;

/** An event for the speculator, which detects slow attempts. */
public sealed interface SpeculatorEvent extends Event<SpeculatorEvent.Type> {
    enum Type {
        ATTEMPT_START,
        ATTEMPT_STATUS_UPDATE,
        ATTEMPT_END,
        SCAN
    }

    record AttemptStarted(AttemptId attempt) implements SpeculatorEvent {
        @Override
        public Type type() {
            return Type.ATTEMPT_START;
        }
    }

    record AttemptProgressed(AttemptId attempt, double progress) implements SpeculatorEvent {
        @Override
        public Type type() {
            return Type.ATTEMPT_STATUS_UPDATE;
        }
    }

    /** Can be posted for an attempt that never started, and a second time for an attempt whose output is lost. */
    record AttemptEnded(AttemptId attempt, boolean succeeded) implements SpeculatorEvent {
        @Override
        public Type type() {
            return Type.ATTEMPT_END;
        }
    }

    /** A periodic request to search for a straggler. */
    record ScanForStragglers() implements SpeculatorEvent {
        @Override
        public Type type() {
            return Type.SCAN;
        }
    }
}
