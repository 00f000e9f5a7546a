package workbook.dispatch.tracker;

import workbook.calls.api.AttemptId;
import workbook.calls.spi.TaskAssignment;
import workbook.dispatch.Event;

/**
 * An event that a task tracker handles. The job tracker posts {@link Assigned} and {@link Kill}; the task tracker's
 * executors post the others.
 */
public sealed interface TrackerEvent extends Event<TrackerEvent.Type> {
    enum Type {
        ASSIGNED,
        KILL,
        DOWNLOADED,
        FINISHED,
        FAILED
    }

    /** Requests that an attempt be run. No attempt is assigned twice. */
    record Assigned(TaskAssignment assignment) implements TrackerEvent {}

    /** Requests that {@code attempt} be killed. It can arrive at any time, and more than once. */
    record Kill(AttemptId attempt) implements TrackerEvent {}

    /** All files of {@code attempt} are on the node. */
    record Downloaded(AttemptId attempt) implements TrackerEvent {}

    /** The launch of {@code attempt} returned normally. */
    record Finished(AttemptId attempt) implements TrackerEvent {}

    /** A download or the launch of {@code attempt} threw {@code cause}. */
    record Failed(AttemptId attempt, Throwable cause) implements TrackerEvent {}

    @Override
    default Type type() {
        return switch (this) {
            case Assigned _ -> Type.ASSIGNED;
            case Kill _ -> Type.KILL;
            case Downloaded _ -> Type.DOWNLOADED;
            case Finished _ -> Type.FINISHED;
            case Failed _ -> Type.FAILED;
        };
    }
}
