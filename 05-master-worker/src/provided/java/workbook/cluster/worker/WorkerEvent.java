package workbook.cluster.worker;

import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.kit.net.Address;

/** An event that a worker publishes. The listener runs inside the worker actor and must not block. */
public sealed interface WorkerEvent {
    /** {@code master} is the address in the master's reply. */
    record Registered(Address master) implements WorkerEvent {}

    record RegistrationLost() implements WorkerEvent {}

    record RegistrationRejected(String reason) implements WorkerEvent {}

    record ExecutorStarted(ExecutorSpec executor) implements WorkerEvent {}

    record ExecutorStopped(ExecutorSpec executor) implements WorkerEvent {}

    /** Returns a one-line log message. */
    default String formatMessage() {
        return switch (this) {
            case Registered(var master) -> "Joined the master at " + master;
            case RegistrationLost _ -> "The master has no registration for this worker; registering again";
            case RegistrationRejected(var reason) -> "The master rejected this worker: " + reason;
            case ExecutorStarted(var executor) ->
                "Started " + executor.id() + " with " + executor.resources() + " for " + executor.app();
            case ExecutorStopped(var executor) -> "Stopped " + executor.id();
        };
    }
}
