package workbook.actors.api;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import java.util.function.Function;

/** The implementation of {@link ActorContext#runBlocking} that all engines share. */
public final class BlockingCalls {
    private BlockingCalls() {}

    /** Calls {@code operation} on this thread and returns its result, or that of {@code onFailure} if it throws. */
    public static Object callForMessage(Callable<?> operation, Function<Throwable, ?> onFailure) {
        try {
            return requireNonNull(operation.call(), "The operation of runBlocking returned null");
        } catch (Throwable failure) { // Includes Error, or the actor would never receive a result.
            if (failure instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            return onFailure.apply(failure);
        }
    }
}
