package workbook.integrations.benchmarks.harness;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import workbook.kit.RunFailedException;
import workbook.kit.Todo;

/**
 * Lets a benchmark wait for a result from other threads and verify it. Create it before the code under test, because it
 * also reports a {@link Todo} or an uncaught exception from any thread. Thread-safe.
 */
public final class ResultLatch {
    private static final int TIMEOUT_SECONDS = 30;

    private final BlockingQueue<Object> outcomes = new LinkedBlockingQueue<>();

    public ResultLatch() {
        Todo.setListener(this::completeExceptionally);
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> completeExceptionally(error));
    }

    public void complete(long result) {
        outcomes.add(result);
    }

    public void completeExceptionally(Throwable error) {
        outcomes.add(error);
    }

    /** Waits for the next result, and throws {@link RunFailedException} unless it equals {@code expected}. */
    public void awaitResult(long expected) throws InterruptedException {
        String failure = switch (outcomes.poll(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
            case null -> "timed out after " + TIMEOUT_SECONDS + " s waiting for the workload's result";
            case Todo todo -> String.valueOf(todo.getMessage());
            case Throwable error -> "the code under test threw " + error;
            case Object actual ->
                actual.equals(expected) ? null : "incorrect result: expected " + expected + ", but was " + actual;
        };
        if (failure != null) {
            throw new RunFailedException(failure);
        }
    }
}
