package workbook.actors.demo;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.Recipient;
import workbook.kit.RunFailedException;

/** Blocking waits for the demo's main thread, with a timeout in case the engine is faulty. */
final class DemoFutures {
    static final Duration TIMEOUT = Duration.ofSeconds(60);

    private DemoFutures() {}

    static <T> T awaitResult(Future<T> future, String description) throws InterruptedException {
        try {
            return future.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException timeout) {
            throw new RunFailedException("the demo timed out waiting for " + description, timeout);
        } catch (ExecutionException failed) {
            String reason =
                    Objects.requireNonNullElse(failed.getCause(), failed).getMessage();
            throw new RunFailedException("the demo failed while waiting for " + description + ": " + reason, failed);
        }
    }

    static <T> T askAndAwait(ActorSystem system, Recipient target, Object message, Class<T> replyType)
            throws InterruptedException {
        Object response = awaitResult(system.ask(target, message, TIMEOUT), "a reply from " + target.path());
        if (!replyType.isInstance(response)) {
            throw new RunFailedException(target.path() + " did not reply with " + replyType.getSimpleName());
        }
        return replyType.cast(response);
    }
}
