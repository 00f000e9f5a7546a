package workbook.machines.internal.local;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.machines.spi.ContainerLauncher;
import workbook.machines.spi.JobEventReporter;

/** Runs each attempt on an executor thread. Call its {@link ContainerLauncher} methods on the dispatcher thread. */
final class ThreadPoolLauncher implements ContainerLauncher {
    private final AttemptAction runAction;
    private final AttemptAction commitAction;
    private final Executor taskExecutor;
    private final Executor commitExecutor;
    private final JobEventReporter reporter;
    private final Map<AttemptId, Container> containers = new HashMap<>();
    private final AtomicReference<@Nullable Throwable> fatalFailure = new AtomicReference<>();

    /** Commits use a separate {@code commitExecutor}, so that they do not queue behind a stage's other attempts. */
    ThreadPoolLauncher(
            AttemptAction runAction,
            AttemptAction commitAction,
            Executor taskExecutor,
            Executor commitExecutor,
            JobEventReporter reporter) {
        this.runAction = runAction;
        this.commitAction = commitAction;
        this.taskExecutor = taskExecutor;
        this.commitExecutor = commitExecutor;
        this.reporter = reporter;
    }

    @Override
    public void launchAttempt(AttemptId attempt, List<AttemptId> inputs) {
        Container container = getContainer(attempt);
        AttemptAction reportAndRun = id -> {
            reporter.reportLaunched(id);
            runAction.run(id);
        };
        taskExecutor.execute(() -> container.run(reportAndRun, reporter::reportCommitPending));
    }

    @Override
    public void permitCommit(AttemptId attempt) {
        Container container = getContainer(attempt);
        commitExecutor.execute(() -> container.run(commitAction, reporter::reportDone));
    }

    @Override
    public void killAttempt(AttemptId attempt) {
        getContainer(attempt).kill();
    }

    /** Returns the first non-retryable failure. Thread-safe. */
    Optional<Throwable> getFatalFailure() {
        return Optional.ofNullable(fatalFailure.get());
    }

    private Container getContainer(AttemptId attempt) {
        return containers.computeIfAbsent(attempt, Container::new);
    }

    /** The monitor ensures that {@code kill} interrupts this attempt, and not the next one on the same thread. */
    private final class Container {
        private final AttemptId attempt;
        private @Nullable Thread thread;
        private boolean killed;

        Container(AttemptId attempt) {
            this.attempt = attempt;
        }

        void run(AttemptAction action, Consumer<AttemptId> onSuccess) {
            if (tryAttachThread()) {
                detachThreadAndReport(runAction(action, onSuccess));
            }
        }

        synchronized void kill() {
            killed = true;
            if (thread == null) {
                reporter.reportContainerStopped(attempt);
            } else {
                thread.interrupt();
            }
        }

        private synchronized boolean tryAttachThread() {
            thread = killed ? null : Thread.currentThread();
            return !killed;
        }

        private synchronized void detachThreadAndReport(Consumer<AttemptId> report) {
            thread = null;
            if (killed) {
                Thread.interrupted();
                reporter.reportContainerStopped(attempt);
            } else {
                report.accept(attempt);
            }
        }

        private Consumer<AttemptId> runAction(AttemptAction action, Consumer<AttemptId> onSuccess) {
            try {
                action.run(attempt);
                return onSuccess;
            } catch (InvalidInputException | RunFailedException | Error fatalError) {
                fatalFailure.compareAndSet(null, fatalError);
                return id -> reporter.reportFatalFailure(id, fatalError.toString());
            } catch (IOException | InterruptedException | RuntimeException failure) {
                return id -> reporter.reportFailure(id, failure.toString());
            }
        }
    }
}
