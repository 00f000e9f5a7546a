package workbook.integrations.benchmarks.machines;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.StageOperation;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.ManualEventQueue;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.kit.RunFailedException;
import workbook.machines.api.event.JobState;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppContext;
import workbook.machines.spi.AppMasterListener;
import workbook.machines.spi.ContainerLauncher;
import workbook.machines.spi.JobCommitter;
import workbook.machines.spi.JobEventReporter;

/** Records the transitions of a job on the app master of module 03, with fake containers that fail at random. */
public final class JobRecorder implements Supplier<String>, ContainerLauncher, JobCommitter {
    private static final JobId ID = new JobId(1);
    private static final List<Stage> STAGES = List.of(
            new Stage(ID.getStageId(0), StageOperation.MAP, 1_000),
            new Stage(ID.getStageId(1), StageOperation.REDUCE, 100));
    private static final int ATTEMPTS_PER_FAILURE = 20;

    private final ManualEventQueue queue = new ManualEventQueue();
    private final JobEventReporter reporter = new JobEventReporter(ID, queue);
    private final Random random = new Random(1);

    /** Runs the job, and returns one line per transition: event type class, machine id, event type and new state. */
    @Override
    public String get() {
        StringBuilder lines = new StringBuilder();
        runJob((id, from, on, to) ->
                lines.append(on.getDeclaringClass().getName() + " " + id + " " + on.name() + " " + to.name() + "\n"));
        return lines.toString();
    }

    private void runJob(AppMasterListener listener) {
        List<JobState> finalStates = new ArrayList<>();
        EventHandlerRegistry registry = DispatchComponentFactory.createRegistry();
        AppContext appContext = new AppContext(
                this, this, AppContext.NO_SPECULATION, listener, report -> finalStates.add(report.state()));
        MachineComponentFactory.startAppMaster(ID, STAGES, registry, queue, appContext);
        queue.drainTo(registry);
        if (!finalStates.equals(List.of(JobState.SUCCEEDED))) {
            throw new RunFailedException("expected the recorded job to succeed, but its states were " + finalStates);
        }
    }

    @Override
    public void launchAttempt(AttemptId attempt, List<AttemptId> inputs) {
        reporter.reportLaunched(attempt);
        reporter.reportProgress(attempt, 0.5);
        if (random.nextInt(ATTEMPTS_PER_FAILURE) == 0) {
            reporter.reportFailure(attempt, "injected failure");
        } else if (inputs.isEmpty()) {
            reporter.reportDone(attempt);
        } else {
            reporter.reportCommitPending(attempt);
        }
    }

    @Override
    public void permitCommit(AttemptId attempt) {
        reporter.reportDone(attempt);
    }

    @Override
    public void killAttempt(AttemptId attempt) {
        reporter.reportContainerStopped(attempt);
    }

    @Override
    public void commitJob(List<AttemptId> outputs) {
        reporter.reportJobCommitted();
    }

    @Override
    public void abortJob() {
        reporter.reportJobAborted();
    }
}
