package workbook.calls.internal.runner;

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
import workbook.kit.threads.NamedThreadFactory;

/** Runs a job with {@code --on calls}: the direct job tracker and the threaded task tracker, with a slot per core. */
public final class CallsJobRunner implements JobRunner {
    @Override
    public String getName() {
        return "calls";
    }

    @Override
    public void run(JobRequest request, CommandContext invocation) throws IOException, InterruptedException {
        JobType.requireTwoStages(request, getName());
        try (LocalJob job =
                LocalJob.planJob(request, invocation.tempDirectory(), CallsComponentFactory.createWordCount())) {
            if (Thread.interrupted()) {
                throw new InterruptedException("interrupted while planning");
            }
            NamedThreadFactory threads = new NamedThreadFactory("task");
            try {
                TaskTracker tracker = CallsComponentFactory.createThreadedTracker(
                        new LocalTaskNode(job), LocalJob.getDefaultSlotCount(), threads);
                CallsComponentFactory.createJobTracker(tracker, job, List.of()).runJob(job.getStages());
            } finally {
                threads.interruptAll();
                threads.joinAll();
            }
        }
    }
}
