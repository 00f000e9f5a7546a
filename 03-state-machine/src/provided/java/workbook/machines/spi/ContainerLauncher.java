package workbook.machines.spi;

import java.util.List;
import workbook.calls.api.AttemptId;

/**
 * Runs attempts in containers. Every method is called on the dispatcher thread and must not block. Results are reported
 * through {@link JobEventReporter}.
 */
public interface ContainerLauncher {
    /**
     * Runs {@code attempt} when a slot is available. Called at most once per attempt, and only while all output of the
     * previous stage is available.
     *
     * @param inputs the attempts whose output {@code attempt} reads, in task order; empty in the first stage
     */
    void launchAttempt(AttemptId attempt, List<AttemptId> inputs);

    /**
     * Stops an attempt that was passed to {@link #launchAttempt}. Must always lead to
     * {@link JobEventReporter#reportContainerStopped}, even if {@code attempt} is queued, finished or unreachable,
     * because the job waits for that event.
     */
    void killAttempt(AttemptId attempt);

    /**
     * Allows {@code attempt} to commit its output, in response to {@link JobEventReporter#reportCommitPending}. An
     * attempt that is denied the permit is killed instead. Has no effect after {@link #killAttempt}.
     */
    void permitCommit(AttemptId attempt);
}
