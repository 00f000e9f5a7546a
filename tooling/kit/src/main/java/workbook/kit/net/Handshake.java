package workbook.kit.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One side of the connection handshake. Confined to the event loop.
 *
 * <p>Each side sends a hello message: the magic bytes, the version, a token flag and a nonce. If both have a token, the
 * client sends its proof first, so an unauthenticated client obtains nothing for an offline guessing attack.
 */
final class Handshake {
    static final byte VERSION = 1;
    // A misconfigured port is often an HTTP server. The blank line makes it respond immediately.
    private static final byte[] MAGIC = "WORKBOOK\r\n\r\n".getBytes(US_ASCII);
    private static final int HELLO_BYTES = MAGIC.length + 2 + JoinToken.NONCE_BYTES;

    private final boolean outbound;
    private final @Nullable JoinToken token;
    private final Consumer<byte[]> output;
    private final byte[] nonce;
    private final byte[] peerNonce = new byte[JoinToken.NONCE_BYTES];
    private boolean helloReceived;

    Handshake(boolean outbound, @Nullable JoinToken token, Consumer<byte[]> output) {
        this.outbound = outbound;
        this.token = token;
        this.output = output;
        this.nonce = token == null ? new byte[JoinToken.NONCE_BYTES] : JoinToken.generateNonce();
    }

    void sendHello() {
        output.accept(ByteBuffer.allocate(HELLO_BYTES)
                .put(MAGIC)
                .put(VERSION)
                .put((byte) (token == null ? 0 : 1))
                .put(nonce)
                .array());
    }

    /** Consumes the available handshake bytes from {@code in}. Returns true once the peer is accepted. */
    boolean readHandshake(ByteBuf in) throws RejectedException {
        if (!helloReceived) {
            if (!readHello(in)) {
                return false;
            }
            helloReceived = true;
            if (outbound && token != null) {
                output.accept(token.computeProof(true, nonce, peerNonce));
            }
        }
        return token == null || readProof(in, token);
    }

    private boolean readHello(ByteBuf in) throws RejectedException {
        int start = in.readerIndex();
        for (int i = 0; i < Math.min(MAGIC.length, in.readableBytes()); i++) {
            if (in.getByte(start + i) != MAGIC[i]) {
                throw new RejectedException(CloseReasons.NOT_A_NODE);
            }
        }
        if (in.readableBytes() > MAGIC.length && in.getByte(start + MAGIC.length) != VERSION) {
            throw new RejectedException(CloseReasons.WRONG_VERSION + ": the peer uses "
                    + in.getUnsignedByte(start + MAGIC.length) + " and this node uses " + VERSION);
        }
        if (in.readableBytes() < HELLO_BYTES) {
            return false;
        }
        boolean peerHasToken = in.skipBytes(MAGIC.length + 1).readBoolean();
        in.readBytes(peerNonce);
        if (peerHasToken != (token != null)) {
            throw new RejectedException(
                    CloseReasons.WRONG_TOKEN + (peerHasToken ? ": the peer requires one" : ": the peer has none"));
        }
        return true;
    }

    private boolean readProof(ByteBuf in, JoinToken sharedToken) throws RejectedException {
        if (in.readableBytes() < JoinToken.PROOF_BYTES) {
            return false;
        }
        byte[] proof = new byte[JoinToken.PROOF_BYTES];
        in.readBytes(proof);
        boolean valid = MessageDigest.isEqual(proof, sharedToken.computeProof(!outbound, peerNonce, nonce));
        if (!outbound) {
            // An all-zero proof fails the client's verification, so the client also reports WRONG_TOKEN.
            output.accept(valid ? sharedToken.computeProof(false, nonce, peerNonce) : new byte[JoinToken.PROOF_BYTES]);
        }
        if (!valid) {
            throw new RejectedException(CloseReasons.WRONG_TOKEN);
        }
        return true;
    }

    /** Signals that the peer is rejected. The message is the close reason. */
    static final class RejectedException extends Exception {
        private static final long serialVersionUID = 1L;

        RejectedException(String reason) {
            super(reason, null, false, false);
        }
    }
}
