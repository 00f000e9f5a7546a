package workbook.cluster.internal.simulation;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import workbook.calls.api.AttemptId;
import workbook.calls.api.TaskId;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.Simulation;
import workbook.machines.api.event.AttemptState;

/**
 * An attempt fails only shortly after a fault, and never because its executor was lost. A job fails only after four
 * failures of one task, and its error message names that task.
 */
final class FailureAttributionInvariant implements ClusterListener {
    private static final InvariantDescription RULE = new InvariantDescription(
            "A job fails only when one task reaches the failure limit, and the error names that task.",
            "was the loss of an executor counted as a task failure?");
    private static final int MAX_FAILURES = 4;

    /** Covers a fetch's retries and the delivery of its result to the driver. */
    private static final Duration FAULT_EFFECT_WINDOW = Duration.ofSeconds(20);

    private final Simulation sim;
    private final Map<AttemptId, ExecutorSpec> executorsByAttempt = new HashMap<>();
    private final Set<ExecutorSpec> lostExecutors = new HashSet<>();
    private final Map<TaskId, Integer> failureCounts = new HashMap<>();

    FailureAttributionInvariant(Simulation sim) {
        this.sim = sim;
    }

    @Override
    public void onDriverEvent(DriverEvent event) {
        switch (event) {
            case DriverEvent.AttemptLaunching launch -> executorsByAttempt.put(launch.attempt(), launch.executor());
            case DriverEvent.ExecutorRemoved removed -> lostExecutors.add(removed.executor());
            case DriverEvent.StateChanged(AttemptId attempt, var from, var _, var to)
            when to == AttemptState.FAILED && from != AttemptState.FAILED -> checkAttemptFailure(attempt);
            case DriverEvent.JobFinished finished ->
                finished.failure().map(Throwable::getMessage).ifPresent(this::checkJobFailure);
            default -> {}
        }
    }

    private void checkAttemptFailure(AttemptId attempt) {
        failureCounts.merge(attempt.task(), 1, Integer::sum);
        String worker = executorsByAttempt.get(attempt).worker().address().host();
        if (lostExecutors.contains(executorsByAttempt.get(attempt))) {
            sim.reportViolation(RULE, "driver failed " + attempt + " after its executor on " + worker + " was lost");
        } else if (!hasRecentFault(worker)) {
            sim.reportViolation(RULE, "driver failed " + attempt + " on " + worker + " without a recent fault");
        }
    }

    private void checkJobFailure(String message) {
        if (failureCounts.keySet().stream()
                .noneMatch(task -> failureCounts.get(task) >= MAX_FAILURES && message.contains(task + " failed: "))) {
            sim.reportViolation(RULE, "driver failed the job with: " + message);
        }
    }

    private boolean hasRecentFault(String worker) {
        return sim.getNodes().stream()
                .filter(node -> !node.getName().equals(SimulatedCluster.MASTER))
                .map(node -> sim.getFaultFreeDuration(worker, node.getName()))
                .anyMatch(timeSinceFault -> timeSinceFault.compareTo(FAULT_EFFECT_WINDOW) < 0
                        && timeSinceFault.toNanos() < sim.now().nanos());
    }
}
