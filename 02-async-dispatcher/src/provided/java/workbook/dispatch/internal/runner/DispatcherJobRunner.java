package workbook.dispatch.internal.runner;

import java.io.IOException;
import java.util.List;
import workbook.calls.internal.job.JobType;
import workbook.calls.internal.job.LocalJob;
import workbook.calls.internal.job.LocalTaskNode;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.calls.spi.TaskTracker;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;
import workbook.kit.trace.Trace;

/** Runs a job with {@code --on dispatcher}: module 01's job tracker and the event-driven task tracker. */
public final class DispatcherJobRunner implements JobRunner {
    @Override
    public String getName() {
        return "dispatcher";
    }

    @Override
    public void run(JobRequest request, CommandContext invocation) throws IOException, InterruptedException {
        JobType.requireTwoStages(request, getName());
        try (LocalJob job =
                LocalJob.planJob(request, invocation.tempDirectory(), CallsComponentFactory.createWordCount())) {
            TaskTracker tracker =
                    new DispatcherTaskTracker(new LocalTaskNode(job), LocalJob.getDefaultSlotCount(), Trace.OFF);
            CallsComponentFactory.createJobTracker(tracker, job, List.of()).runJob(job.getStages());
        }
    }
}
