package workbook.actors.spi;

import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorRef;

/** A message and its sender, which is null if there is none. An envelope must be enqueued only once. */
public final class Envelope extends QueueNode implements MailboxEntry {
    private final Object message;
    private final @Nullable ActorRef sender;

    public Envelope(Object message, @Nullable ActorRef sender) {
        this.message = message;
        this.sender = sender;
    }

    public Object message() {
        return message;
    }

    public @Nullable ActorRef sender() {
        return sender;
    }

    @Override
    MailboxEntry getEntry() {
        return this;
    }
}
