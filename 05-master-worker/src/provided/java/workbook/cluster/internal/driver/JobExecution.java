package workbook.cluster.internal.driver;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import workbook.actors.api.ActorRef;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.calls.internal.task.InputSplitException;
import workbook.cluster.internal.executor.TaskMessage.TaskEnded;
import workbook.cluster.internal.lineage.JobDefinition;
import workbook.cluster.internal.transfer.BlockFetcher;
import workbook.cluster.internal.transfer.BlockServer;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchRequest;
import workbook.cluster.tasks.AttemptScheduler;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.ManualEventQueue;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobReport;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.TaskState;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppContext;
import workbook.machines.spi.AppMasterListener;
import workbook.machines.spi.JobCommitter;
import workbook.machines.spi.JobEventReporter;
import workbook.machines.spi.JobOutput;
import workbook.rdd.spi.ActionFailedException;

/**
 * One job on a cluster: an app master from module 03 and a task scheduler from exercise 5.7, which both end with the
 * job. Messages are converted to events, which {@link #processEvents} delivers. Confined to the driver actor.
 */
final class JobExecution implements SchedulerBackend.JobControl {
    private record ReadFailed(JobId job, Throwable cause) {}

    private record CommitRejected(InputSplitException cause) {}

    private final JobId id;
    private final JobDefinition definition;
    private final DriverContext driver;
    private final ManualEventQueue events = new ManualEventQueue();
    private final EventHandlerRegistry handlerRegistry = DispatchComponentFactory.createRegistry();
    private final JobEventReporter reporter;
    private final TempFileGroup partFiles;
    private final ActorRef blockServer;
    private final FailureReporter failureReporter;
    private final SchedulerBackend backend;
    private JobState state = JobState.NEW;
    private boolean killRequested;
    private Optional<String> fetchFailure = Optional.empty();
    private Optional<RuntimeException> failure = Optional.empty();

    /** Posts the events that start the job. */
    JobExecution(JobId id, List<Stage> stages, JobDefinition definition, DriverContext driver) {
        this.id = id;
        this.definition = definition;
        this.driver = driver;
        this.reporter = new JobEventReporter(id, events);
        this.partFiles =
                new TempFileGroup(driver.host().storage(), driver.host().io(), "part-");
        ActorRef self = driver.actor().self();
        this.blockServer = driver.actor()
                .actorOf(
                        BlockServer.createProps(
                                definition::openDriverBlock, cause -> self.tell(new ReadFailed(id, cause))),
                        "blocks-" + id);
        this.failureReporter = new FailureReporter(definition, events, driver.listener());
        int lastStage = stages.size() - 1;
        AttemptScheduler scheduler = driver.schedulers()
                .taskSchedulerFactory()
                .createScheduler(new JobEventReporter(id, failureReporter), lastStage);
        OutputCommitCoordinator commitCoordinator =
                new OutputCommitCoordinator(driver.actor(), partFiles, driver.transferSettings(), scheduler, reporter);
        this.backend = new SchedulerBackend(
                definition, lastStage, scheduler, driver, commitCoordinator, failureReporter, this);
        AppContext appContext = new AppContext(
                backend, createCommitter(), AppContext.NO_SPECULATION, this::onTransition, this::onFinish);
        MachineComponentFactory.startAppMaster(id, stages, handlerRegistry, events, appContext);
    }

    /** Returns whether {@code message} is for a job, although possibly for one that has ended. */
    static boolean isJobMessage(Object message) {
        return message instanceof TaskEnded
                || message instanceof ChunkFetchRequest
                || message instanceof BlockFetcher.FetchResult
                || message instanceof JobEvent
                || message instanceof ReadFailed
                || message instanceof CommitRejected;
    }

    void handleMessage(Object message, ActorRef sender) {
        switch (message) {
            case ChunkFetchRequest _ -> blockServer.tell(message, sender);
            case TaskEnded ended when ended.attempt().task().getJobId().equals(id) -> backend.handleAttemptEnded(ended);
            case BlockFetcher.FetchResult result -> backend.handleFetchResult(sender, result);
            case JobEvent event when event.job().equals(id) -> events.post(event);
            case ReadFailed read
            when read.job().equals(id) ->
                definition.toInputFailure(read.cause()).ifPresent(this::abortJob);
            case CommitRejected rejected -> failure = definition.toInputFailure(rejected.cause());
            default -> {} // The message is for an earlier job.
        }
    }

    /** Loops because handling an event can submit attempts, and launching an attempt can post events. */
    void processEvents() {
        do {
            events.drainTo(handlerRegistry);
            if (!killRequested) {
                launchTasks();
            }
        } while (!events.isEmpty());
    }

    SchedulerBackend getBackend() {
        return backend;
    }

    JobState getState() {
        return state;
    }

    /** Returns why the job did not succeed. It is also empty if the job was killed only to be planned again. */
    Optional<RuntimeException> getFailure() {
        return failure;
    }

    /** Returns the failed fetch because of which the job must be planned again, if there was one. */
    Optional<String> getFetchFailure() {
        return fetchFailure;
    }

    @Override
    public void abortJob(RuntimeException cause) {
        if (failure.isEmpty() && state != JobState.COMMITTING) {
            failure = Optional.of(cause);
            killJob();
        }
    }

    @Override
    public void replanJob(Optional<String> failedFetch) {
        if (state == JobState.RUNNING && !killRequested) {
            fetchFailure = failedFetch;
            killJob();
        }
    }

    void stopBlockServer() {
        driver.actor().stop(blockServer);
    }

    void discardPartFiles() {
        partFiles.discardFiles();
    }

    private void killJob() {
        killRequested = true;
        reporter.killJob();
    }

    private void launchTasks() {
        try {
            backend.launchTasks();
        } catch (ActionFailedException notSerializable) {
            abortJob(notSerializable);
        }
    }

    /** Creates a committer that runs on I/O threads and therefore reports through the driver's mailbox. */
    private JobCommitter createCommitter() {
        ActorRef self = driver.actor().self();
        JobOutput output = new JobOutput() {
            @Override
            public void commitOutput(List<AttemptId> successfulAttempts) throws IOException {
                try {
                    definition.commitOutput(successfulAttempts, partFiles);
                } catch (InputSplitException e) {
                    self.tell(new CommitRejected(e));
                    throw e;
                }
            }

            @Override
            public void abortOutput() {
                partFiles.discardFiles();
            }
        };
        return MachineComponentFactory.createCommitter(
                output, driver.host().io(), new JobEventReporter(id, self::tell));
    }

    private void onTransition(Object entityId, Enum<?> from, Enum<?> eventType, Enum<?> to) {
        if (to instanceof JobState next) {
            state = next;
        } else if (to == TaskState.FAILED && from != TaskState.FAILED) {
            failureReporter.recordTaskFailure((TaskId) entityId);
        }
        AppMasterListener.ofTrace(driver.host().trace()).onTransition(entityId, from, eventType, to);
        driver.listener().accept(new DriverEvent.StateChanged(entityId, from, eventType, to));
    }

    private void onFinish(JobReport report) {
        boolean isExpected =
                report.state() == JobState.SUCCEEDED || (report.state() == JobState.KILLED && killRequested);
        if (!isExpected && failure.isEmpty()) {
            failure = Optional.of(failureReporter.toJobFailure(String.join("; ", report.diagnostics())));
        }
    }
}
