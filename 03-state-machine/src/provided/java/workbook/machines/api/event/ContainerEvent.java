package workbook.machines.api.event;

import java.util.List;
import workbook.calls.api.AttemptId;
import workbook.dispatch.Event;

/** An event for the container allocator, which forwards requests from the state machines to the launcher. */
public sealed interface ContainerEvent extends Event<ContainerEvent.Type> {
    enum Type {
        CONTAINER_REQ,
        CONTAINER_REMOTE_CLEANUP,
        COMMIT_PERMIT,
        STAGE_OPEN,
        STAGE_HOLD
    }

    /** Launches {@code attempt} as soon as its stage is open. */
    record RequestContainer(AttemptId attempt) implements ContainerEvent {
        @Override
        public Type type() {
            return Type.CONTAINER_REQ;
        }
    }

    /** Stops {@code attempt}. The response is {@code TA_CONTAINER_CLEANED}. */
    record CleanUpContainer(AttemptId attempt) implements ContainerEvent {
        @Override
        public Type type() {
            return Type.CONTAINER_REMOTE_CLEANUP;
        }
    }

    /** Allows {@code attempt}, and no other attempt of its task, to commit its output. */
    record PermitCommit(AttemptId attempt) implements ContainerEvent {
        @Override
        public Type type() {
            return Type.COMMIT_PERMIT;
        }
    }

    /**
     * Lets attempts of {@code stage} launch. {@code inputs} are the previous stage's successful attempts, in task
     * order.
     */
    record OpenStage(int stage, List<AttemptId> inputs) implements ContainerEvent {
        public OpenStage {
            inputs = List.copyOf(inputs);
        }

        @Override
        public Type type() {
            return Type.STAGE_OPEN;
        }
    }

    /** Defers further launches in {@code stage} until the next {@link OpenStage}. Every stage is initially held. */
    record HoldStage(int stage) implements ContainerEvent {
        @Override
        public Type type() {
            return Type.STAGE_HOLD;
        }
    }
}
