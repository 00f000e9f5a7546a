package workbook.machines.internal.local;

import java.io.IOException;
import workbook.calls.internal.job.LocalJob;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;
import workbook.machines.spi.AppMasterListener;

/** Runs a job with the app master on an async dispatcher, and the tasks on all local cores. */
public final class StateMachineJobRunner implements JobRunner {
    @Override
    public String getName() {
        return "machines";
    }

    @Override
    public void run(JobRequest request, CommandContext invocation) throws IOException, InterruptedException {
        try (LocalJob job =
                LocalJob.planJob(request, invocation.tempDirectory(), CallsComponentFactory.createWordCount())) {
            LocalJobOutput output = new LocalJobOutput(job);
            try (LocalJobExecution execution = new LocalJobExecution(LocalJob.getDefaultSlotCount())) {
                execution.runJob(job.getStages(), job::runAttempt, job::commitAttempt, output, AppMasterListener.NO_OP);
            } catch (InterruptedException e) {
                if (!output.isPublished()) {
                    throw e;
                }
                // The interrupt arrived after the commit, so the output is complete.
                Thread.currentThread().interrupt();
            }
        }
    }
}
