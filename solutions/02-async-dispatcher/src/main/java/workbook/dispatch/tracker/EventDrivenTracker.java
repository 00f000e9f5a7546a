package workbook.dispatch.tracker;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import workbook.calls.api.AttemptId;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventSink;

/**
 * Exercise 2.4: a non-blocking task tracker. Every call to {@code node} blocks, so it runs on an executor (rule 6), and
 * its result is posted as an event. The state is confined to the dispatcher thread (rule 7), so it needs no lock. An
 * operation that has been submitted to an executor is never cancelled. Nothing about an attempt is kept after it
 * completes. An exception from {@link Executor#execute} propagates to the dispatcher's error policy (rule 3): an
 * executor rejects a task only at shutdown, when no attempt can complete.
 */
public final class EventDrivenTracker implements EventHandler<TrackerEvent> {
    private final TaskNode node;
    private final Executor ioExecutor;
    private final Executor launchExecutor;
    private final EventSink events;
    // @drop fields 1
    private final Set<AttemptId> activeAttempts = new HashSet<>();
    // @end

    /**
     * Creates a tracker with no attempts.
     *
     * @param ioExecutor runs downloads and cleanups
     * @param launchExecutor runs launches, and has one thread per slot
     */
    public EventDrivenTracker(TaskNode node, Executor ioExecutor, Executor launchExecutor, EventSink events) {
        this.node = node;
        this.ioExecutor = ioExecutor;
        this.launchExecutor = launchExecutor;
        this.events = events;
    }

    @Override
    public void handle(TrackerEvent event) {
        switch (event) {
            case TrackerEvent.Assigned assigned -> startDownloads(assigned.assignment());
            case TrackerEvent.Downloaded downloaded -> launchAttempt(downloaded.attempt());
            case TrackerEvent.Finished finished ->
                completeAttempt(new AttemptCompletionEvent.Succeeded(finished.attempt()));
            case TrackerEvent.Failed failed ->
                completeAttempt(new AttemptCompletionEvent.Failed(failed.attempt(), failed.cause()));
            case TrackerEvent.Kill kill -> killAttempt(kill.attempt());
        }
    }

    /**
     * Runs {@code operation} on {@code executor}, then posts {@code successEvent}, or a {@link TrackerEvent.Failed} if
     * {@code operation} throws any {@link Throwable}. You may assume that {@code events.post} does not throw.
     */
    private void runAsync(
            Executor executor, AttemptId attempt, BlockingOperation operation, TrackerEvent successEvent) {
        // @todo offload 1 run an operation on an executor, and post its result
        // @say An exception thrown on an executor does not reach the submitter.
        executor.execute(() -> {
            try {
                operation.run();
                events.post(successEvent);
            } catch (Throwable cause) {
                events.post(new TrackerEvent.Failed(attempt, cause));
            }
        });
        // @end
    }

    /** Starts downloading the files in order, up to the first error. Success posts {@link TrackerEvent.Downloaded}. */
    private void startDownloads(TaskAssignment assignment) {
        // @todo download 1 start an attempt's downloads
        // @say Use runAsync to run the downloads on ioExecutor.
        AttemptId attempt = assignment.attempt();
        activeAttempts.add(attempt);
        BlockingOperation downloads = () -> {
            for (String file : assignment.files()) {
                node.downloadFile(attempt, file);
            }
        };
        // @part start-downloads
        runAsync(ioExecutor, attempt, downloads, new TrackerEvent.Downloaded(attempt));
        // @end
        // @end
    }

    /** Starts the launch of {@code attempt} in a slot. Success posts {@link TrackerEvent.Finished}. */
    private void launchAttempt(AttemptId attempt) {
        // @todo launch 2 launch an attempt whose files are downloaded
        // @say Use runAsync to run the launch on launchExecutor.
        if (activeAttempts.contains(attempt)) {
            runAsync(launchExecutor, attempt, () -> node.launchAttempt(attempt), new TrackerEvent.Finished(attempt));
        } else {
            completeAttempt(new AttemptCompletionEvent.Killed(attempt));
        }
        // @end
    }

    /** Starts the attempt's cleanup on the node, and posts {@code completion} after the cleanup ends. */
    private void completeAttempt(AttemptCompletionEvent completion) {
        // @todo end 2 clean up, then post the completion event
        // @say A call to node.cleanUpAttempt also blocks. It never throws.
        AttemptId attempt = completion.attempt();
        // @part completion
        AttemptCompletionEvent finalEvent =
                activeAttempts.remove(attempt) ? completion : new AttemptCompletionEvent.Killed(attempt);
        // @end
        // @part clean-up
        ioExecutor.execute(() -> {
            node.cleanUpAttempt(attempt);
            events.post(finalEvent);
        });
        // @end
        // @end
    }

    /**
     * Makes {@code attempt} complete as {@link AttemptCompletionEvent.Killed}, whatever the result of its download or
     * launch, and prevents a launch that has not been submitted yet. The cleanup starts only after the outstanding
     * result arrives (rule 8). Has no effect, now or later, if {@code attempt} is unknown or its cleanup has been
     * submitted.
     */
    private void killAttempt(AttemptId attempt) {
        // @todo kill 3 kill an attempt
        // @say Record the kill in a field, and check that field in the methods above.
        activeAttempts.remove(attempt);
        // @end
    }
}
