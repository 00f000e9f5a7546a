package workbook.actors.spi.remote;

/**
 * A message between two systems, with its routing information.
 *
 * @param origin the encoded root ref of the sending system
 * @param recipient an encoded ref, or the path of a selection
 * @param sender an encoded ref, or empty if there is no sender
 */
public record RemoteEnvelope(String origin, String recipient, String sender, Object message) {}
