package workbook.integrations.pekko.artery;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.Optional;
import org.bouncycastle.asn1.edec.EdECObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.bc.BcEdECContentSignerBuilder;
import workbook.kit.net.Address;

/**
 * A certificate authority whose key is derived from the join token. Every node with the token derives the same
 * authority, so no key file has to be distributed. Thread-safe.
 */
final class ClusterCertificateAuthority {
    /** Fixed, as nodes share only the token. Changing it or the Argon2 parameters breaks compatibility. */
    private static final byte[] SALT = "workbook cluster authority 1".getBytes(UTF_8);

    private static final X500Name NAME = new X500Name("CN=workbook cluster");
    private static final AlgorithmIdentifier ED25519 = new AlgorithmIdentifier(EdECObjectIdentifiers.id_Ed25519);

    /** Certificates never expire, because the token does not, and node clocks may be incorrect. */
    private static final Instant NOT_AFTER = Instant.parse("9999-12-31T23:59:59Z");

    private final Ed25519PrivateKeyParameters key;

    /** Uses a well-known key if {@code token} is empty. That is allowed only on loopback, without authentication. */
    ClusterCertificateAuthority(Optional<String> token) {
        key = new Ed25519PrivateKeyParameters(token.map(ClusterCertificateAuthority::deriveKey)
                .orElseGet(() -> new byte[Ed25519PrivateKeyParameters.KEY_SIZE]));
    }

    X509Certificate createRootCertificate() {
        return signCertificate(
                NAME, new SubjectPublicKeyInfo(ED25519, key.generatePublicKey().getEncoded()), true);
    }

    X509Certificate issueCertificate(PublicKey nodeKey, Address advertised) {
        X500Name subject = new X500NameBuilder()
                .addRDN(BCStyle.DC, advertised.host())
                .addRDN(BCStyle.SERIALNUMBER, Integer.toString(advertised.port()))
                .build();
        return signCertificate(subject, SubjectPublicKeyInfo.getInstance(nodeKey.getEncoded()), false);
    }

    /** Returns the {@code advertised} address that was passed to {@link #issueCertificate}. */
    static Address extractAddress(X509Certificate certificate) {
        X500Name subject =
                X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
        String host = subject.getRDNs(BCStyle.DC)[0].getFirst().getValue().toString();
        String port =
                subject.getRDNs(BCStyle.SERIALNUMBER)[0].getFirst().getValue().toString();
        return new Address(host, Integer.parseInt(port));
    }

    /** Derives the key with Argon2id, because any client receives a certificate and can brute-force it offline. */
    private static byte[] deriveKey(String token) {
        Argon2BytesGenerator argon = new Argon2BytesGenerator();
        argon.init(new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
                .withSalt(SALT)
                .withMemoryAsKB(64 * 1024)
                .withIterations(3)
                .withParallelism(4)
                .build());
        byte[] seed = new byte[Ed25519PrivateKeyParameters.KEY_SIZE];
        argon.generateBytes(token.getBytes(UTF_8), seed);
        return seed;
    }

    private X509Certificate signCertificate(X500Name subject, SubjectPublicKeyInfo subjectKey, boolean isAuthority) {
        try {
            BigInteger serial = new BigInteger(1, subjectKey.getPublicKeyData().getBytes(), 0, 16);
            return new JcaX509CertificateConverter()
                    .getCertificate(new X509v3CertificateBuilder(
                                    NAME, serial, Date.from(Instant.EPOCH), Date.from(NOT_AFTER), subject, subjectKey)
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(isAuthority))
                            .build(new BcEdECContentSignerBuilder(ED25519).build(key)));
        } catch (IOException | CertificateException | OperatorCreationException e) {
            throw new IllegalStateException("Cannot create an Ed25519 certificate", e);
        }
    }
}
