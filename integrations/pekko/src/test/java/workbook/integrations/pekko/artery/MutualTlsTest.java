package workbook.integrations.pekko.artery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static workbook.integrations.pekko.RemoteSystemsExtension.ANY_PORT;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.HexFormat;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.SystemEvent;
import workbook.integrations.pekko.RemoteSystemsExtension;
import workbook.integrations.pekko.RemoteSystemsExtension.RemoteNode;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.net.CloseReasons;

/** Tests peer authentication with systems on loopback. */
@Timeout(180)
class MutualTlsTest {
    private static final ActorSystemSettings SERVER_SETTINGS =
            ActorSystemSettings.of("test").withMessageTypes(TextMessage.class).withBindAddress(ANY_PORT);
    private static final String TOKEN = "sesame";
    private static final ClusterCertificateAuthority AUTHORITY = new ClusterCertificateAuthority(Optional.of(TOKEN));

    record TextMessage(String text) {}

    @RegisterExtension
    final RemoteSystemsExtension systems = new RemoteSystemsExtension();

    @ParameterizedTest
    @CsvSource({"sesame, barley", "sesame,", ", sesame"})
    void acceptsOnlyPeersWithSameToken(@Nullable String serverToken, @Nullable String clientToken) {
        RemoteNode server = systems.startSystem(SERVER_SETTINGS, serverToken);
        RemoteNode unauthorizedClient = systems.startSystem(SERVER_SETTINGS, clientToken);

        unauthorizedClient.selectProbeOf(server).tell(new TextMessage("unauthorized"));
        assertThat(unauthorizedClient
                        .awaitFirstEvent(SystemEvent.Disassociated.class)
                        .reason())
                .isEqualTo(CloseReasons.WRONG_TOKEN);
        systems.startSystem(SERVER_SETTINGS, serverToken).selectProbeOf(server).tell(new TextMessage("member"));

        assertThat(server.probe().takeNext().message()).isEqualTo(new TextMessage("member"));
        assertThat(server.probe().drainMessages()).isEmpty();
    }

    @Test
    void rejectsClientWithoutCertificate() throws Exception {
        assertServerRejects(createEmptyKeyStore());
    }

    /** Uses a client that trusts the server. A real node with another token would abort the handshake first. */
    @Test
    void rejectsCertificateIssuedForAnotherToken() throws Exception {
        KeyPair keyPair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        Certificate[] chain = {
            new ClusterCertificateAuthority(Optional.of("barley")).issueCertificate(keyPair.getPublic(), ANY_PORT)
        };
        KeyStore identity = createEmptyKeyStore();
        identity.setKeyEntry("client", keyPair.getPrivate(), new char[0], chain);

        assertServerRejects(identity);
    }

    @Test
    void requiresTokenOnNonLoopbackAddress() {
        assertThatThrownBy(() -> systems.startSystem(SERVER_SETTINGS.withBindAddress(new Address("0.0.0.0", 0)), null))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("needs a join token");
    }

    /** A change to the derived key would prevent nodes of different releases from connecting. */
    @Test
    void derivesKeyDeterministicallyFromToken() {
        assertThat(HexFormat.of()
                        .formatHex(
                                AUTHORITY.createRootCertificate().getPublicKey().getEncoded()))
                .endsWith("31021aadc952913e01de93c74ff67af583c3bcb28128050e73494d00b37f5121");
    }

    /** The server never sends first, so a read on an accepted connection would block until the timeout. */
    private void assertServerRejects(KeyStore identity) throws Exception {
        Address server = systems.startSystem(SERVER_SETTINGS, TOKEN).getAddress();
        try (Socket socket =
                createClientSslContext(identity).getSocketFactory().createSocket(server.host(), server.port())) {
            socket.setSoTimeout(60_000);
            ((SSLSocket) socket).startHandshake();
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        } catch (IOException error) {
            assertThat(error)
                    .isNotInstanceOf(SocketTimeoutException.class)
                    .as("the server, not the client, must reject the handshake")
                    .hasMessageNotContaining("PKIX");
        }
    }

    private static SSLContext createClientSslContext(KeyStore identity) throws GeneralSecurityException, IOException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(identity, new char[0]);
        KeyStore anchors = createEmptyKeyStore();
        anchors.setCertificateEntry("cluster", AUTHORITY.createRootCertificate());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(anchors);
        SSLContext sslContext = SSLContext.getInstance("TLSv1.3");
        sslContext.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return sslContext;
    }

    private static KeyStore createEmptyKeyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
