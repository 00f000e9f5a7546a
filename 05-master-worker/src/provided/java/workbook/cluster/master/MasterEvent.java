package workbook.cluster.master;

import java.util.List;
import java.util.stream.Collectors;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.AppState;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;

/** An event that the master publishes. The listener runs inside the master actor and must not block. */
public sealed interface MasterEvent {
    record WorkerRegistered(WorkerId worker, Resources total) implements MasterEvent {}

    record WorkerRemoved(WorkerId worker, WorkerRemovalReason reason) implements MasterEvent {}

    record WorkerRejected(WorkerId worker, String reason) implements MasterEvent {}

    record AliveWorkers(List<WorkerId> alive) implements MasterEvent {
        private static final int MAX_LISTED_WORKERS = 5;

        private String formatAddresses() {
            String addresses = alive.stream()
                    .limit(MAX_LISTED_WORKERS)
                    .map(worker -> worker.address().toString())
                    .collect(Collectors.joining(", "));
            int omittedCount = alive.size() - MAX_LISTED_WORKERS;
            String suffix = omittedCount > 0 ? " and " + omittedCount + " more" : "";
            return alive.isEmpty() ? "" : " (" + addresses + suffix + ")";
        }
    }

    record AppRegistered(AppId app, String name) implements MasterEvent {}

    record AppEnded(AppId app, AppState state) implements MasterEvent {}

    record ExecutorAssigned(ExecutorSpec executor) implements MasterEvent {}

    record ExecutorReleased(ExecutorSpec executor) implements MasterEvent {}

    record RecoveryStarted(int persistedMemberCount) implements MasterEvent {}

    record RecoveryFinished(int adoptedExecutorCount, int missingMemberCount) implements MasterEvent {}

    record PersistenceFailed(Throwable cause) implements MasterEvent {}

    /** Returns a one-line log message. */
    default String formatMessage() {
        return switch (this) {
            case WorkerRegistered(var worker, var total) -> worker + " joined with " + total;
            case WorkerRemoved(var worker, var reason) -> worker + " " + reason.getDescription() + ", and is removed";
            case WorkerRejected(var worker, var reason) -> worker + " was rejected: " + reason;
            case AliveWorkers event -> "Workers alive: " + event.alive().size() + event.formatAddresses();
            case AppRegistered(var app, var name) -> app + " (" + name + ") registered";
            case AppEnded(var app, var state) -> app + " is " + state;
            case ExecutorAssigned(var executor) ->
                executor.id() + " gets " + executor.resources() + " on "
                        + executor.worker().address();
            case ExecutorReleased(var executor) -> executor.id() + " is released";
            case RecoveryStarted(int count) -> "Recovering: stored workers and applications to wait for: " + count;
            case RecoveryFinished(int adopted, int missing) ->
                "Recovered: executors kept: " + adopted + ", members that never answered: " + missing;
            case PersistenceFailed _ -> "Cannot write the recovery store; registrations wait until a retry succeeds";
        };
    }
}
