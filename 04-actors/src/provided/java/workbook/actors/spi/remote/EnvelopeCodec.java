package workbook.actors.spi.remote;

/** Encodes envelopes as frames and decodes them. Thread-safe. */
public interface EnvelopeCodec {
    /** Throws {@link IllegalArgumentException} if {@code envelope} cannot be serialized. */
    byte[] encode(RemoteEnvelope envelope);

    /** Throws {@link IllegalArgumentException} if {@code frame} is malformed. */
    RemoteEnvelope decode(byte[] frame);
}
