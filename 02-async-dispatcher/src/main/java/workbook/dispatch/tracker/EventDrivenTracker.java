package workbook.dispatch.tracker;

import java.util.concurrent.Executor;
import workbook.calls.api.AttemptId;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventSink;
import workbook.kit.Todo;

/**
 * Exercise 2.4: a task tracker that never waits. Every call to the node blocks, so each runs on a pool (rule 6), and
 * its result comes back as an event. Only the dispatcher's thread reads or changes this object's state (rule 7), so it
 * needs no lock. Work that has been handed to a pool always runs to its end.
 */
public final class EventDrivenTracker implements EventHandler<TrackerEvent> {
    private final TaskNode node;
    private final Executor ioExecutor;
    private final Executor launchExecutor;
    private final EventSink events;

    /**
     * Makes a tracker with no attempts.
     *
     * @param ioExecutor the pool for downloads and clean-ups
     * @param launchExecutor the pool for launches, with a thread for each attempt that may run at once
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

    /** Runs the work on the pool, then posts {@code successEvent}; or a {@link TrackerEvent.Failed} if it throws anything. */
    private void runAsync(
            Executor executor, AttemptId attempt, BlockingOperation operation, TrackerEvent successEvent) {
        // TODO 2.4, step 1: Nobody is there to catch what a pool's task throws. About 9 lines.
        throw new Todo("2.4", "run work on a pool, and post its result");
    }

    /** Has the files downloaded in order, which ends in {@link TrackerEvent.Downloaded}. The first error ends it. */
    private void startDownloads(TaskAssignment assignment) {
        // TODO 2.4, step 1: Offload the downloads to the io pool. About 8 lines.
        throw new Todo("2.4", "start an attempt's downloads");
    }

    /** Has the attempt launched in a slot, which ends in {@link TrackerEvent.Finished}. */
    private void launchAttempt(AttemptId attempt) {
        // TODO 2.4, step 2: Offload the launch to the slots pool. About 5 lines.
        throw new Todo("2.4", "launch an attempt whose files have arrived");
    }

    /** Has the node clean up after the attempt, and only then posts its report. */
    private void completeAttempt(AttemptCompletionEvent completion) {
        // TODO 2.4, step 2: Cleaning up blocks too. It never throws. About 6 lines.
        throw new Todo("2.4", "clean up, then report");
    }

    /**
     * Makes the attempt end as {@link AttemptCompletionEvent.Killed}, whatever its download or launch comes to, and keeps a launch from
     * being started. The clean-up waits for the result that is still to come (rule 8). A kill for an attempt that is
     * unknown, or whose clean-up has been started, changes nothing and is not remembered.
     */
    private void killAttempt(AttemptId attempt) {
        // TODO 2.4, step 3: Note the kill in a field, and go back to the methods above to act on it. About 1 line.
        throw new Todo("2.4", "kill an attempt");
    }
}
