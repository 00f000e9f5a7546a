package workbook.cluster.internal.driver;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import workbook.actors.api.ActorRef;
import workbook.calls.api.AttemptId;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.internal.executor.TaskMessage.ExecutorStatus;
import workbook.cluster.internal.executor.TaskMessage.LaunchTask;
import workbook.cluster.internal.executor.TaskMessage.ReleaseTask;
import workbook.cluster.internal.executor.TaskMessage.RequestStatus;

/**
 * Reconciles the attempts on one executor with {@code assignedAttempts}, over a network that can lose messages.
 * Confined to the driver actor.
 */
final class ExecutorHandle {
    private final RunningExecutor executor;
    private final Map<AttemptId, LaunchTask> assignedAttempts = new LinkedHashMap<>();
    private boolean registered;
    private int missedPolls;

    ExecutorHandle(RunningExecutor executor) {
        this.executor = executor;
    }

    ExecutorSpec getSpec() {
        return executor.spec();
    }

    ActorRef getRef() {
        return executor.ref();
    }

    /** Returns whether the executor has replied to at least one poll, and may run tasks. */
    boolean isRegistered() {
        return registered;
    }

    boolean isUnresponsive() {
        return missedPolls >= DriverSettings.MAX_MISSED_POLLS;
    }

    void poll() {
        missedPolls++;
        requestStatus();
    }

    /** Requests a status without incrementing {@code missedPolls}. */
    void requestStatus() {
        getRef().tell(new RequestStatus());
    }

    void recordReply() {
        missedPolls = 0;
    }

    void launchAttempt(LaunchTask launchMessage) {
        assignedAttempts.put(launchMessage.attempt(), launchMessage);
        getRef().tell(launchMessage);
    }

    /** Releases {@code attempt}, and returns whether it was assigned to this executor. */
    boolean releaseAttempt(AttemptId attempt) {
        boolean wasAssigned = assignedAttempts.remove(attempt) != null;
        if (wasAssigned) {
            getRef().tell(new ReleaseTask(attempt));
        }
        return wasAssigned;
    }

    /** Resends each launch or release that {@code status} does not reflect. The executor ignores duplicates. */
    void reconcileStatus(ExecutorStatus status) {
        registered = true;
        recordReply();
        for (AttemptId attempt : status.attempts()) {
            if (!assignedAttempts.containsKey(attempt)) {
                getRef().tell(new ReleaseTask(attempt));
            }
        }
        Set<AttemptId> reported = new HashSet<>(status.attempts());
        for (LaunchTask launchMessage : assignedAttempts.values()) {
            if (!reported.contains(launchMessage.attempt())) {
                getRef().tell(launchMessage);
            }
        }
    }
}
