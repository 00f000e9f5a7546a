package workbook.cluster.internal.local;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.calls.internal.job.LocalJob;
import workbook.cluster.internal.code.ApplicationCode;
import workbook.cluster.internal.code.TrustedCodeAccess;
import workbook.cluster.internal.compute.RddTaskRunner;
import workbook.cluster.internal.compute.TaskCode;
import workbook.cluster.internal.compute.TaskFailedException;
import workbook.cluster.internal.compute.TaskFiles;
import workbook.cluster.internal.compute.TaskOutput;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.lineage.AbstractRddBackend;
import workbook.cluster.internal.lineage.ActionJob;
import workbook.cluster.internal.lineage.ApplicationState;
import workbook.cluster.internal.lineage.PlannedStage;
import workbook.cluster.internal.lineage.TaskResolution;
import workbook.cluster.internal.transfer.Block;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.cluster.plan.StagePlanner;
import workbook.kit.RunFailedException;
import workbook.kit.storage.Storage;
import workbook.machines.internal.local.LocalJobExecution;
import workbook.machines.spi.JobOutput;
import workbook.rdd.spi.ActionFailedException;

/**
 * Runs an application's tasks on a thread pool of this process. No block is ever lost, so each action is one job. As
 * in Spark's local mode, a task that fails is not retried. Thread-safe.
 */
public final class LocalRddBackend extends AbstractRddBackend {
    private static final String NAME = "local";

    private final StagePlanner planner;
    private final Storage storage;
    private final Consumer<DriverEvent> listener;
    private final RddTaskRunner runner;

    /** The shuffle output and the cached partitions. */
    private final TempFileGroup blockFiles;

    private int jobCount;

    /** Keeps its files in {@code storage}, which nothing else may use. */
    public LocalRddBackend(
            ClassLoader classLoader,
            StagePlanner planner,
            Storage storage,
            long taskMemoryBytes,
            Consumer<DriverEvent> listener) {
        super(new ApplicationState(ApplicationCode.ofTrusted(NAME, classLoader), NAME));
        this.planner = planner;
        this.storage = storage;
        this.listener = listener;
        this.runner = new RddTaskRunner(
                new TrustedCodeAccess(classLoader), getApplication().getSigner(), taskMemoryBytes);
        this.blockFiles = createFileGroup("");
    }

    @Override
    protected void runJob(ActionJob job) throws InterruptedException {
        boolean succeeded = false;
        try {
            List<PlannedStage> planned = job.planStages(new JobId(++jobCount), planner);
            List<Stage> stages = planned.stream().map(PlannedStage::stage).toList();
            listener.accept(new DriverEvent.StagesPlanned(stages));
            listener.accept(new DriverEvent.ActionPlanned(job.getAction(), planned, false));
            new LocalActionRun(job, stages).run();
            succeeded = true;
        } finally {
            listener.accept(new DriverEvent.ActionFinished(job.getAction(), succeeded));
        }
    }

    @Override
    public void close() {
        blockFiles.discardFiles();
    }

    private TempFileGroup createFileGroup(String prefix) {
        return new TempFileGroup(storage, Runnable::run, prefix);
    }

    /** One job. Task threads access {@code job} while they hold its monitor. */
    private final class LocalActionRun implements JobOutput {
        private final ActionJob job;
        private final List<Stage> stages;
        private final TempFileGroup partFiles = createFileGroup("part-");
        private final AtomicReference<@Nullable RuntimeException> firstFailure = new AtomicReference<>();

        LocalActionRun(ActionJob job, List<Stage> stages) {
            this.job = job;
            this.stages = stages;
        }

        void run() throws InterruptedException {
            try (LocalJobExecution execution = new LocalJobExecution(LocalJob.getDefaultSlotCount())) {
                execution.runJob(
                        stages,
                        this::runAttempt,
                        _ -> {},
                        this,
                        (id, from, on, to) -> listener.accept(new DriverEvent.StateChanged(id, from, on, to)));
            } catch (RunFailedException jobFailure) {
                throw Objects.requireNonNullElse(firstFailure.get(), jobFailure);
            }
        }

        private void runAttempt(AttemptId attempt) throws IOException, InterruptedException {
            TempFileGroup spills = createFileGroup(attempt + "-");
            try {
                TaskResolution.Ready task = resolveTask(attempt.task());
                Map<Block, Boolean> isOnDriver = new HashMap<>();
                task.inputs()
                        .forEach(input ->
                                isOnDriver.put(input.block(), input.producer().isEmpty()));
                TaskFiles files = TaskFiles.of(
                        List.copyOf(isOnDriver.keySet()),
                        block -> isOnDriver.getOrDefault(block, false)
                                ? job.openDriverBlock(block.file(), block.offset())
                                : storage.open(block.file(), block.offset()),
                        attempt.task().stage().index() == stages.size() - 1 ? partFiles : blockFiles,
                        blockFiles,
                        spills);
                TaskOutput output = runner.runTask(attempt, ((TaskCode.Submitted) task.code()).task(), files);
                synchronized (job) {
                    job.registerOutput(attempt, output);
                    job.notifyAll();
                }
            } catch (TaskFailedException failure) {
                throw recordFailure(
                        job.toJobFailure(attempt.task() + ": " + failure.formatReason(), failure.getFailure()));
            } catch (ActionFailedException notSerializable) {
                throw recordFailure(notSerializable);
            } finally {
                spills.discardFiles();
            }
        }

        /** Returns an exception that fails the job without a retry. Later failures can result from that abort. */
        private RunFailedException recordFailure(RuntimeException failure) {
            firstFailure.compareAndSet(null, failure);
            return new RunFailedException(failure.toString(), failure);
        }

        private TaskResolution.Ready resolveTask(TaskId task) throws InterruptedException {
            synchronized (job) {
                TaskResolution resolution = job.resolveTask(task);
                while (resolution instanceof TaskResolution.AwaitingCache) {
                    job.wait();
                    resolution = job.resolveTask(task);
                }
                if (resolution instanceof TaskResolution.Ready ready) {
                    return ready;
                }
            }
            throw new RunFailedException(task + " started before its input was computed");
        }

        @Override
        public void commitOutput(List<AttemptId> outputs) {
            job.commitOutput(outputs, partFiles);
        }

        /** Keeps the blocks of the successful tasks, which a later action can reuse. */
        @Override
        public void abortOutput() {
            partFiles.discardFiles();
        }
    }
}
