package workbook.actors;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Recipient;
import workbook.actors.spi.AskSupport;
import workbook.actors.spi.TempRefRegistry;
import workbook.kit.time.Cancellable;
import workbook.kit.time.Scheduler;

/**
 * Exercise 4.5. Sends a request and returns a future of the reply. Thread-safe: the caller, the reply and the timeout
 * may each be on a different thread, so keep the state of an ask in local variables. Assume that {@code tempRefs} and
 * {@code scheduler} never throw.
 */
public final class AskPattern implements AskSupport {
    private final TempRefRegistry tempRefs;
    private final Scheduler scheduler;

    public AskPattern(TempRefRegistry tempRefs, Scheduler scheduler) {
        this.tempRefs = tempRefs;
        this.scheduler = scheduler;
    }

    /**
     * Sends {@code message} with a new temporary ref as its sender, without blocking.
     *
     * <p>Rule 12: the future completes once: with the first reply or, when {@code scheduler} signals {@code timeout},
     * with a {@link TimeoutException} whose message contains the path of {@code target}. Any other reply is a dead
     * letter.
     *
     * <p>Rule 13: on any completion, including cancellation, the temporary ref is unregistered and the timeout task is
     * cancelled. That also holds if {@code target.tell} throws, as for a null {@code message}; the exception
     * propagates.
     */
    @Override
    public CompletableFuture<Object> ask(Recipient target, Object message, Duration timeout) {
        // @swap create-temp-ref 1
        // @with // TODO 4.5, step 1: Create a future, and a temporary ref that completes it. About 2 lines.
        // @with // The rest of step 1 is at the end of this method.
        CompletableFuture<Object> reply = new CompletableFuture<>();
        ActorRef tempRef = tempRefs.registerTempRef(reply::complete);
        // @end
        // @swap timeout 2
        // @with // TODO 4.5, step 2: Schedule a task that fails the future after timeout. About 4 lines.
        Cancellable timeoutTask = scheduler.schedule(timeout, () -> {
            String description = "No reply from " + target.path() + " in " + timeout.toMillis() + " ms";
            reply.completeExceptionally(new TimeoutException(description));
        });
        // @end
        // @swap clean-up 3
        // @with // TODO 4.5, step 3: On any completion, cancel the task and unregister the ref. About 4 lines.
        var _ = reply.whenComplete((_, _) -> {
            timeoutTask.cancel();
            tempRefs.unregisterTempRef(tempRef);
        });
        // @end
        // @todo send 1 send the request
        // @say Send from the temporary ref and return the future.
        // @say The reply may arrive before tell returns.
        try {
            target.tell(message, tempRef);
        } catch (RuntimeException | Error sendFailure) {
            // The caller never gets the future, so complete it here to run the clean-up.
            reply.completeExceptionally(sendFailure);
            throw sendFailure;
        }
        return reply;
        // @end
    }
}
