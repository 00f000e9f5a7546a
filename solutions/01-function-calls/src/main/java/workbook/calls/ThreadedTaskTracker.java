package workbook.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import workbook.calls.spi.AttemptCall;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.SlotLimiter;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskRunner;
import workbook.calls.spi.TaskTracker;

/**
 * Exercise 1.4, steps 3 and 4: a task tracker that runs each attempt on its own thread, so that a blocked attempt does
 * not delay the others. Thread-safe.
 */
public final class ThreadedTaskTracker implements TaskTracker {
    private final TaskRunner runner;
    private final SlotLimiter slots;
    private final ThreadFactory threadFactory;

    /** The owner of {@code threadFactory}, which creates every thread, stops those that remain after an interrupt. */
    public ThreadedTaskTracker(TaskRunner runner, SlotLimiter slots, ThreadFactory threadFactory) {
        this.runner = runner;
        this.slots = slots;
        this.threadFactory = threadFactory;
    }

    /**
     * Acquires a slot, then creates, starts and returns a thread that runs {@code task}. The slot is released when
     * {@code task} returns or throws (rule 7). If the thread cannot be created or started, the slot is released and the
     * exception or {@link Error} propagates to the caller.
     */
    public Thread startInSlot(Runnable task) throws InterruptedException {
        // @todo start 3 start the task on a thread that holds a slot
        // @say Which thread acquires the slot, and which thread releases it?
        slots.acquire();
        try {
            Thread thread = threadFactory.newThread(() -> {
                try {
                    task.run();
                } finally {
                    slots.release();
                }
            });
            thread.start();
            return thread;
        } catch (RuntimeException | Error startFailure) {
            slots.release();
            throw startFailure;
        }
        // @end
    }

    /**
     * Starts the attempts in order, each as soon as a slot is free, waits until their threads have terminated, and
     * returns their results in the same order. An exception from {@code runner}, even an {@link InterruptedException},
     * is rethrown after that wait (rule 8). Only an interrupt of the caller ends a wait early.
     *
     * <p>If {@link #startInSlot} throws, no later attempt is started, and the exception propagates once the started
     * ones have ended. When there are several exceptions, one is thrown and the others are added to it as suppressed,
     * even if an interrupt ends the wait: see {@link AttemptCall#addSuppressedTo}.
     */
    @Override
    public List<AttemptResult> runAll(List<TaskAssignment> assignments) throws InterruptedException {
        // @todo run-all 4 start every attempt, then wait for them all
        // @say An AttemptCall passes a result or an exception between threads.
        List<AttemptCall> calls = assignments.stream()
                .map(assignment -> new AttemptCall(runner, assignment))
                .toList();
        List<Thread> started = new ArrayList<>();
        try {
            // @part start-and-join
            for (AttemptCall call : calls) {
                started.add(startInSlot(call));
            }
            joinAll(started);
            // @end
            List<AttemptResult> results = new ArrayList<>();
            for (AttemptCall call : calls) {
                results.add(call.getResult());
            }
            return results;
        } catch (RuntimeException | Error failure) {
            // @part join-after-failure
            // If startInSlot threw, earlier attempts may still be running.
            try {
                joinAll(started);
            } catch (InterruptedException interrupt) {
                failure.addSuppressed(interrupt);
                Thread.currentThread().interrupt();
            }
            // @end
            // @part add-suppressed
            calls.forEach(call -> call.addSuppressedTo(failure));
            // @end
            throw failure;
        } catch (InterruptedException interrupt) {
            calls.forEach(call -> call.addSuppressedTo(interrupt));
            throw interrupt;
        }
        // @end
    }

    // @drop join-all 4
    private static void joinAll(List<Thread> started) throws InterruptedException {
        for (Thread thread : started) {
            thread.join();
        }
    }
    // @end
}
