package workbook.cluster.api.protocol;

import java.time.Duration;
import java.util.List;
import workbook.actors.api.ActorRef;

/** The messages that the master receives. Each may be lost, duplicated or delayed, so each is idempotent. */
public sealed interface MasterMessage {
    /**
     * Requests registration.
     *
     * @param ref the recipient of the reply
     * @param total the worker's total resources, including those in use
     * @param status the running executors, which after a disconnection may include some that the master has released
     */
    record RegisterWorker(
            WorkerId worker, ActorRef ref, Resources total, Duration heartbeatInterval, WorkerStatus status)
            implements MasterMessage {
        public RegisterWorker {
            MessageValidation.checkArgument(total.cores() >= 1, "total.cores must be at least 1");
            MessageValidation.checkArgument(total.canFit(status.free()), "status.free must not exceed total");
            MessageValidation.checkInterval(heartbeatInterval);
        }
    }

    /** Reports that {@code worker} is alive, with its current {@code status}. */
    record Heartbeat(WorkerId worker, ActorRef ref, WorkerStatus status) implements MasterMessage {}

    /** Reports that {@code worker} is shutting down, so that the master does not wait for the timeout. */
    record DeregisterWorker(WorkerId worker) implements MasterMessage {}

    /**
     * Registers {@code app} if it is unknown, and otherwise resets its timeout.
     *
     * @param client the recipient of the reply
     * @param driver the actor that sends tasks to the executors
     * @param releasedExecutors executors of the latest grant that the driver no longer uses
     */
    record AppHeartbeat(
            AppId app,
            long sequence,
            String name,
            ActorRef client,
            ActorRef driver,
            ResourceRequest resourceRequest,
            List<ExecutorId> releasedExecutors)
            implements MasterMessage {
        public AppHeartbeat {
            releasedExecutors = List.copyOf(releasedExecutors);
            MessageValidation.checkName(name);
            MessageValidation.checkArgument(sequence >= 0, "sequence must not be negative");
        }
    }

    /** Releases all executors of {@code app}. */
    record AppFinished(AppId app, AppState finalState) implements MasterMessage {
        public AppFinished {
            MessageValidation.checkArgument(finalState.isFinal(), "finalState must be FINISHED, FAILED or KILLED");
        }
    }
}
