package workbook.actors.api;

/**
 * A serializable reference to one local or remote actor. It stays valid when the actor restarts, but a new actor at the
 * same path, or in a restarted system, has a different ref. Equal refs identify the same actor. Store refs in linked
 * maps and sets, so that iteration order is deterministic.
 */
public interface ActorRef extends Recipient {}
