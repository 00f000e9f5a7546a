package workbook.machines.internal.model;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.dispatch.EventSink;
import workbook.kit.explore.ModelAction;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.spi.ContainerLauncher;
import workbook.machines.spi.JobCommitter;
import workbook.machines.spi.JobEventReporter;

/**
 * A model of the containers and the committer, which lists the events that they can report next. A call that violates
 * an invariant throws {@link IllegalStateException}. Not thread-safe.
 */
final class ModelCluster implements ContainerLauncher, JobCommitter {
    private enum ContainerPhase {
        PENDING,
        RUNNING,
        COMMIT_PENDING,
        COMMIT_PERMITTED,
        DONE,
        TERMINATED
    }

    private enum CommitterOperation {
        COMMIT,
        ABORT
    }

    /** Collects the actions that inject a fault. */
    @FunctionalInterface
    interface FaultActionCollector {
        void addFaultAction(InjectedFault fault, ModelAction action);
    }

    private final List<Stage> stages;
    private final EventSink sink;
    private final JobEventReporter reporter;
    private final Map<AttemptId, ContainerPhase> phases = new TreeMap<>();
    private final Map<AttemptId, List<AttemptId>> inputsByLiveAttempt = new TreeMap<>();
    private final Set<AttemptId> killRequested = new TreeSet<>();
    private final Set<CommitterOperation> requestedOperations = EnumSet.noneOf(CommitterOperation.class);
    private final Set<CommitterOperation> completedOperations = EnumSet.noneOf(CommitterOperation.class);

    ModelCluster(JobId job, List<Stage> stages, EventSink sink) {
        this.stages = stages;
        this.sink = sink;
        this.reporter = new JobEventReporter(job, sink);
    }

    @Override
    public void launchAttempt(AttemptId attempt, List<AttemptId> inputs) {
        int stage = attempt.task().stage().index();
        checkInvariant(
                requestedOperations.isEmpty(),
                "Rule 8: an attempt is launched after the job began to commit or abort.");
        checkInvariant(
                stage == 0 || isCompleteOutput(stage - 1, inputs), "Rule 8: an attempt is launched without its input.");
        phases.put(attempt, ContainerPhase.PENDING);
        inputsByLiveAttempt.put(attempt, inputs);
    }

    @Override
    public void killAttempt(AttemptId attempt) {
        killRequested.add(attempt);
    }

    @Override
    public void permitCommit(AttemptId attempt) {
        phases.replace(attempt, ContainerPhase.COMMIT_PENDING, ContainerPhase.COMMIT_PERMITTED);
        long permittedCount = phases.entrySet().stream()
                .filter(other -> other.getValue() == ContainerPhase.COMMIT_PERMITTED
                        && other.getKey().task().equals(attempt.task()))
                .count();
        checkInvariant(permittedCount <= 1, "Rule 6: two attempts of a task hold the commit permit.");
    }

    @Override
    public void commitJob(List<AttemptId> outputs) {
        checkInvariant(requestedOperations.isEmpty(), "Rule 9: the job commits twice, or after it has aborted.");
        checkInvariant(isCompleteOutput(stages.size() - 1, outputs), "Rule 9: the job commits partial output.");
        requestedOperations.add(CommitterOperation.COMMIT);
    }

    @Override
    public void abortJob() {
        checkInvariant(requestedOperations.add(CommitterOperation.ABORT), "Rule 9: the job aborts twice.");
    }

    /** Returns the actions that must eventually occur. A killed container may continue to report until it stops. */
    List<ModelAction> getPendingActions() {
        List<ModelAction> actions = new ArrayList<>();
        phases.forEach((attempt, phase) -> {
            if (phase == ContainerPhase.PENDING) {
                actions.add(createAction(attempt, "starts", ContainerPhase.RUNNING, reporter::reportLaunched));
            } else if (phase == ContainerPhase.RUNNING && attempt.task().stage().index() == stages.size() - 1) {
                actions.add(createAction(
                        attempt,
                        "requests the commit permit",
                        ContainerPhase.COMMIT_PENDING,
                        reporter::reportCommitPending));
            } else if (phase == ContainerPhase.RUNNING || phase == ContainerPhase.COMMIT_PERMITTED) {
                actions.add(createAction(attempt, "is done", ContainerPhase.DONE, reporter::reportDone));
            }
        });
        killRequested.forEach(
                attempt -> actions.add(new ModelAction(() -> attempt + " has stopped", () -> stopContainer(attempt))));
        if (isPending(CommitterOperation.COMMIT)) {
            actions.add(createCompletionAction(
                    CommitterOperation.COMMIT, "the commit succeeds", reporter::reportJobCommitted));
        } else if (isPending(CommitterOperation.ABORT)) {
            actions.add(createCompletionAction(
                    CommitterOperation.ABORT, "the abort completes", reporter::reportJobAborted));
        }
        return actions;
    }

