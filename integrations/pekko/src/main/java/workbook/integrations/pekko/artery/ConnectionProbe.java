package workbook.integrations.pekko.artery;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import workbook.kit.net.Address;
import workbook.kit.net.CloseReasons;

/**
 * An idle connection to a peer, in addition to Artery's. It fails for the same causes as Artery's connections and
 * closes when the peer's process exits, but unlike them it reports the reason. One thread blocks in
 * {@link #awaitDisconnect}, and any thread may call {@link #close}.
 */
final class ConnectionProbe {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    /** Shorter than the driver's timeout for the master, so that the driver can report the cause. */
    private static final Duration INBOUND_CONNECTION_TIMEOUT = Duration.ofSeconds(8);

    private final MutualTls tls;
    private final InetAddress localHost;
    private final Socket socket = new Socket(Proxy.NO_PROXY);

    ConnectionProbe(MutualTls tls, InetAddress localHost) {
        this.tls = tls;
        this.localHost = localHost;
    }

    /** Blocks while {@code peer} is reachable, and then returns one of {@link CloseReasons}. */
    String awaitDisconnect(Address peer) {
        try (socket) {
            socket.connect(new InetSocketAddress(peer.host(), peer.port()), (int) CONNECT_TIMEOUT.toMillis());
            socket.setSoTimeout((int) CONNECT_TIMEOUT.toMillis());
            return monitorConnection(tls.upgradeSocket(socket, peer), peer);
        } catch (UnknownHostException e) {
            return CloseReasons.UNKNOWN_HOST;
        } catch (SocketTimeoutException e) {
            return CloseReasons.TIMED_OUT;
        } catch (SSLHandshakeException e) {
            return e.getCause() instanceof CertificateException
                    ? CloseReasons.WRONG_TOKEN
                    : CloseReasons.CLOSED_BY_PEER;
        } catch (SSLException e) {
            return e.getCause() == null
                    ? CloseReasons.WRONG_ENGINE
                            + ": the peer does not use TLS, so it was not started with --engine pekko"
                    : CloseReasons.CLOSED_BY_PEER;
        } catch (IOException e) {
            return socket.isConnected() ? CloseReasons.CLOSED_BY_PEER : CloseReasons.CANNOT_CONNECT;
        }
    }

    void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String monitorConnection(SSLSocket tlsSocket, Address peer) throws IOException {
        Address advertised = ClusterCertificateAuthority.extractAddress(
                (X509Certificate) tlsSocket.getSession().getPeerCertificates()[0]);
        Address canonicalAddress = advertised.port() == 0 ? new Address(advertised.host(), peer.port()) : advertised;
        if (!canonicalAddress.equals(peer)) {
            return CloseReasons.WRONG_ADDRESS + ": the peer advertises " + canonicalAddress
                    + ", and Pekko accepts no other address";
        }
        if (localHost.isLoopbackAddress() && !isLocalAddress(socket.getInetAddress())) {
            return CloseReasons.WRONG_ADDRESS
                    + ": Pekko replies over a new connection, so set --host to a non-loopback address";
        }
        socket.setKeepAlive(true);
        if (awaitClose(INBOUND_CONNECTION_TIMEOUT, tlsSocket)) {
            return CloseReasons.CLOSED_BY_PEER;
        }
        if (!tls.hasInboundConnection()) {
            return CloseReasons.TIMED_OUT
                    + ": the peer cannot connect back to this node; check this machine's firewall and --advertise";
        }
        awaitClose(Duration.ZERO, tlsSocket);
        return CloseReasons.CLOSED_BY_PEER;
    }

    /** Returns whether the connection closed within {@code timeout}. Zero means no timeout. */
    private static boolean awaitClose(Duration timeout, SSLSocket tlsSocket) {
        try {
            tlsSocket.setSoTimeout((int) timeout.toMillis());
            tlsSocket.getInputStream().transferTo(OutputStream.nullOutputStream());
            return true;
        } catch (IOException e) {
            // A killed process resets the connection instead of closing it gracefully.
            return !(e instanceof SocketTimeoutException);
        }
    }

    private static boolean isLocalAddress(InetAddress host) throws IOException {
        return host.isLoopbackAddress() || NetworkInterface.getByInetAddress(host) != null;
    }
}
