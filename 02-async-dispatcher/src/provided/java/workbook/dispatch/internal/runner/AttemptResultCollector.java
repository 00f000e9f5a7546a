package workbook.dispatch.internal.runner;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import workbook.calls.spi.AttemptResult;
import workbook.dispatch.tracker.AttemptCompletionEvent;
import workbook.kit.RunFailedException;

/** Collects attempts' results on the dispatcher thread, for a caller that waits for all of them. */
final class AttemptResultCollector {
    private final AttemptResult[] results;
    private final CompletableFuture<List<AttemptResult>> completion = new CompletableFuture<>();
    private int remainingCount;

    AttemptResultCollector(int count) {
        results = new AttemptResult[count];
        remainingCount = count;
    }

    /** Records the result at {@code index}. Called once per index, on the dispatcher thread. */
    void recordResult(int index, AttemptCompletionEvent event) {
        switch (event) {
            case AttemptCompletionEvent.Succeeded(var attempt) ->
                setResult(index, new AttemptResult.Succeeded(attempt));
            case AttemptCompletionEvent.Failed(var attempt, IOException cause) ->
                setResult(index, new AttemptResult.Failed(attempt, cause));
            case AttemptCompletionEvent.Failed failed -> abort(failed.cause());
            case AttemptCompletionEvent.Killed(var attempt) ->
                abort(new RunFailedException(attempt + " was reported as killed, but no Kill event was posted"));
        }
    }

    private void setResult(int index, AttemptResult result) {
        results[index] = result;
        remainingCount--;
        if (remainingCount == 0) {
            completion.complete(List.of(results));
        }
    }

    /** Makes {@link #awaitResults} throw because of {@code cause}, which is not retryable. Thread-safe. */
    void abort(Throwable cause) {
        completion.completeExceptionally(cause);
    }

    List<AttemptResult> awaitResults() throws InterruptedException {
        try {
            return results.length == 0 ? List.of() : completion.get();
        } catch (ExecutionException aborted) {
            switch (aborted.getCause()) {
                case RuntimeException exception -> throw exception;
                case Error error -> throw error;
                case null, default ->
                    throw new RunFailedException("an attempt was aborted by " + aborted.getCause(), aborted);
            }
        }
    }
}
