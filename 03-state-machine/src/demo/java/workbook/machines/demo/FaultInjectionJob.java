package workbook.machines.demo;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Stage;
import workbook.calls.internal.job.LocalJob;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.ManualEventQueue;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.kit.RunFailedException;
import workbook.kit.time.ManualClock;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceLog;
import workbook.machines.api.event.JobReport;
import workbook.machines.internal.local.LocalJobOutput;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppContext;
import workbook.machines.spi.AppMasterListener;
import workbook.machines.spi.JobEventReporter;

/** Runs a word count on virtual time with one failed attempt and one straggler, and traces it. Not thread-safe. */
final class FaultInjectionJob implements VirtualTimeLauncher.Workload {
    static final Duration STRAGGLER_DURATION = Duration.ofMinutes(1);

    private static final Duration TIME_STEP = Duration.ofMillis(250);
    private static final Duration JOB_TIMEOUT = Duration.ofMinutes(10);

    private final ManualClock time = new ManualClock();
    private final TraceLog log = new TraceLog(time);
    private final ManualEventQueue queue = new ManualEventQueue();
    private final EventHandlerRegistry registry = DispatchComponentFactory.createRegistry();
    private final List<JobReport> finalReports = new ArrayList<>();
    private final LocalJob job;
    private final JobEventReporter reporter;
    private final AttemptId failingAttempt;
    private final AttemptId straggler;

    FaultInjectionJob(LocalJob job) {
        Stage maps = job.getStages().getFirst();
        this.failingAttempt = maps.id().getTaskId(0).getAttemptId(0);
        this.straggler = maps.id().getTaskId(maps.taskCount() - 1).getAttemptId(0);
        this.job = job;
        this.reporter = new JobEventReporter(job.getId(), queue);
    }

    @Override
    public Duration getRunTime(AttemptId attempt) {
        if (attempt.equals(failingAttempt)) {
            return TIME_STEP;
        }
        return attempt.equals(straggler) ? STRAGGLER_DURATION : Duration.ofSeconds(1);
    }

    @Override
    public boolean runAttempt(AttemptId attempt) throws IOException, InterruptedException {
        if (attempt.equals(failingAttempt)) {
            throw new IOException("injected disk failure");
        }
        job.runAttempt(attempt);
        return true;
    }

    @Override
    public void commitAttempt(AttemptId attempt) throws IOException {
        job.commitAttempt(attempt);
    }

    void submitJob() {
        AppContext appContext = new AppContext(
                new VirtualTimeLauncher(this, time, reporter, TIME_STEP, Duration.ZERO),
                MachineComponentFactory.createCommitter(
                        new LocalJobOutput(job), task -> time.schedule(TIME_STEP, task), reporter),
                MachineComponentFactory.createSpeculator(time, queue),
                AppMasterListener.ofTrace(log.createTrace("app-master")),
                finalReports::add);
        MachineComponentFactory.startAppMaster(job.getId(), job.getStages(), registry, queue, appContext);
    }

    List<Event<?>> getPendingEvents() {
        return queue.getPendingEvents();
    }

    void deliverNextEvent() {
        queue.deliverNextTo(registry);
    }

    List<TraceEvent> getTraceEvents() {
        return log.getEvents();
    }

    JobReport runToCompletion() throws InterruptedException {
        queue.drainTo(registry);
        while (finalReports.isEmpty()) {
            if (time.now().isAfter(MonotonicTime.START.plus(JOB_TIMEOUT))) {
                throw new RunFailedException(
                        "the job has not ended after " + JOB_TIMEOUT.toMinutes() + " minutes of virtual time");
            }
            time.advanceBy(TIME_STEP);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            reporter.scanForStragglers();
            queue.drainTo(registry);
        }
        return finalReports.get(0);
    }
}
