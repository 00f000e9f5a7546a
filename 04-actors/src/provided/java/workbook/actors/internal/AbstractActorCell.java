package workbook.actors.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorContext;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSelection;
import workbook.actors.api.BlockingCalls;
import workbook.actors.api.Props;
import workbook.actors.api.Recipient;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.TimerScheduler;
import workbook.actors.spi.Envelope;
import workbook.kit.time.Clock;
import workbook.kit.trace.Trace;

/**
 * Holds the instance of one actor and is its context. Exercise 4.3 implements the abstract methods; the others delegate
 * to the runtime. Confined to the actor, except for {@link #tell}.
 */
public abstract class AbstractActorCell implements ActorContext {
    private final LocalActorRef owner;

    protected AbstractActorCell(LocalActorRef owner) {
        this.owner = owner;
    }

    /** Implements {@link ActorRef#tell}. Thread-safe. */
    public abstract void tell(Object message, @Nullable ActorRef sender);

    /**
     * Creates and starts an instance: when the actor starts, and after {@link #stopInstance} on each restart. If it
     * throws, the actor stops, so it is not called again.
     */
    public abstract void startInstance() throws Exception;

    /** Handles one envelope from the mailbox. */
    public abstract void invoke(Envelope envelope) throws Exception;

    /** Stops the current instance, if there is one. */
    public abstract void stopInstance() throws Exception;

    /**
     * Returns the instance that has started and not yet stopped. During {@code preStart} and {@code postStop}, the
     * result may be either that instance or empty.
     */
    public abstract Optional<Actor> getInstance();

    /** Adds {@code envelope} to this actor's mailbox. Thread-safe. */
    protected final void enqueue(Envelope envelope) {
        owner.enqueue(envelope);
    }

    /** Publishes {@code event} on the system's event stream. */
    protected final void publishEvent(SystemEvent event) {
        owner.getSystem().getEventStream().publish(event);
    }

    /** Returns the ref that publishes every message as a dead letter. */
    protected final ActorRef getDeadLetters() {
        return owner.getSystem().getDeadLetters();
    }

    @Override
    public final ActorRef self() {
        return owner;
    }

    @Override
    public final ActorRef parent() {
        return owner.getParent();
    }

    @Override
    public final TimerScheduler timers() {
        return owner.getLazyState().getTimers();
    }

    @Override
    public final Clock getClock() {
        return owner.getSystem().getHost().clock();
    }

    @Override
    public final Trace getTrace() {
        return owner.getSystem().getHost().trace();
    }

    @Override
    public final void watch(ActorRef actor) {
        owner.getLazyState().watch(actor);
    }

    @Override
    public final void unwatch(ActorRef actor) {
        owner.getLazyState().unwatch(actor);
    }

    @Override
    public final void subscribe(Class<? extends SystemEvent> eventType) {
        owner.getLazyState().subscribe(eventType);
    }

    @Override
    public final void runBlocking(Callable<?> operation, Function<Throwable, ?> onFailure) {
        owner.getSystem().getHost().io().execute(() -> owner.tell(BlockingCalls.callForMessage(operation, onFailure)));
    }

    @Override
    public final ActorRef actorOf(Props props) {
        return owner.spawnChild(props, null);
    }

    @Override
    public final ActorRef actorOf(Props props, String name) {
        return owner.spawnChild(props, requireNonNull(name, "name"));
    }

    @Override
    public final ActorSelection actorSelection(ActorPath path) {
        return owner.getSystem().actorSelection(path);
    }

    @Override
    public final ActorSelection actorSelection(String path) {
        return owner.getSystem().createSelection(owner, path);
    }

    @Override
    public final void stop(ActorRef actor) {
        owner.getSystem().stop(actor);
    }

    @Override
    public final CompletableFuture<Object> ask(Recipient target, Object message, Duration timeout) {
        return owner.getSystem().ask(target, message, timeout);
    }
}
