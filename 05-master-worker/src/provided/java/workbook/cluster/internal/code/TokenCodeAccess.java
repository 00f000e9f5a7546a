package workbook.cluster.internal.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Authenticates code and data with an HMAC whose key is the code token. The token is never sent. Thread-safe. */
public final class TokenCodeAccess implements CodeAccess {
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec key;

    public TokenCodeAccess(String codeToken) {
        this.key = new SecretKeySpec(codeToken.getBytes(UTF_8), ALGORITHM);
    }

    @Override
    public byte[] computeMac(String purpose, byte[] data) {
        byte[] purposeBytes = purpose.getBytes(UTF_8);
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            // The length prevents moving bytes between purpose and data.
            mac.update(ByteBuffer.allocate(Integer.BYTES)
                    .putInt(purposeBytes.length)
                    .array());
            mac.update(purposeBytes);
            return mac.doFinal(data);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(ALGORITHM + " is unavailable in this JDK", e);
        }
    }

    @Override
    public ClassLoader loadClasses(byte[] archive) throws IOException {
        return new ArchiveClassLoader(archive, TokenCodeAccess.class.getClassLoader());
    }
}
