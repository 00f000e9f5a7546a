package workbook.cluster.internal.driver;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.api.TaskId;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.lineage.JobDefinition;
import workbook.dispatch.Event;
import workbook.dispatch.EventSink;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;

/**
 * Forwards the task scheduler's events to the app master. Each attempt failure gets its worker and input path, and is
 * also published as a {@link DriverEvent.AttemptFailed}. Confined to the driver actor.
 */
final class FailureReporter implements EventSink {
    private final JobDefinition definition;
    private final EventSink appMaster;
    private final Consumer<DriverEvent> listener;
    private final Map<AttemptId, WorkerId> workers = new HashMap<>();
    private final Map<AttemptId, String> fetchErrors = new HashMap<>();
    private final Map<AttemptId, Throwable> exceptions = new HashMap<>();
    private final Map<TaskId, AttemptId> lastFailedAttempts = new HashMap<>();
    private @Nullable TaskId failedTask;

    FailureReporter(JobDefinition definition, EventSink appMaster, Consumer<DriverEvent> listener) {
        this.definition = definition;
        this.appMaster = appMaster;
        this.listener = listener;
    }

    void recordLaunch(AttemptId attempt, WorkerId worker) {
        workers.put(attempt, worker);
    }

    /** Records the {@code error} of a fetch from {@code source}, which the task scheduler does not receive. */
    void recordFetchError(AttemptId source, String error) {
        fetchErrors.put(source, error);
    }

    /** Records the {@code exception} that the code of {@code attempt} threw. */
    void recordException(AttemptId attempt, Throwable exception) {
        exceptions.put(attempt, exception);
    }

    void recordTaskFailure(TaskId task) {
        failedTask = failedTask == null ? task : failedTask;
    }

    /** Returns the job's failure, whose cause is the last exception of the task that used up its retries. */
    RuntimeException toJobFailure(String diagnostics) {
        return definition.toJobFailure(
                diagnostics,
                Optional.ofNullable(failedTask)
                        .map(lastFailedAttempts::get)
                        .map(exceptions::get)
                        .orElse(null));
    }

    @Override
    public void post(Event<?> event) {
        if (event instanceof AttemptEvent.Failure(AttemptId attempt, AttemptEventType type, String reason, var fatal)) {
            WorkerId worker = requireNonNull(workers.get(attempt), () -> attempt + " failed but was never launched");
            lastFailedAttempts.put(attempt.task(), attempt);
            String fetchError = fetchErrors.remove(attempt);
            String cause = (fetchError == null ? reason : reason + ": " + fetchError)
                    + definition.describeInput(attempt.task());
            listener.accept(new DriverEvent.AttemptFailed(attempt, worker, cause));
            appMaster.post(new AttemptEvent.Failure(attempt, type, "worker " + worker.address() + ": " + cause, fatal));
        } else {
            appMaster.post(event);
        }
    }
}
