package workbook.machines.demo;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import workbook.calls.api.AttemptId;
import workbook.kit.time.Cancellable;
import workbook.kit.time.Scheduler;
import workbook.machines.spi.ContainerLauncher;
import workbook.machines.spi.JobEventReporter;

/** Runs the attempts of a {@link Workload} on a scheduler's virtual time. Not thread-safe. */
public final class VirtualTimeLauncher implements ContainerLauncher {
    /** The run time and the work of each attempt. By default an attempt does no work. */
    public interface Workload {
        Duration getRunTime(AttemptId attempt);

        /** Called when the run time has elapsed. Returns whether {@code attempt} needs the commit permit. */
        default boolean runAttempt(AttemptId attempt) throws IOException, InterruptedException {
            return attempt.task().stage().index() > 0;
        }

        default void commitAttempt(AttemptId attempt) throws IOException {}
    }

    private final Workload workload;
    private final Scheduler scheduler;
    private final JobEventReporter reporter;
    private final Duration progressInterval;
    private final Duration latency;
    private final Map<AttemptId, Cancellable> timers = new HashMap<>();

    /** {@code latency} is the duration of a kill and of a commit. If it is zero, they are synchronous. */
    public VirtualTimeLauncher(
            Workload workload,
            Scheduler scheduler,
            JobEventReporter reporter,
            Duration progressInterval,
            Duration latency) {
        this.workload = workload;
        this.scheduler = scheduler;
        this.reporter = reporter;
        this.progressInterval = progressInterval;
        this.latency = latency;
    }

    @Override
    public void launchAttempt(AttemptId attempt, List<AttemptId> inputs) {
        reporter.reportLaunched(attempt);
        scheduleNextReport(attempt, Duration.ZERO, workload.getRunTime(attempt));
    }

    @Override
    public void killAttempt(AttemptId attempt) {
        Optional.ofNullable(timers.remove(attempt)).ifPresent(Cancellable::cancel);
        if (latency.isZero()) {
            reporter.reportContainerStopped(attempt);
        } else {
            scheduler.schedule(latency, () -> reporter.reportContainerStopped(attempt));
        }
    }

    @Override
    public void permitCommit(AttemptId attempt) {
        if (latency.isZero()) {
            commitAttempt(attempt);
        } else {
            timers.computeIfPresent(attempt, (_, _) -> scheduler.schedule(latency, () -> commitAttempt(attempt)));
        }
    }

    private void scheduleNextReport(AttemptId attempt, Duration elapsed, Duration runTime) {
        Duration nextElapsed = elapsed.plus(progressInterval);
        if (nextElapsed.compareTo(runTime) >= 0) {
            timers.put(attempt, scheduler.schedule(runTime.minus(elapsed), () -> finishAttempt(attempt)));
            return;
        }
        timers.put(attempt, scheduler.schedule(progressInterval, () -> {
            reporter.reportProgress(attempt, (double) nextElapsed.toNanos() / runTime.toNanos());
            scheduleNextReport(attempt, nextElapsed, runTime);
        }));
    }

    private void finishAttempt(AttemptId attempt) {
        try {
            if (workload.runAttempt(attempt)) {
                reporter.reportCommitPending(attempt);
            } else {
                reporter.reportDone(attempt);
            }
        } catch (IOException e) {
            reporter.reportFailure(attempt, e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            reporter.killJob();
        }
    }

    private void commitAttempt(AttemptId attempt) {
        try {
            workload.commitAttempt(attempt);
            reporter.reportDone(attempt);
        } catch (IOException e) {
            reporter.reportFailure(attempt, e.toString());
        }
    }
}
