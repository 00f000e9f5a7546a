package workbook.calls;

import java.util.List;
import java.util.concurrent.ThreadFactory;
import workbook.calls.tracker.Assignment;
import workbook.calls.tracker.Outcome;
import workbook.calls.tracker.Slots;
import workbook.calls.tracker.TaskCall;
import workbook.calls.tracker.TaskRunner;
import workbook.calls.tracker.TaskTracker;
import workbook.kit.Todo;

/**
 * Exercise 1.4, steps 3 and 4: a task tracker that gives each attempt a thread of its own, so that one attempt's wait
 * is no one else's. Any thread may call it.
 */
public final class ThreadedTaskTracker implements TaskTracker {
    private final TaskRunner runner;
    private final Slots slots;
    private final ThreadFactory threads;

    /** Every thread comes from {@code threads}, whose owner stops those that are left after an interrupt. */
    public ThreadedTaskTracker(TaskRunner runner, Slots slots, ThreadFactory threads) {
        this.runner = runner;
        this.slots = slots;
        this.threads = threads;
    }

    /**
     * Waits for a slot, and only then makes a thread for the work, starts it and returns it. The slot is given back
     * when the work ends, however it ends (rule 7). If the thread cannot be created or started, the slot is released
     * and the exception or {@link Error} propagates to the caller.
     */
    public Thread startInSlot(Runnable work) throws InterruptedException {
        // TODO 1.4, step 3: Which thread takes the slot, and which gives it back? About 15 lines.
        throw new Todo("1.4", "start the work on a thread that holds a slot");
    }

    /**
     * Starts the attempts in order, each as soon as a slot is free, and returns their outcomes in the same order once
     * all have ended. If the runner throws, this throws the same exception, but still only once all have ended (rule
     * 8). Only an interrupt makes it leave sooner.
     *
     * <p>If {@link #startInSlot} throws, no later attempt is started, and the exception propagates once the started
     * ones have ended. When there are several exceptions, one is thrown and the others are added to it as suppressed:
     * see {@link TaskCall#addSuppressedTo}.
     */
    @Override
    public List<Outcome> runAll(List<Assignment> assignments) throws InterruptedException {
        // TODO 1.4, step 4: A TaskCall carries an outcome or an exception from one thread to another. About 24 lines.
        throw new Todo("1.4", "start every attempt, then wait for them all");
    }
}
