package workbook.actors.spi;

import org.jspecify.annotations.Nullable;

/** A node of {@link ActorMessageQueue}. {@link Envelope} extends it to save one allocation per message. */
abstract class QueueNode {
    @Nullable
    QueueNode next;

    abstract MailboxEntry getEntry();
}
