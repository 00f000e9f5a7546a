package workbook.cluster.internal.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Signs and verifies the data that the nodes of one application exchange. Thread-safe. */
public final class ApplicationSigner {
    private final CodeAccess access;
    private final String dataPurpose;
    private final String executorPurpose;

    public ApplicationSigner(CodeAccess access, String applicationId) {
        this.access = access;
        this.dataPurpose = applicationId + " data";
        this.executorPurpose = applicationId + " executor";
    }

    /** Returns a frame: the lengths of {@code data} and of its MAC, followed by both. */
    public byte[] createFrame(byte[] data) {
        byte[] mac = access.computeMac(dataPurpose, data);
        return ByteBuffer.allocate(2 * Integer.BYTES + data.length + mac.length)
                .putInt(data.length)
                .putInt(mac.length)
                .put(data)
                .put(mac)
                .array();
    }

    /** The verified {@code data} of a frame that occupied {@code frameBytes}. */
    @SuppressWarnings("ArrayRecordComponent") // A defensive copy of every batch is too expensive.
    public record VerifiedData(byte[] data, long frameBytes) {}

    /**
     * Reads one frame of at most {@code maxBytes}.
     *
     * @throws IOException if the frame is truncated, or was not created with this application's code token
     */
    public VerifiedData readFrame(InputStream in, long maxBytes) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(readExactly(in, 2 * Integer.BYTES));
        int dataLength = header.getInt();
        int macLength = header.getInt();
        long frameBytes = (long) header.capacity() + dataLength + macLength;
        if (dataLength < 0 || macLength < 0 || frameBytes > maxBytes) {
            throw new IOException("a block is corrupt: invalid frame length");
        }
        byte[] data = readExactly(in, dataLength);
        if (!MessageDigest.isEqual(access.computeMac(dataPurpose, data), readExactly(in, macLength))) {
            throw new IOException("a block is corrupt, or its sender does not have the code token");
        }
        return new VerifiedData(data, frameBytes);
    }

    /** Returns the value with which the executor named {@code executorId} proves that it has the code token. */
    public String createProof(String executorId) {
        return HexFormat.of().formatHex(access.computeMac(executorPurpose, executorId.getBytes(UTF_8)));
    }

    public boolean isValidProof(String executorId, String proof) {
        return MessageDigest.isEqual(createProof(executorId).getBytes(UTF_8), proof.getBytes(UTF_8));
    }

    private static byte[] readExactly(InputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        if (in.readNBytes(bytes, 0, length) < length) {
            throw new EOFException("a block is truncated");
        }
        return bytes;
    }
}
