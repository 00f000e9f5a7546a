package workbook.actors;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import workbook.actors.spi.remote.EnvelopeCodec;
import workbook.actors.spi.remote.PayloadSerializer;
import workbook.actors.spi.remote.RemoteEnvelope;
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
        // @todo pack 2 encode an envelope
        // @say Write to a ByteArrayOutputStream. serializer.serialize returns the payload.
        // @part encode-type
        String type =
                requireRegisteredType(envelope.message().getClass().getName()).getName();
        // @end
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(frame)) {
            out.writeUTF(envelope.origin());
            out.writeUTF(envelope.recipient());
            out.writeUTF(envelope.sender());
            out.writeUTF(type);
            out.write(serializer.serialize(envelope.message()));
        } catch (IOException tooLong) {
            throw new IllegalArgumentException(type + " cannot be sent: a path exceeds 65,535 bytes", tooLong);
        }
        // @part size
        if (frame.size() > Connection.MAX_FRAME_BYTES) {
            throw new IllegalArgumentException(type + " is too large: its frame has " + frame.size() + " bytes");
        }
        // @end
        return frame.toByteArray();
        // @end
    }

    /**
     * Throws {@link IllegalArgumentException}, and no other exception, for any malformed {@code frame}. The connection
     * has already checked its maximum length.
     */
    @Override
    public RemoteEnvelope decode(byte[] frame) {
        // @todo unpack 2 decode a frame
        // @say The frame may be truncated, or contain any class name.
        ByteArrayInputStream bytes = new ByteArrayInputStream(frame);
        try (DataInputStream in = new DataInputStream(bytes)) {
            String origin = in.readUTF();
            String recipient = in.readUTF();
            String sender = in.readUTF();
            // @part decode-type
            Class<?> type = requireRegisteredType(in.readUTF());
            // @end
            // The remaining bytes are the payload. Reading from bytes instead of in copies them only once.
            return new RemoteEnvelope(origin, recipient, sender, serializer.deserialize(type, bytes.readAllBytes()));
        } catch (IOException malformed) {
            throw new IllegalArgumentException("the frame has a truncated or malformed header", malformed);
        }
        // @end
    }
    // @drop registered 2

    private Class<?> requireRegisteredType(String className) {
        return serializer
                .findRegisteredType(className)
                .orElseThrow(() -> new IllegalArgumentException(className + " is not a registered message type"));
    }
    // @end
}
