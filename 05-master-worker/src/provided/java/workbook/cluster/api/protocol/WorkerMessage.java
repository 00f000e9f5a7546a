package workbook.cluster.api.protocol;

import java.util.List;
import workbook.kit.net.Address;

/** What the master sends to a worker. */
public sealed interface WorkerMessage {
    /** Returns the recipient's id. A delayed message may be for an earlier incarnation at the same address. */
    WorkerId worker();

    /** Acknowledges a registration. {@code master} is the master's advertised address. */
    record RegisteredWorker(WorkerId worker, Address master) implements WorkerMessage {
        public RegisteredWorker {
            MessageValidation.checkAddress(master);
        }
    }

    /** Rejects a registration permanently: a retry would fail for the same {@code reason}. */
    record RegisterWorkerFailed(WorkerId worker, String reason) implements WorkerMessage {
        public RegisterWorkerFailed {
            MessageValidation.checkReason(reason);
        }
    }

    /** The worker is not registered, and must register again. */
    record ReconnectWorker(WorkerId worker) implements WorkerMessage {}

    /** The complete list of executors that the worker must run. It starts the new ones and stops all others. */
    record ExecutorAssignment(WorkerId worker, AssignmentVersion version, List<ExecutorSpec> executors)
            implements WorkerMessage {
        public ExecutorAssignment {
            executors = List.copyOf(executors);
            MessageValidation.checkArgument(
                    executors.size() <= WorkerStatus.MAX_EXECUTORS,
                    "executors must have at most " + WorkerStatus.MAX_EXECUTORS + " elements");
            MessageValidation.checkArgument(
                    executors.stream().allMatch(executor -> executor.worker().equals(worker)),
                    "executors must all belong to worker");
        }
    }
}
