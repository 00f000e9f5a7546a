package workbook.integrations.pekko.artery;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import scala.Option;
import workbook.kit.net.Address;

/**
 * The TLS configuration of one node: an in-memory key pair, and the cluster's certificate authority as the only trust
 * anchor. Both endpoints must present a certificate, which the JDK verifies. Thread-safe.
 */
final class MutualTls implements SSLEngineProvider {
    private static final String PROTOCOL = "TLSv1.3";
    private static final char[] NO_PASSWORD = {};

    private final SSLContext context;
    private volatile boolean inboundConnectionSeen;

    MutualTls(ClusterCertificateAuthority authority, Address advertised) {
        try {
            KeyPair keyPair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
            Certificate[] chain = {authority.issueCertificate(keyPair.getPublic(), advertised)};
            KeyStore identity = createEmptyKeyStore();
            identity.setKeyEntry("node", keyPair.getPrivate(), NO_PASSWORD, chain);
            KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
            keys.init(identity, NO_PASSWORD);

            KeyStore anchors = createEmptyKeyStore();
            anchors.setCertificateEntry("cluster", authority.createRootCertificate());
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(anchors);

            context = SSLContext.getInstance(PROTOCOL);
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Cannot initialize " + PROTOCOL + " with Ed25519", e);
        }
    }

    /** Performs a blocking client-side TLS handshake on the {@code connected} socket. */
    SSLSocket upgradeSocket(Socket connected, Address peer) throws IOException {
        SSLSocket socket =
                (SSLSocket) context.getSocketFactory().createSocket(connected, peer.host(), peer.port(), true);
        socket.setSSLParameters(createParameters());
        socket.startHandshake();
        return socket;
    }

    /** Returns whether this node has ever accepted a connection. */
    boolean hasInboundConnection() {
        return inboundConnectionSeen;
    }

    @Override
    public SSLEngine createServerSSLEngine(String host, int port) {
        inboundConnectionSeen = true;
        return createEngine(false);
    }

    @Override
    public SSLEngine createClientSSLEngine(String host, int port) {
        return createEngine(true);
    }

    /** Accepts every session. A member can issue itself a certificate for any name, so host names prove nothing. */
    @Override
    public Option<Throwable> verifyClientSession(String host, SSLSession session) {
        return Option.empty();
    }

    @Override
    public Option<Throwable> verifyServerSession(String host, SSLSession session) {
        return Option.empty();
    }

    private SSLEngine createEngine(boolean isClient) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(isClient);
        engine.setSSLParameters(createParameters());
        return engine;
    }

    private static SSLParameters createParameters() {
        SSLParameters parameters = new SSLParameters();
        parameters.setProtocols(new String[] {PROTOCOL});
        parameters.setNeedClientAuth(true);
        return parameters;
    }

    /** Uses JKS, because the store is never saved and the key encryption of PKCS #12 would slow down startup. */
    private static KeyStore createEmptyKeyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
