package workbook.cluster.internal.driver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import workbook.actors.api.ActorRef;
import workbook.calls.api.AttemptId;
import workbook.calls.internal.task.InputError;
import workbook.calls.internal.task.InputSplitException;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.internal.compute.TaskCode;
import workbook.cluster.internal.compute.TaskFailedException;
import workbook.cluster.internal.compute.TaskOutput;
import workbook.cluster.internal.executor.TaskEndReason;
import workbook.cluster.internal.executor.TaskMessage.BlockLocation;
import workbook.cluster.internal.executor.TaskMessage.ExecutorStatus;
import workbook.cluster.internal.executor.TaskMessage.LaunchTask;
import workbook.cluster.internal.executor.TaskMessage.TaskEnded;
import workbook.cluster.internal.lineage.JobDefinition;
import workbook.cluster.internal.lineage.StoredBlock;
import workbook.cluster.internal.lineage.TaskResolution;
import workbook.cluster.internal.transfer.Block;
import workbook.cluster.internal.transfer.BlockFetcher;
import workbook.cluster.tasks.AttemptScheduler;
import workbook.cluster.tasks.TaskPlacement;
import workbook.kit.InvalidInputException;
import workbook.machines.spi.ContainerLauncher;

/**
 * Module 03's {@link ContainerLauncher} for one job on a cluster, named after Spark's {@code SchedulerBackend}. Converts
 * the task scheduler's placements into messages, and executor messages into scheduler calls. Confined to the driver
 * actor.
 */
final class SchedulerBackend implements ContainerLauncher {
    /** Receives the problems that the job's state machines cannot resolve with a retry. */
    interface JobControl {
        void abortJob(RuntimeException cause);

        /** Ends the job so that it is planned again. {@code fetchFailure} is empty if an executor was lost. */
        void replanJob(Optional<String> fetchFailure);
    }

    private final JobDefinition definition;
    private final int lastStage;
    private final AttemptScheduler scheduler;
    private final ExecutorPool executors;
    private final OutputCommitCoordinator commitCoordinator;
    private final FailureReporter failureReporter;
    private final JobControl control;
    private final Consumer<DriverEvent> listener;

    /**
     * The attempts that are not yet submitted to the scheduler. The job holds only the stage after an incomplete one,
     * but a stage can read any earlier stage.
     */
    private final Set<AttemptId> heldAttempts = new LinkedHashSet<>();

    private final Map<AttemptId, List<StoredBlock>> inputsByRunningAttempt = new HashMap<>();

    SchedulerBackend(
            JobDefinition definition,
            int lastStage,
            AttemptScheduler scheduler,
            DriverContext driver,
            OutputCommitCoordinator commitCoordinator,
            FailureReporter failureReporter,
            JobControl control) {
        this.definition = definition;
        this.lastStage = lastStage;
        this.scheduler = scheduler;
        this.executors = driver.executors();
        this.commitCoordinator = commitCoordinator;
        this.failureReporter = failureReporter;
        this.control = control;
        this.listener = driver.listener();
        executors.getHandles().stream().filter(ExecutorHandle::isRegistered).forEach(this::onExecutorRegistered);
    }

    @Override
    public void launchAttempt(AttemptId attempt, List<AttemptId> inputs) {
        heldAttempts.add(attempt);
    }

    @Override
    public void killAttempt(AttemptId attempt) {
        heldAttempts.remove(attempt);
        inputsByRunningAttempt.remove(attempt);
        executors.getHandles().forEach(handle -> handle.releaseAttempt(attempt));
        commitCoordinator.cancelAttempt(attempt);
        scheduler.killAttempt(attempt);
    }

    @Override
    public void permitCommit(AttemptId attempt) {
        commitCoordinator.authorizeCommit(attempt);
    }

    /** Submits each held attempt whose inputs exist, and launches the attempts that the scheduler places. */
    void launchTasks() {
        for (AttemptId attempt : List.copyOf(heldAttempts)) {
            switch (definition.resolveTask(attempt.task())) {
                case TaskResolution.Ready ready
                when ready.inputs().size() > DriverSettings.MAX_SPLITS -> {
                    control.abortJob(new InvalidInputException(String.format(
                            Locale.ROOT,
                            "%s reads more than %,d blocks, the limit on a cluster. Use fewer partitions",
                            attempt.task(),
                            DriverSettings.MAX_SPLITS)));
                    return;
                }
                case TaskResolution.Ready _ -> {
                    heldAttempts.remove(attempt);
                    scheduler.submitAttempt(attempt);
                }
                case TaskResolution.Waiting _, TaskResolution.AwaitingCache _ -> {}
                case TaskResolution.PlanOutdated _ -> {
                    control.replanJob(Optional.empty());
                    return;
                }
            }
        }
        if (executors.hasReachedMinExecutors()) {
            scheduler.placeAttempts().forEach(this::launchTask);
        }
    }

    void onExecutorRegistered(ExecutorHandle handle) {
        scheduler.addExecutor(
                handle.getSpec().id(), handle.getSpec().resources().cores());
    }

    void onExecutorLost(ExecutorHandle handle) {
        commitCoordinator.cancelFetchesFrom(handle);
        scheduler.onExecutorLost(handle.getSpec().id());
        // The replies identify the attempts that are fetching from the removed executor.
        executors.getHandles().forEach(ExecutorHandle::requestStatus);
    }

