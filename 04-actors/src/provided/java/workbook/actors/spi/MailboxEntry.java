package workbook.actors.spi;

/** An element of an actor's message queue. */
public sealed interface MailboxEntry permits Envelope, CancellableMessage, SystemMessage {}
