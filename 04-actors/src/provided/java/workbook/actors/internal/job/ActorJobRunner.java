package workbook.actors.internal.job;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.actors.api.SystemEvent;
import workbook.actors.internal.wiring.WorkbookEngine;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Stage;
import workbook.calls.internal.job.JobType;
import workbook.calls.internal.job.LocalJob;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.kit.RunFailedException;
import workbook.kit.host.RealHost;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;

/** Runs a job for {@code --on actors}, with one coordinator actor and one worker actor per core. */
public final class ActorJobRunner implements JobRunner {
    @Override
    public String getName() {
        return "actors";
    }

    @Override
    public void run(JobRequest request, CommandContext invocation) throws IOException, InterruptedException {
        JobType.requireTwoStages(request, getName());
        try (LocalJob job =
                LocalJob.planJob(request, invocation.tempDirectory(), CallsComponentFactory.createWordCount())) {
            runStages(job.getStages(), attempt -> runAttempt(job, attempt), LocalJob.getDefaultSlotCount());
            job.commitJob();
        }
    }

    /** Runs {@code stages} in order. Returns or throws only when no attempt is running, so the caller can clean up. */
    static void runStages(List<Stage> stages, AttemptWorker.AttemptAction action, int workerCount)
            throws InterruptedException {
        CompletableFuture<Void> completion = new CompletableFuture<>();
        try (RealHost host = RealHost.builder("job").start()) {
            ActorSystem system = new WorkbookEngine().start(host, ActorSystemSettings.of("job"));
            system.addEventListener(event -> {
                if (event instanceof SystemEvent.ActorFailed failed) {
                    completion.completeExceptionally(failed.cause());
                }
            });
            system.actorOf(Props.of(() -> new JobCoordinator(stages, action, workerCount, completion)), "coordinator");
            completion.get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Error error) {
                throw error;
            }
            throw failure.getCause() instanceof RuntimeException unchecked
                    ? unchecked
                    : new RunFailedException("the job failed: " + failure.getCause(), failure);
        }
    }

    private static void runAttempt(LocalJob job, AttemptId attempt) throws IOException, InterruptedException {
        try {
            job.runAttempt(attempt);
            job.commitAttempt(attempt);
        } catch (IOException failure) {
            job.abortAttempt(attempt);
            throw failure;
        }
    }
}
