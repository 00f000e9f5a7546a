package workbook.cluster.internal.driver;

import java.util.List;
import java.util.Optional;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Stage;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.lineage.PlannedStage;
import workbook.kit.net.Address;

/** An event that a driver passes to its listener. The listener is called inside the driver actor. */
public sealed interface DriverEvent {
    record StagesPlanned(List<Stage> stages) implements DriverEvent {}

    /**
     * Follows the {@link StagesPlanned} of an application's job. An action has further jobs if output of an earlier
     * job is lost, and then {@code replanned} is true.
     */
    record ActionPlanned(String action, List<PlannedStage> stages, boolean replanned) implements DriverEvent {}

    /** An application's action has ended. */
    record ActionFinished(String action, boolean succeeded) implements DriverEvent {}

    /** {@code executor} did not prove that it has the code token, so the application gives it no task. */
    record ExecutorRejected(ExecutorSpec executor) implements DriverEvent {}

    /** The master replied, either for the first time or after a missed reply. */
    record MasterConnected(Address master) implements DriverEvent {}

    record MasterDisconnected(Address master) implements DriverEvent {}

    /** A standby master replied, and no leader has replied yet. */
    record LeaderUnavailable() implements DriverEvent {}

    /** The application has no registered executor. */
    record WaitingForExecutors() implements DriverEvent {}

    /** {@code executor} replied to its first poll, so tasks can be placed on it. */
    record ExecutorRegistered(ExecutorSpec executor) implements DriverEvent {}

    /**
     * {@code executor} was marked as lost. If {@code wasRegistered} is false, the master can reach its worker but the
     * driver cannot.
     */
    record ExecutorRemoved(ExecutorSpec executor, boolean wasRegistered) implements DriverEvent {}

    /** The {@code LaunchTask} message for {@code attempt} is about to be sent. */
    record AttemptLaunching(AttemptId attempt, ExecutorSpec executor) implements DriverEvent {}

    /** The attempt has failed on {@code worker}, which counts toward its task's failure limit. */
    record AttemptFailed(AttemptId attempt, WorkerId worker, String cause) implements DriverEvent {}

    /** The job, task or attempt with this {@code id} made a state transition. */
    record StateChanged(Object id, Enum<?> from, Enum<?> eventType, Enum<?> to) implements DriverEvent {}

    /** The last event of a driver. If {@code failure} is empty, the output of a built-in job is committed. */
    record JobFinished(Optional<RuntimeException> failure) implements DriverEvent {}
}
