package workbook.machines.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.machines.api.event.AttemptEventType.*;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.dispatch.Event;
import workbook.dispatch.ManualEventQueue;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.spi.JobEventReporter;

class ThreadPoolLauncherTest {
    private static final AttemptId ATTEMPT =
            new JobId(1).getStageId(0).getTaskId(0).getAttemptId(0);

    private final ManualEventQueue queue = new ManualEventQueue();
    private final Queue<Runnable> pendingTasks = new ArrayDeque<>();
    private final List<AttemptId> committed = new ArrayList<>();

    private ThreadPoolLauncher launchAttempt(AttemptAction action) {
        ThreadPoolLauncher launcher = new ThreadPoolLauncher(
                action,
                committed::add,
                pendingTasks::add,
                pendingTasks::add,
                new JobEventReporter(ATTEMPT.task().getJobId(), queue));
        launcher.launchAttempt(ATTEMPT, List.of());
        return launcher;
    }

    private List<Enum<?>> runPendingTasks() {
        while (!pendingTasks.isEmpty()) {
            pendingTasks.remove().run();
        }
        return queue.getPendingEvents().stream().<Enum<?>>map(Event::type).toList();
    }

    @Test
    void commitsOnlyWithAPermit() {
        ThreadPoolLauncher launcher = launchAttempt(attempt -> {});
        assertThat(runPendingTasks()).containsExactly(TA_CONTAINER_LAUNCHED, TA_COMMIT_PENDING);
        assertThat(committed).isEmpty();

        launcher.permitCommit(ATTEMPT);

        assertThat(runPendingTasks()).endsWith(TA_DONE);
        assertThat(committed).containsExactly(ATTEMPT);
    }

    @Test
    void neverRunsOrCommitsAnAttemptKilledWhileQueued() {
        ThreadPoolLauncher launcher = launchAttempt(attempt -> {});
        launcher.killAttempt(ATTEMPT);
        launcher.permitCommit(ATTEMPT);

        assertThat(runPendingTasks()).containsExactly(TA_CONTAINER_CLEANED);
        assertThat(committed).isEmpty();
    }

    @Test
    void killInterruptsTheAttemptAndReportsAfterItEnds() {
        List<ThreadPoolLauncher> launchers = new ArrayList<>();
        List<Object> observedByAction = new ArrayList<>();
        launchers.add(launchAttempt(attempt -> {
            launchers.get(0).killAttempt(attempt);
            observedByAction.add(Thread.currentThread().isInterrupted());
            observedByAction.add(queue.getPendingEvents().size());
        }));

        assertThat(runPendingTasks()).containsExactly(TA_CONTAINER_LAUNCHED, TA_CONTAINER_CLEANED);
        assertThat(observedByAction).containsExactly(true, 1);
        assertThat(Thread.interrupted())
                .as("the interrupt flag must be cleared before the thread's next attempt")
                .isFalse();
    }

    @Test
    void reportsAnExceptionAsANonFatalFailure() {
        ThreadPoolLauncher launcher = launchAttempt(attempt -> {
            throw new IOException("bad disk");
        });
        runPendingTasks();

        assertThat(queue.getPendingEvents())
                .endsWith(new AttemptEvent.Failure(ATTEMPT, TA_FAILMSG, "java.io.IOException: bad disk", false));
        assertThat(launcher.getFatalFailure()).isEmpty();
    }

    @Test
    void reportsAndRecordsAnErrorAsFatal() {
        Error error = new OutOfMemoryError();
        ThreadPoolLauncher launcher = launchAttempt(attempt -> {
            throw error;
        });
        runPendingTasks();

        assertThat(queue.getPendingEvents())
                .endsWith(new AttemptEvent.Failure(ATTEMPT, TA_FAILMSG, error.toString(), true));
        assertThat(launcher.getFatalFailure()).contains(error);
    }
}
