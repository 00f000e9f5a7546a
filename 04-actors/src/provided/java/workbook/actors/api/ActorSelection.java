package workbook.actors.api;

/**
 * A path that is resolved to actors for each message. It addresses a remote actor whose ref is not known yet, and stays
 * valid when the remote system restarts. The name {@code *} matches every child. Not serializable.
 */
public interface ActorSelection extends Recipient {}
