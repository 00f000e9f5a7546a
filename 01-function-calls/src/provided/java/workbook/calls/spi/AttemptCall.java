package workbook.calls.spi;

import org.jspecify.annotations.Nullable;

/**
 * A call to a {@link TaskRunner} that runs on one thread, and whose result another thread reads. A thread cannot return
 * a value or throw to the thread that started it, so this class stores the result or the exception.
 */
public final class AttemptCall implements Runnable {
    private final TaskRunner runner;
    private final TaskAssignment assignment;
    private volatile @Nullable AttemptResult result;
    private volatile @Nullable Throwable failure;

    public AttemptCall(TaskRunner runner, TaskAssignment assignment) {
        this.runner = runner;
        this.assignment = assignment;
    }

    /** Calls the runner, and stores its result or exception. Never throws. */
    @Override
    public void run() {
        try {
            result = runner.run(assignment);
        } catch (InterruptedException | RuntimeException | Error e) {
            failure = e;
        }
    }

    /** Returns the call's result, or throws its exception. Does not wait for the call to complete. */
    public AttemptResult getResult() throws InterruptedException {
        switch (failure) {
            case InterruptedException interrupt -> throw interrupt;
            case RuntimeException exception -> throw exception;
            case Error error -> throw error;
            case null, default -> {}
        }
        if (result == null) {
            throw new IllegalStateException(
                    "Rule 8: the result of " + assignment.attempt() + " was read before its thread had ended");
        }
        return result;
    }

    /** Adds what the call threw to {@code primary} as suppressed, unless it threw nothing or {@code primary} itself. */
    public void addSuppressedTo(Throwable primary) {
        Throwable failure = this.failure;
        if (failure != null && !failure.equals(primary)) {
            primary.addSuppressed(failure);
        }
    }
}
