package workbook.actors.spi;

/** A runtime command, such as a stop request. It runs in the actor's mailbox run, before queued user messages. */
@FunctionalInterface
public non-sealed interface SystemMessage extends MailboxEntry {
    void run();
}
