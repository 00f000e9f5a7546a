package workbook.cluster.internal.driver;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.Terminated;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.cluster.api.protocol.AppState;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.ResourceRequest;
import workbook.cluster.internal.client.ClientEndpoint;
import workbook.cluster.internal.client.ClientEvent;
import workbook.cluster.internal.executor.TaskMessage.ExecutorStatus;
import workbook.cluster.internal.lineage.ActionJob;
import workbook.cluster.internal.lineage.ApplicationState;
import workbook.cluster.internal.lineage.BlockTracker;
import workbook.cluster.internal.lineage.BuiltInJob;
import workbook.cluster.internal.lineage.JobDefinition;
import workbook.cluster.internal.lineage.JobFiles;
import workbook.cluster.internal.lineage.PlannedStage;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.host.Host;
import workbook.machines.api.event.JobState;
import workbook.rdd.spi.ActionFailedException;

/**
 * Holds an application's executors, and runs its jobs one at a time. A built-in job is an application that stops after
 * its only job. Module 03's app master runs inside this actor, and {@link #receive} returns when its event queue is
 * empty. Confined to the actor.
 */
public final class Driver extends Actor {
    public static final String NAME = "driver";

    /** Cancels the running job, unless its output is already being committed. */
    public record CancelJob() {}

    /** Runs {@code job}, and then completes {@code result} with its failure, if any. No job may be running. */
    record RunAction(ActionJob job, CompletableFuture<Optional<RuntimeException>> result) {}

    /** Cancels the running job, releases the executors, and stops the driver. */
    record StopApplication() {}

    private record Tick() {}

    private static final ResourceRequest RESOURCE_REQUEST =
            ResourceRequest.ofAllCores(DriverSettings.EXECUTOR_MEMORY_MIB);

    private final Optional<JobDefinition> builtInJob;
    private final Consumer<DriverEvent> listener;
    private final ExecutorPool executors;
    private final DriverContext driverContext;
    private final ActorRef client;
    private final MasterConnectionMonitor masterMonitor;
    private int jobCount;
    private int rejectedPollCount;

    /** The latest job, which may have ended. */
    private @Nullable JobExecution job;

    private @Nullable RunAction action;
    private int failedFetchCount;

    /** Once present, every action fails with it. */
    private Optional<RuntimeException> applicationFailure = Optional.empty();

    private boolean stopRequested;
    private boolean finishing;

    private Driver(
            DriverSettings settings,
            String name,
            Optional<JobDefinition> builtInJob,
            ExecutorPool executors,
            Schedulers schedulers,
            Host host,
            Consumer<DriverEvent> listener) {
        this.builtInJob = builtInJob;
        this.listener = listener;
        this.executors = executors;
        this.driverContext =
                new DriverContext(context(), host, settings.transferSettings(), schedulers, executors, listener);
        this.client = context()
                .actorOf(
                        ClientEndpoint.createProps(settings.masters(), settings.app(), name, RESOURCE_REQUEST),
                        "client");
        this.masterMonitor = new MasterConnectionMonitor(settings.masters(), listener, this::failApplication);
    }

    /** Returns the node name for the driver with this 1-based {@code number}, in a demo or a simulation. */
    public static String formatNodeName(int number) {
        return number == 1 ? NAME : NAME + "-" + number;
    }

    /** Returns the props for the driver of a built-in job. */
    public static Props createProps(
            DriverSettings settings, JobFiles files, Schedulers schedulers, Host host, Consumer<DriverEvent> listener) {
        return Props.of(() -> {
            BlockTracker blocks = new BlockTracker();
            return new Driver(
                    settings,
                    files.getJobType().toString(),
                    Optional.of(new BuiltInJob(files, blocks)),
                    new ExecutorPool(blocks, Optional.empty(), settings.minExecutors(), listener),
                    schedulers,
                    host,
                    listener);
        });
    }

    /** Returns the props for the driver of {@code application}, which waits for {@link RunAction}. */
    static Props createProps(
            DriverSettings settings,
            ApplicationState application,
            Schedulers schedulers,
            Host host,
            Consumer<DriverEvent> listener) {
        return Props.of(() -> new Driver(
                settings,
                application.getName(),
                Optional.empty(),
                new ExecutorPool(
                        application.getBlocks(),
                        Optional.of(application.getSigner()),
                        settings.minExecutors(),
                        listener),
                schedulers,
                host,
                listener));
    }

    @Override
    public void preStart() {
        context().subscribe(SystemEvent.Disassociated.class);
        context().watch(client);
        timers().startTimerWithFixedDelay(Tick.class, new Tick(), DriverSettings.POLL_INTERVAL);
        builtInJob.ifPresent(definition -> startJob(definition, _ -> {}));
        advanceJobs();
    }

    @Override
    public void receive(Object message) {
        if (message instanceof Terminated) {
            if (!finishing && applicationFailure.isEmpty()) {
                applicationFailure =
                        Optional.of(new RunFailedException("the driver's master client stopped unexpectedly"));
            }
            listener.accept(new DriverEvent.JobFinished(applicationFailure));
            context().stop(self());
        } else if (!finishing) {
            handleMessage(message);
            advanceJobs();
        }
    }

    @Override
    public void postStop() {
        if (job != null) {
            job.discardPartFiles();
        }
    }

