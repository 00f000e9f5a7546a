package workbook.kit.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import workbook.kit.InvalidInputException;

/** A cluster's shared secret. Nodes authenticate by HMAC challenge-response and never send it. Thread-safe. */
public final class JoinToken {
    static final int NONCE_BYTES = 16;
    static final int PROOF_BYTES = 32;
    private static final String HMAC = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final SecretKeySpec key;

    JoinToken(String token) {
        if (token.isBlank()) {
            throw new InvalidInputException("the join token is empty");
        }
        key = new SecretKeySpec(token.getBytes(UTF_8), HMAC);
    }

    /** Returns a new token of 128 random bits. */
    public static String generateToken() {
        return HexFormat.of().formatHex(generateNonce());
    }

    static byte[] generateNonce() {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        return nonce;
    }

    /** Returns an HMAC of the prover's role and both nonces, which prevents reflection and replay attacks. */
    byte[] computeProof(boolean byClient, byte[] proverNonce, byte[] verifierNonce) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(key);
            mac.update((byte) (byClient ? 1 : 0));
            mac.update(proverNonce);
            return mac.doFinal(verifierNonce);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(HMAC + " is unavailable in this JDK", e);
        }
    }
}
