package workbook.cluster.internal.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import workbook.calls.api.AttemptId;
import workbook.calls.api.TaskId;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.Simulation;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.AttemptState;

/** A task has at most one accepted output at a time, reported once, and never from a lost executor. */
final class SingleOutputInvariant implements ClusterListener {
    private static final InvariantDescription RULE = new InvariantDescription(
            "Each run of a task has one accepted output.", "which message was duplicated or delayed?");

    private final Simulation sim;
    private final Map<AttemptId, ExecutorId> executorsByAttempt = new HashMap<>();
    private final Set<ExecutorId> lostExecutors = new HashSet<>();
    private final Map<TaskId, AttemptId> accepted = new HashMap<>();

    SingleOutputInvariant(Simulation sim) {
        this.sim = sim;
    }

    @Override
    public void onDriverEvent(DriverEvent event) {
        if (event instanceof DriverEvent.AttemptLaunching launch) {
            if (executorsByAttempt.put(launch.attempt(), launch.executor().id()) != null) {
                sim.reportViolation(RULE, "driver launches " + launch.attempt() + " a second time");
            }
        } else if (event instanceof DriverEvent.ExecutorRemoved removed) {
            lostExecutors.add(removed.executor().id());
        } else if (event instanceof DriverEvent.StateChanged change && change.id() instanceof AttemptId attempt) {
            if (change.eventType() == AttemptEventType.TA_DONE) {
                recordAcceptedOutput(attempt);
            } else if (change.from() == AttemptState.SUCCEEDED && change.to() != AttemptState.SUCCEEDED) {
                accepted.remove(attempt.task(), attempt);
            }
        }
    }

    private void recordAcceptedOutput(AttemptId attempt) {
        AttemptId earlier = accepted.put(attempt.task(), attempt);
        if (earlier != null) {
            sim.reportViolation(RULE, "driver accepts " + attempt + " while it still has " + earlier);
        } else if (lostExecutors.contains(executorsByAttempt.get(attempt))) {
            sim.reportViolation(
                    RULE, "driver accepts " + attempt + " from " + executorsByAttempt.get(attempt) + ", which is lost");
        }
    }
}
