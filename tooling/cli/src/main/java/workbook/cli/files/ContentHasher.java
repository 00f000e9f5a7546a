package workbook.cli.files;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Computes a truncated SHA-256 digest for use as a cache key. Not thread-safe. */
public final class ContentHasher {
    private final MessageDigest digest;

    public ContentHasher() {
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    public ContentHasher update(String text) {
        return update(text.getBytes(StandardCharsets.UTF_8));
    }

    public ContentHasher update(byte[] bytes) {
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        digest.update(bytes);
        return this;
    }

    public String toHexDigest() {
        return HexFormat.of().formatHex(digest.digest(), 0, 10);
    }
}
