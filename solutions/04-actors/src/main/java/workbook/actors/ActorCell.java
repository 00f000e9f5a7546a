package workbook.actors;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Behavior;
import workbook.actors.api.Props;
import workbook.actors.api.SystemEvent;
import workbook.actors.internal.AbstractActorCell;
import workbook.actors.internal.LocalActorRef;
import workbook.actors.spi.Envelope;

/**
 * Exercise 4.3. Creates, invokes and stops the instance of one actor. Except for {@link #tell}, the mailbox calls one
 * method at a time. Do not catch the actor's exceptions: the caller reports them to the supervisor.
 */
public final class ActorCell extends AbstractActorCell {
    private final Props props;
    // @drop state 1
    private @Nullable Actor actor;
    private @Nullable Behavior behavior;
    private @Nullable ActorRef sender;
    // @end

    public ActorCell(LocalActorRef owner, Props props) {
        super(owner);
        this.props = props;
    }

    /** Enqueues {@code message}. If it is null, throws {@link NullPointerException} on the sender's thread. */
    @Override
    public void tell(Object message, @Nullable ActorRef from) {
        // @todo tell 1 enqueue the message
        // @say Enqueue an Envelope. This runs on the sender's thread: access no field.
        enqueue(new Envelope(requireNonNull(message, "message"), from));
        // @end
    }

    /** Rule 6: constructor, then {@code preStart}. If either throws, no instance is stored or gets {@code postStop}. */
    @Override
    public void startInstance() throws Exception {
        // @todo start 1 create and start the instance
        // @say To run the constructor with this cell as its context, call props.newActor(this).
        Actor instance = props.newActor(this);
        instance.preStart();
        actor = instance;
        // @end
    }

    @Override
    public Optional<Actor> getInstance() {
        // @todo instance 1 return the instance
        // @say Return empty before startInstance and after stopInstance.
        return Optional.ofNullable(actor);
        // @end
    }

    /**
     * Passes the message to the current behavior. Rule 8: with no instance, publishes a dead letter instead, whose
     * recipient is {@code self().path()} and whose reason is any text.
     */
    @Override
    public void invoke(Envelope envelope) throws Exception {
        // @drop dead-letter 3
        if (actor == null) {
            publishEvent(new SystemEvent.DeadLetter(envelope.message(), self().path(), "the actor has stopped"));
            return;
        }
        // @end
        // @todo deliver 1 pass the message to the actor
        // @say Make sender() return envelope.sender() only while the handler runs.
        sender = envelope.sender();
        try {
            (behavior == null ? actor : behavior).receive(envelope.message());
        } finally {
            sender = null;
        }
        // @end
    }

    /** Rule 7: returns the current message's sender; {@link #getDeadLetters} if it has none or outside a handler. */
    @Override
    public ActorRef sender() {
        // @todo sender 1 return the sender of the current message
        // @say Never return null.
        return sender == null ? getDeadLetters() : sender;
        // @end
    }

    /** Sets the behavior for this instance's later messages. The constructor or {@code preStart} may call it. */
    @Override
    public void become(Behavior next) {
        // @todo become 2 switch the behavior
        // @say Store next, and use it in invoke. Actor itself implements Behavior.
        behavior = next;
        // @end
    }

    @Override
    public void unhandled(Object message) {
        // @todo unhandled 2 publish the unhandled message
        // @say Publish a SystemEvent.UnhandledMessage. It is not a failure.
        publishEvent(new SystemEvent.UnhandledMessage(message, self().path()));
        // @end
    }

    /**
     * Calls {@code postStop} once. Discards the instance and its behavior, even if {@code postStop} throws or calls
     * {@link #become}.
     */
    @Override
    public void stopInstance() throws Exception {
        // @todo end 3 stop the instance
        // @say There may be no instance. Clear all state of the old instance.
        // @say Then make invoke publish dead letters.
        try {
            if (actor != null) {
                actor.postStop();
            }
        } finally {
            actor = null;
            behavior = null;
        }
        // @end
    }
}