    /** Stops each attempt in {@code status} whose input is lost, without waiting for its fetch retries to run out. */
    void stopFetchesOfLostBlocks(ExecutorHandle handle, ExecutorStatus status) {
        for (AttemptId reader : status.fetching()) {
            Optional<AttemptId> lost = inputsByRunningAttempt.getOrDefault(reader, List.of()).stream()
                    .flatMap(input -> input.producer().stream())
                    .filter(source -> executors.findOutputOwner(source).isEmpty())
                    .findFirst();
            if (lost.isPresent() && handle.releaseAttempt(reader)) {
                inputsByRunningAttempt.remove(reader);
                scheduler.onFetchFailed(status.executor(), reader, lost.get());
            }
        }
    }

    /** Passes on late and duplicate messages too, because the scheduler decides whether they still apply. */
    void handleAttemptEnded(TaskEnded message) {
        AttemptId attempt = message.attempt();
        ExecutorId executor = message.executor();
        Optional<ExecutorHandle> assignee =
                executors.findHandle(executor).filter(handle -> handle.releaseAttempt(attempt));
        List<StoredBlock> inputs =
                assignee.map(_ -> inputsByRunningAttempt.remove(attempt)).orElse(List.of());
        switch (message.endReason()) {
            case TaskEndReason.Succeeded(TaskOutput output) -> {
                assignee.ifPresent(owner -> {
                    executors.registerOutput(attempt, owner);
                    definition.registerOutput(attempt, output);
                });
                if (attempt.task().stage().index() != lastStage) {
                    scheduler.onAttemptSucceeded(executor, attempt);
                } else {
                    assignee.ifPresent(owner -> commitCoordinator.requestCommit(
                            attempt, owner, output.index().getLength(0)));
                }
            }
            case TaskEndReason.FetchFailed failure -> handleFetchFailure(executor, attempt, inputs, failure);
            case TaskEndReason.Failed(String reason) -> scheduler.onAttemptFailed(executor, attempt, reason);
            case TaskEndReason.ExceptionThrown thrown -> {
                if (assignee.isPresent()) {
                    definition.readFailure(thrown.exception()).ifPresent(failure -> handleException(attempt, failure));
                }
                scheduler.onAttemptFailed(executor, attempt, thrown.reason());
            }
            case TaskEndReason.InvalidInput(InputError error) ->
                definition.toInputFailure(new InputSplitException(error)).ifPresent(control::abortJob);
        }
    }

    void handleFetchResult(ActorRef fetcher, BlockFetcher.FetchResult result) {
        commitCoordinator.handleFetchResult(fetcher, result);
    }

    private void launchTask(TaskPlacement placement) {
        AttemptId attempt = placement.attempt();
        ExecutorHandle handle = executors
                .findHandle(placement.executor())
                .orElseThrow(() -> new IllegalStateException("The scheduler placed an attempt on a removed executor"));
        if (definition.resolveTask(attempt.task())
                instanceof TaskResolution.Ready(TaskCode code, List<StoredBlock> inputs)) {
            listener.accept(new DriverEvent.AttemptLaunching(attempt, handle.getSpec()));
            failureReporter.recordLaunch(attempt, handle.getSpec().worker());
            inputsByRunningAttempt.put(attempt, inputs);
            handle.launchAttempt(new LaunchTask(
                    attempt, code, locateBlocks(inputs, handle.getSpec().driver())));
        } else {
            // An input was lost while the attempt was queued. The next attempt is held until it is recomputed.
            scheduler.killAttempt(attempt);
        }
    }

    private List<BlockLocation> locateBlocks(List<StoredBlock> inputs, ActorRef driver) {
        Map<ActorRef, List<Block>> blocksByOwner = new LinkedHashMap<>();
        for (StoredBlock input : inputs) {
            ActorRef owner = input.producer()
                    .map(producer ->
                            executors.findOutputOwner(producer).orElseThrow().getRef())
                    .orElse(driver);
            blocksByOwner.computeIfAbsent(owner, _ -> new ArrayList<>()).add(input.block());
        }
        return blocksByOwner.entrySet().stream()
                .map(owned -> new BlockLocation(owned.getKey(), owned.getValue()))
                .toList();
    }

    private void handleException(AttemptId attempt, TaskFailedException failure) {
        if (failure.isRetryable()) {
            failureReporter.recordException(attempt, failure.getFailure());
        } else {
            control.abortJob(
                    definition.toJobFailure(attempt.task() + ": " + failure.formatReason(), failure.getFailure()));
        }
    }

    private void handleFetchFailure(
            ExecutorId executor, AttemptId reader, List<StoredBlock> inputs, TaskEndReason.FetchFailed failure) {
        Optional<AttemptId> producer = inputs.stream()
                .filter(input -> input.block().file().equals(failure.file()))
                .findFirst()
                .flatMap(StoredBlock::producer);
        if (producer.isEmpty()) {
            scheduler.onAttemptFailed(executor, reader, "cannot fetch the input split: " + failure.reason());
            return;
        }
        AttemptId source = producer.get();
        Optional<ExecutorHandle> owner = executors.findOutputOwner(source);
        // The scheduler knows only the shuffle output of this job, so it cannot have any other block recomputed.
        boolean needsNewPlan =
                owner.isPresent() && scheduler.findOutputLocation(source).isEmpty();
        failureReporter.recordFetchError(source, failure.reason());
        scheduler.onFetchFailed(executor, reader, source);
        owner.ifPresent(executors::removeOutputsOf);
        if (needsNewPlan) {
            control.replanJob(Optional.of(reader + " cannot fetch " + failure.file() + " from worker "
                    + owner.get().getSpec().worker().address() + ": " + failure.reason()));
        }
    }
}
