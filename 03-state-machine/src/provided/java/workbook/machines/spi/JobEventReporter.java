package workbook.machines.spi;

import static workbook.machines.api.event.AttemptEventType.*;
import static workbook.machines.api.event.JobEventType.*;

import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.dispatch.EventSink;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.table.InvalidStateTransitionException;

/**
 * Posts events from launchers, committers and clients to an app master. Thread-safe if the sink is thread-safe.
 *
 * <p>Call {@link #reportLaunched} before reporting an attempt's progress, commit request or success. Otherwise, reports
 * about an attempt may be delayed, duplicated or reordered.
 */
public final class JobEventReporter {
    private final JobId job;
    private final EventSink sink;

    public JobEventReporter(JobId job, EventSink sink) {
        this.job = job;
        this.sink = sink;
    }

    /** Reports that {@code attempt} has started on a thread or a worker. */
    public void reportLaunched(AttemptId attempt) {
        postAttemptEvent(attempt, TA_CONTAINER_LAUNCHED);
    }

    /** Reports the completed {@code fraction} of the attempt's work, from 0 to 1. */
    public void reportProgress(AttemptId attempt, double fraction) {
        sink.post(new AttemptEvent.ProgressUpdate(attempt, fraction));
    }

    /** Requests {@link ContainerLauncher#permitCommit} for {@code attempt}. A repeated request is answered again. */
    public void reportCommitPending(AttemptId attempt) {
        postAttemptEvent(attempt, TA_COMMIT_PENDING);
    }

    /** Reports that {@code attempt} has succeeded. An attempt with no output to commit needs no permit first. */
    public void reportDone(AttemptId attempt) {
        postAttemptEvent(attempt, TA_DONE);
    }

    /** Reports a failure that counts toward the task's maximum number of failures. */
    public void reportFailure(AttemptId attempt, String reason) {
        sink.post(new AttemptEvent.Failure(attempt, TA_FAILMSG, reason, false));
    }

    /** Reports a non-retryable failure, which fails the task and the job. */
    public void reportFatalFailure(AttemptId attempt, String reason) {
        sink.post(new AttemptEvent.Failure(attempt, TA_FAILMSG, reason, true));
    }

    /** Reports that the container of an unfinished attempt was stopped or lost. This does not count as a failure. */
    public void reportContainerStopped(AttemptId attempt) {
        postAttemptEvent(attempt, TA_CONTAINER_CLEANED);
    }

    /**
     * Reports that the output of a successful attempt is lost. This does not count as a failure. The task is
     * rescheduled immediately, and no further attempt of the next stage launches until it succeeds again.
     */
    public void reportOutputLost(AttemptId attempt) {
        postAttemptEvent(attempt, TA_KILL);
    }

    /**
     * Reports that {@code reader} stopped because it could not fetch the output of {@code source}. This counts as a
     * failure of the source's task, which is rescheduled. It does not count as a failure of the reader's task, whose
     * next attempt waits for the new output.
     */
    public void reportFetchFailure(AttemptId reader, AttemptId source) {
        sink.post(new AttemptEvent.Failure(source, TA_TOO_MANY_FETCH_FAILURE, "its output could not be read", false));
        reportContainerStopped(reader);
    }

    public void reportJobCommitted() {
        postJobEvent(JOB_COMMIT_COMPLETED);
    }

    public void reportCommitFailure(String reason) {
        sink.post(new JobEvent.CommitFailed(job, reason));
    }

    public void reportJobAborted() {
        postJobEvent(JOB_ABORT_COMPLETED);
    }

    /** Adds {@code message} to the diagnostics of the job's report. */
    public void reportDiagnostic(String message) {
        sink.post(new JobEvent.DiagnosticUpdate(job, message));
    }

    public void killJob() {
        postJobEvent(JOB_KILL);
    }

    /** Makes the speculator search for a straggler. Call it about once per second. */
    public void scanForStragglers() {
        sink.post(new SpeculatorEvent.ScanForStragglers());
    }

    /** Reports that the task or attempt {@code id} received an invalid event, which ends the job in {@code ERROR}. */
    public void reportInvalidEvent(Object id, InvalidStateTransitionException invalid) {
        reportDiagnostic(id + ": " + invalid.getMessage());
        postJobEvent(INTERNAL_ERROR);
    }

    private void postAttemptEvent(AttemptId attempt, AttemptEventType type) {
        sink.post(new AttemptEvent.SimpleEvent(attempt, type));
    }

    private void postJobEvent(JobEventType type) {
        sink.post(new JobEvent.SimpleEvent(job, type));
    }
}
