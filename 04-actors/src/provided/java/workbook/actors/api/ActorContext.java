package workbook.actors.api;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import workbook.kit.time.Clock;
import workbook.kit.trace.Trace;

/** An actor's interface to its system. Confined to the actor: its constructor, lifecycle callbacks and handlers. */
public interface ActorContext extends ActorRefFactory {
    ActorRef self();

    /** Returns the sender of the current message, or the dead letters ref if the message has no sender. */
    ActorRef sender();

    ActorRef parent();

    TimerScheduler timers();

    Clock getClock();

    Trace getTrace();

    /** Passes later messages to {@code next}. {@code become(this)} or a restart restores the initial behavior. */
    void become(Behavior next);

    /** Publishes {@link SystemEvent.UnhandledMessage}. */
    void unhandled(Object message);

    /**
     * Requests one {@link Terminated} message when {@code actor} stops, even if it has already stopped. Only local
     * actors can be watched. For a remote one, use heartbeats and {@link SystemEvent.Disassociated}.
     */
    void watch(ActorRef actor);

    /** Cancels a watch. No {@link Terminated} is delivered afterwards, even if one is already in the mailbox. */
    void unwatch(ActorRef actor);

    /** Delivers events of {@code eventType} to this actor until it stops. Idempotent. */
    void subscribe(Class<? extends SystemEvent> eventType);

    /**
     * Runs {@code operation} on the host's I/O executor and sends its result to this actor, with no sender. If it
     * throws, sends the result of {@code onFailure} instead. Neither may access the actor's fields or context.
     */
    void runBlocking(Callable<?> operation, Function<Throwable, ?> onFailure);

    /** Sends this actor the result of {@code future}, or {@code onFailure} applied to the cause of its failure. */
    default void pipeToSelf(CompletionStage<?> future, Function<Throwable, ?> onFailure) {
        ActorRef self = self();
        future.whenComplete((result, failure) -> {
            if (failure == null) {
                self.tell(result);
            } else {
                Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
                self.tell(onFailure.apply(cause == null ? failure : cause));
            }
        });
    }
}
