package workbook.actors.api;

/** Notifies a watcher that {@code actor} has stopped permanently. */
public record Terminated(ActorRef actor) {}