    private void handleMessage(Object message) {
        switch (message) {
            case RunAction request -> {
                action = request;
                failedFetchCount = 0;
                planAction(request, false);
            }
            case ExecutorStatus status -> handleStatus(status);
            case Tick _ -> pollExecutors();
            case ClientEvent.ExecutorAdded added -> executors.addExecutor(added.executor());
            case ClientEvent.ExecutorLost lost -> removeExecutor(lost.executor());
            case ClientEvent clientEvent -> masterMonitor.handleClientEvent(clientEvent, executors.hasExecutors());
            case SystemEvent.Disassociated closed -> masterMonitor.handleDisassociated(closed);
            case CancelJob _ -> cancelJob();
            case StopApplication _ -> {
                stopRequested = true;
                cancelJob();
            }
            case Object _
            when JobExecution.isJobMessage(message) ->
                findRunningJob().ifPresent(running -> running.handleMessage(message, sender()));
            default -> unhandled(message);
        }
    }

    private Optional<JobExecution> findRunningJob() {
        return Optional.ofNullable(job).filter(latest -> !latest.getState().isFinal());
    }

    private void handleStatus(ExecutorStatus status) {
        boolean isNew = executors.handleStatus(status);
        findRunningJob()
                .map(JobExecution::getBackend)
                .ifPresent(backend -> executors.findHandle(status.executor()).ifPresent(handle -> {
                    if (isNew) {
                        backend.onExecutorRegistered(handle);
                    }
                    backend.stopFetchesOfLostBlocks(handle, status);
                }));
    }

    /** Removes the unresponsive executors, and polls the others. */
    private void pollExecutors() {
        List<ExecutorId> unresponsive = executors.getHandles().stream()
                .filter(ExecutorHandle::isUnresponsive)
                .map(handle -> handle.getSpec().id())
                .toList();
        unresponsive.forEach(this::removeExecutor);
        executors.getHandles().forEach(ExecutorHandle::poll);
        unresponsive.forEach(executor -> client.tell(new ClientEndpoint.ReleaseExecutor(executor)));
        masterMonitor.onTick(executors.hasExecutors());
        if (executors.hasOnlyRejectedExecutors() && ++rejectedPollCount == DriverSettings.MAX_REJECTED_POLLS) {
            failApplication(new InvalidInputException(
                    "no worker runs submitted code. Start a worker with --allow-code and this user's code token"));
        }
    }

    private void removeExecutor(ExecutorId executor) {
        executors
                .removeExecutor(executor)
                .ifPresent(handle -> findRunningJob()
                        .ifPresent(running -> running.getBackend().onExecutorLost(handle)));
    }

    private void cancelJob() {
        findRunningJob().ifPresent(running -> running.abortJob(new RunFailedException("the job was cancelled")));
    }

    private void failApplication(RuntimeException cause) {
        applicationFailure = applicationFailure.or(() -> Optional.of(cause));
        findRunningJob().ifPresent(running -> running.abortJob(cause));
    }

    private void planAction(RunAction request, boolean replanned) {
        if (applicationFailure.isPresent()) {
            finishAction(request, applicationFailure);
            return;
        }
        try {
            startJob(
                    request.job(),
                    stages -> listener.accept(
                            new DriverEvent.ActionPlanned(request.job().getAction(), stages, replanned)));
        } catch (ActionFailedException notSerializable) {
            finishAction(request, Optional.of(notSerializable));
        }
    }

    private void startJob(JobDefinition definition, Consumer<List<PlannedStage>> onPlanned) {
        JobId id = new JobId(++jobCount);
        List<PlannedStage> planned =
                definition.planStages(id, driverContext.schedulers().stagePlanner());
        List<Stage> stages = planned.stream().map(PlannedStage::stage).toList();
        listener.accept(new DriverEvent.StagesPlanned(stages));
        onPlanned.accept(planned);
        job = new JobExecution(id, stages, definition, driverContext);
    }

    /** Delivers the running job's events. Loops because the end of a job can start the next plan of its action. */
    private void advanceJobs() {
        for (Optional<JobExecution> running = findRunningJob(); running.isPresent(); running = findRunningJob()) {
            running.get().processEvents();
            if (!running.get().getState().isFinal()) {
                return;
            }
            handleJobEnd(running.get());
        }
        if (stopRequested) {
            finishApplication(applicationFailure.isEmpty() ? AppState.FINISHED : AppState.FAILED);
        }
    }

    private void handleJobEnd(JobExecution ended) {
        ended.stopBlockServer();
        if (action == null) {
            applicationFailure = ended.getFailure();
            finishApplication(
                    switch (ended.getState()) {
                        case SUCCEEDED -> AppState.FINISHED;
                        case KILLED -> AppState.KILLED;
                        default -> AppState.FAILED;
                    });
        } else if (ended.getState() == JobState.SUCCEEDED || ended.getFailure().isPresent()) {
            finishAction(action, ended.getFailure());
        } else if (ended.getFetchFailure().isPresent() && ++failedFetchCount == DriverSettings.MAX_FAILED_FETCH_PLANS) {
            String reason =
                    "its retries are used up: " + ended.getFetchFailure().get();
            finishAction(action, Optional.of(action.job().toJobFailure(reason, null)));
        } else {
            planAction(action, true);
        }
    }

    private void finishAction(RunAction finished, Optional<RuntimeException> failure) {
        action = null;
        listener.accept(new DriverEvent.ActionFinished(finished.job().getAction(), failure.isEmpty()));
        finished.result().complete(failure);
    }

    private void finishApplication(AppState finalState) {
        finishing = true;
        client.tell(new ClientEndpoint.FinishApplication(finalState));
    }
}
