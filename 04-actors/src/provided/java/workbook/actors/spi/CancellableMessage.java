package workbook.actors.spi;

import java.util.Optional;

/** A mailbox entry that can be cancelled while it is queued, such as a timer's tick. */
@FunctionalInterface
public non-sealed interface CancellableMessage extends MailboxEntry {
    /** Returns the message to deliver, or empty if it was cancelled. Called once, in a mailbox run. */
    Optional<Object> takeMessage();
}
