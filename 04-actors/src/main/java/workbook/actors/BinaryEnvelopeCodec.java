package workbook.actors;

import java.io.DataOutputStream;
import workbook.actors.spi.remote.EnvelopeCodec;
import workbook.actors.spi.remote.PayloadSerializer;
import workbook.actors.spi.remote.RemoteEnvelope;
import workbook.kit.Todo;
import workbook.kit.net.Connection;

/**
 * Exercise 4.8, step 2. Encodes a {@link RemoteEnvelope} as a frame. For interoperability the layout is fixed: the
 * origin, the recipient, the sender and the message's class name, each written by {@link DataOutputStream#writeUTF},
 * then the payload up to the end of the frame. Stateless, so thread-safe.
 *
 * <p>Rule 19: only registered types are serialized. Never load a class whose name comes from the network.
 */
public final class BinaryEnvelopeCodec implements EnvelopeCodec {
    private final PayloadSerializer serializer;

    public BinaryEnvelopeCodec(PayloadSerializer serializer) {
        this.serializer = serializer;
    }

    /**
     * Throws {@link IllegalArgumentException}, with the class's name in its message, if the type is not registered, a
     * string is too long for {@code writeUTF}, or the whole frame is longer than {@link Connection#MAX_FRAME_BYTES}.
     */
    @Override
    public byte[] encode(RemoteEnvelope envelope) {
        // TODO 4.8, step 2: Write to a ByteArrayOutputStream. serializer.serialize returns the payload. About 21 lines.
        throw new Todo("4.8", "encode an envelope");
    }

    /**
     * Throws {@link IllegalArgumentException}, and no other exception, for any malformed {@code frame}. The connection
     * has already checked its maximum length.
     */
    @Override
    public RemoteEnvelope decode(byte[] frame) {
        // TODO 4.8, step 2: The frame may be truncated, or contain any class name. About 10 lines.
        throw new Todo("4.8", "decode a frame");
    }
}