    /** Passes each fault that is possible in the current state to {@code collector}. */
    void collectFaultActions(FaultActionCollector collector) {
        phases.forEach((attempt, phase) -> {
            if (phase == ContainerPhase.DONE) {
                collector.addFaultAction(
                        InjectedFault.LOST_OUTPUT,
                        createAction(attempt, "loses its output", phase, reporter::reportOutputLost));
            } else if (phase != ContainerPhase.TERMINATED) {
                collector.addFaultAction(
                        InjectedFault.FAILURE,
                        createTerminalAction(attempt, "fails", id -> reporter.reportFailure(id, "injected failure")));
                collector.addFaultAction(
                        InjectedFault.FATAL_FAILURE,
                        createTerminalAction(
                                attempt, "fails fatally", id -> reporter.reportFatalFailure(id, "bad input")));
                collector.addFaultAction(
                        InjectedFault.LOST_CONTAINER,
                        createTerminalAction(attempt, "loses its container", reporter::reportContainerStopped));
            }
            if (phase == ContainerPhase.RUNNING) {
                collector.addFaultAction(
                        InjectedFault.SPECULATION,
                        createAction(attempt, "is selected for speculation", phase, this::requestSpeculativeAttempt));
                for (AttemptId input : inputsByLiveAttempt.getOrDefault(attempt, List.of())) {
                    collector.addFaultAction(
                            InjectedFault.FETCH_FAILURE,
                            createTerminalAction(
                                    attempt, "cannot read an input", id -> reporter.reportFetchFailure(id, input)));
                }
            }
        });
        if (isPending(CommitterOperation.COMMIT)) {
            collector.addFaultAction(
                    InjectedFault.COMMIT_FAILURE,
                    createCompletionAction(
                            CommitterOperation.COMMIT,
                            "the commit fails",
                            () -> reporter.reportCommitFailure("disk full")));
        }
    }

    boolean hasLiveContainers() {
        return !inputsByLiveAttempt.isEmpty();
    }

    /** Returns whether a successful job was committed, and a failed or killed job was aborted or never launched. */
    boolean isOutputConsistent(JobState finalState) {
        return switch (finalState) {
            case SUCCEEDED -> completedOperations.equals(EnumSet.of(CommitterOperation.COMMIT));
            case FAILED, KILLED -> phases.isEmpty() || completedOperations.contains(CommitterOperation.ABORT);
            default -> true;
        };
    }

    private boolean isCompleteOutput(int stage, List<AttemptId> attempts) {
        return attempts.stream()
                        .map(AttemptId::task)
                        .toList()
                        .equals(stages.get(stage).getTaskIds())
                && attempts.stream().allMatch(attempt -> phases.get(attempt) == ContainerPhase.DONE);
    }

    private void stopContainer(AttemptId attempt) {
        killRequested.remove(attempt);
        if (phases.get(attempt) != ContainerPhase.DONE) {
            setPhase(attempt, ContainerPhase.TERMINATED);
        }
        reporter.reportContainerStopped(attempt);
    }

    private void requestSpeculativeAttempt(AttemptId attempt) {
        sink.post(new TaskEvent.SimpleEvent(attempt.task(), TaskEventType.T_ADD_SPEC_ATTEMPT));
    }

    private ModelAction createTerminalAction(AttemptId attempt, String description, Consumer<AttemptId> report) {
        return createAction(attempt, description, ContainerPhase.TERMINATED, report);
    }

    private ModelAction createAction(
            AttemptId attempt, String description, ContainerPhase next, Consumer<AttemptId> report) {
        return new ModelAction(() -> attempt + " " + description, () -> {
            setPhase(attempt, next);
            report.accept(attempt);
        });
    }

    private void setPhase(AttemptId attempt, ContainerPhase phase) {
        phases.put(attempt, phase);
        if (phase == ContainerPhase.DONE || phase == ContainerPhase.TERMINATED) {
            inputsByLiveAttempt.remove(attempt);
        }
    }

    private boolean isPending(CommitterOperation operation) {
        return requestedOperations.contains(operation) && !completedOperations.contains(operation);
    }

    private ModelAction createCompletionAction(CommitterOperation operation, String description, Runnable report) {
        return ModelAction.of(description, () -> {
            completedOperations.add(operation);
            report.run();
        });
    }

    private static void checkInvariant(boolean condition, String message) {
        if (!condition) {
            throw new IllegalStateException(message);
        }
    }
}
