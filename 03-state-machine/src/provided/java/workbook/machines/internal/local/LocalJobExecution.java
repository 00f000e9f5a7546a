package workbook.machines.internal.local;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.threads.NamedThreadFactory;
import workbook.machines.api.event.JobReport;
import workbook.machines.api.event.JobState;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppContext;
import workbook.machines.spi.AppMasterListener;
import workbook.machines.spi.JobCommitter;
import workbook.machines.spi.JobEventReporter;
import workbook.machines.spi.JobOutput;

/** Runs one job on a dispatcher thread, a task pool and a commit thread. The caller must close it. */
public final class LocalJobExecution implements AutoCloseable {
    /** Handlers never block, so a dispatcher that exceeds this timeout is in an infinite loop. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

    private final NamedThreadFactory threads = new NamedThreadFactory("machines");
    private final ExecutorService taskExecutor;
    private final ExecutorService commitExecutor = Executors.newSingleThreadExecutor(threads);
    private final CompletableFuture<JobReport> finalReport = new CompletableFuture<>();
    private final EventHandlerRegistry registry = DispatchComponentFactory.createRegistry();
    private final Dispatcher dispatcher = DispatchComponentFactory.createDispatcher(registry, (event, error) -> {
        finalReport.completeExceptionally(error);
        return ErrorPolicy.ErrorAction.STOP;
    });

    public LocalJobExecution(int slotCount) {
        this.taskExecutor = Executors.newFixedThreadPool(slotCount, threads);
    }

    /**
     * Blocks until the job of {@code stages} succeeds, and throws if it ends in any other state. An attempt is not retried if it
     * throws {@link InvalidInputException}, {@link RunFailedException} or an {@link Error}.
     */
    public void runJob(
            List<Stage> stages,
            AttemptAction runAttempt,
            AttemptAction commitAttempt,
            JobOutput output,
            AppMasterListener listener)
            throws InterruptedException {
        JobId job = stages.getFirst().id().job();
        JobEventReporter reporter = new JobEventReporter(job, dispatcher);
        ThreadPoolLauncher launcher =
                new ThreadPoolLauncher(runAttempt, commitAttempt, taskExecutor, commitExecutor, reporter);
        JobCommitter committer = MachineComponentFactory.createCommitter(output, commitExecutor, reporter);
        AppContext appContext =
                new AppContext(launcher, committer, AppContext.NO_SPECULATION, listener, finalReport::complete);
        MachineComponentFactory.startAppMaster(job, stages, registry, dispatcher, appContext);
        dispatcher.start();
        JobReport report = awaitReport();
        if (report.state() != JobState.SUCCEEDED) {
            String message = "the job ended as " + report.state() + ". " + String.join(" ", report.diagnostics());
            throw launcher.getFatalFailure()
                    .map(cause -> toJobFailure(message, cause))
                    .orElseGet(() -> new RunFailedException(message));
        }
    }

    private JobReport awaitReport() throws InterruptedException {
        try {
            return finalReport.get();
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw toJobFailure("A handler of the app master threw " + cause, cause);
        }
    }

    /** Does not wrap invalid input or an {@code Error} such as a {@code Todo}, since those have their own messages. */
    private static RuntimeException toJobFailure(String message, Throwable cause) {
        if (cause instanceof Error error) {
            throw error;
        }
        return cause instanceof InvalidInputException badInput ? badInput : new RunFailedException(message, cause);
    }

    /** Joins all threads, so that none is still writing when the job's files are deleted. */
    @Override
    public void close() {
        dispatcher.stop();
        try {
            dispatcher.awaitTermination(STOP_TIMEOUT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            taskExecutor.shutdownNow();
            commitExecutor.shutdownNow();
            threads.joinAll();
        }
    }
}
