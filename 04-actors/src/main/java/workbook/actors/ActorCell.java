package workbook.actors;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Behavior;
import workbook.actors.api.Props;
import workbook.actors.internal.AbstractActorCell;
import workbook.actors.internal.LocalActorRef;
import workbook.actors.spi.Envelope;
import workbook.kit.Todo;

/**
 * Exercise 4.3. Creates, invokes and stops the instance of one actor. Except for {@link #tell}, the mailbox calls one
 * method at a time. Do not catch the actor's exceptions: the caller reports them to the supervisor.
 */
public final class ActorCell extends AbstractActorCell {
    private final Props props;

    public ActorCell(LocalActorRef owner, Props props) {
        super(owner);
        this.props = props;
    }

    /** Enqueues {@code message}. If it is null, throws {@link NullPointerException} on the sender's thread. */
    @Override
    public void tell(Object message, @Nullable ActorRef from) {
        // TODO 4.3, step 1: Enqueue an Envelope. This runs on the sender's thread: access no field. About 4 lines.
        throw new Todo("4.3", "enqueue the message");
    }

    /** Rule 6: constructor, then {@code preStart}. If either throws, no instance is stored or gets {@code postStop}. */
    @Override
    public void startInstance() throws Exception {
        // TODO 4.3, step 1: To run the constructor with this cell as its context, call props.newActor(this).
        // About 3 lines.
        throw new Todo("4.3", "create and start the instance");
    }

    @Override
    public Optional<Actor> getInstance() {
        // TODO 4.3, step 1: Return empty before startInstance and after stopInstance. About 1 line.
        throw new Todo("4.3", "return the instance");
    }

    /**
     * Passes the message to the current behavior. Rule 8: with no instance, publishes a dead letter instead, whose
     * recipient is {@code self().path()} and whose reason is any text.
     */
    @Override
    public void invoke(Envelope envelope) throws Exception {
        // TODO 4.3, step 1: Make sender() return envelope.sender() only while the handler runs. About 6 lines.
        throw new Todo("4.3", "pass the message to the actor");
    }

    /** Rule 7: returns the current message's sender; {@link #getDeadLetters} if it has none or outside a handler. */
    @Override
    public ActorRef sender() {
        // TODO 4.3, step 1: Never return null. About 1 line.
        throw new Todo("4.3", "return the sender of the current message");
    }

    /** Sets the behavior for this instance's later messages. The constructor or {@code preStart} may call it. */
    @Override
    public void become(Behavior next) {
        // TODO 4.3, step 2: Store next, and use it in invoke. Actor itself implements Behavior. About 1 line.
        throw new Todo("4.3", "switch the behavior");
    }

    @Override
    public void unhandled(Object message) {
        // TODO 4.3, step 2: Publish a SystemEvent.UnhandledMessage. It is not a failure. About 1 line.
        throw new Todo("4.3", "publish the unhandled message");
    }

    /**
     * Calls {@code postStop} once. Discards the instance and its behavior, even if {@code postStop} throws or calls
     * {@link #become}.
     */
    @Override
    public void stopInstance() throws Exception {
        // TODO 4.3, step 3: There may be no instance. Clear all state of the old instance. Then make invoke publish
        // dead letters. About 12 lines.
        throw new Todo("4.3", "stop the instance");
    }
}
