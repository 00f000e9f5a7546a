package workbook.kit.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.kit.InvalidInputException;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TcpNetworkTest {
    private static final Address ANY_PORT = new Address("127.0.0.1", 0);
    private static final Duration LONG_TIMEOUT = Duration.ofMinutes(5);
    private static final Duration SHORT_TIMEOUT = Duration.ofMillis(50);
    private static final ConnectionLimits LONG_TIMEOUT_LIMITS =
            new ConnectionLimits(LONG_TIMEOUT, LONG_TIMEOUT, 8, 100, 16 << 20);
    private static final int HELLO_BYTES = 30;

    private final Deque<AutoCloseable> openResources = new ArrayDeque<>();
    private final QueueingFrameListener server = new QueueingFrameListener();
    private final QueueingFrameListener client = new QueueingFrameListener();

    @AfterEach
    void closeResources() throws Exception {
        while (!openResources.isEmpty()) {
            openResources.pop().close();
        }
    }

    @ParameterizedTest
    @CsvSource(
            value = {"none", "sésame"},
            nullValues = "none")
    void deliversRequestAndReply(String token) throws Exception {
        Address address = createNetwork(token).listen(ANY_PORT, server);
        createNetwork(token).connect(address, client).send(toBytes("ping"));
        QueueingFrameListener.ReceivedFrame request = server.awaitFrame();
        request.connection().send(toBytes("pong"));

        assertThat(request.frame()).isEqualTo(toBytes("ping"));
        assertThat(client.awaitFrameText()).isEqualTo("pong");
    }

    @Test
    void deliversEmptyAndMaxSizeFramesAndRejectsLargerFrames() throws Exception {
        Connection connection = connectClient(startServer());
        byte[] maxSizeFrame = new byte[Connection.MAX_FRAME_BYTES];
        new Random(1).nextBytes(maxSizeFrame);
        connection.send(new byte[0]);
        connection.send(maxSizeFrame);

        assertThat(server.awaitFrame().frame()).isEmpty();
        assertThat(server.awaitFrame().frame()).isEqualTo(maxSizeFrame);
        assertThatThrownBy(() -> connection.send(new byte[maxSizeFrame.length + 1]))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void preservesFrameOrderPerSenderThread() throws Exception {
        Connection connection = connectClient(startServer());
        int framesPerSender = 5_000;
        IntStream.range(0, 4).parallel().forEach(sender -> {
            for (int i = 0; i < framesPerSender; i++) {
                connection.send(ByteBuffer.allocate(8).putInt(sender).putInt(i).array());
            }
        });

        int[] expectedSequence = new int[4];
        for (int i = 0; i < 4 * framesPerSender; i++) {
            ByteBuffer frame = ByteBuffer.wrap(server.awaitFrame().frame());
            int sender = frame.getInt();
            assertThat(frame.getInt()).isEqualTo(expectedSequence[sender]++);
        }
    }

    @Test
    void closeFlushesQueuedFramesAndNotifiesEachPeerOnce() throws Exception {
        Connection connection = connectClient(startServer());
        IntStream.range(0, 10).forEach(i -> connection.send(new byte[Connection.MAX_FRAME_BYTES]));
        connection.close();

        assertThat(connection.send(toBytes("late"))).isFalse();
        assertThat(server.awaitCloseReason()).isEqualTo(CloseReasons.CLOSED_BY_PEER);
        assertThat(server.receivedFrames).hasSize(10);
        assertThat(client.awaitCloseReason()).isEqualTo(CloseReasons.CLOSED_LOCALLY);
        closeResources();
        assertThat(server.closeReasons).isEmpty();
        assertThat(client.closeReasons).isEmpty();
    }

    @Test
    void closeTerminatesConnectionsAndThreads() throws Exception {
        Address address = startServer();
        TcpNetwork clientNetwork = new TcpNetwork("closing", null, LONG_TIMEOUT_LIMITS);
        clientNetwork.connect(address, client).send(toBytes("hello"));
        server.awaitFrame();
        clientNetwork.close();

        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().matches("closing.*|globalEventExecutor.*"));
        assertThat(client.closeReasons).containsExactly(CloseReasons.CLOSED_LOCALLY);
        assertThat(server.awaitCloseReason()).isEqualTo(CloseReasons.CLOSED_BY_PEER);
    }

    @Test
    void connectFailsAfterClose() throws Exception {
        Address address = startServer();
        TcpNetwork closed = createNetwork(null);
        closed.close();

        assertThat(closed.connect(address, client).send(toBytes("hello"))).isFalse();
        assertThat(client.awaitCloseReason()).isEqualTo(CloseReasons.CLOSED_LOCALLY);
    }

    @Test
    void closeReleasesPort() throws Exception {
        TcpNetwork first = createNetwork(null);
        Address address = first.listen(ANY_PORT, server);
        assertThatThrownBy(() -> createNetwork(null).listen(address, server))
                .isInstanceOf(InvalidInputException.class)
                .hasMessage("cannot listen on " + address + ": the port is in use");
        first.close();

        connectClient(createNetwork(null).listen(address, server)).send(toBytes("again"));
        assertThat(server.awaitFrameText()).isEqualTo("again");
    }

    @Test
    void listenRequiresTokenOnNonLoopbackAddress() {
        assertThatThrownBy(() -> createNetwork(null).listen(new Address("0.0.0.0", 0), server))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("needs a join token");
    }

    @Test
    void rejectsBlankTokenInvalidPortAndMalformedHost() {
        assertThatThrownBy(() -> createNetwork(" ")).isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> createNetwork(null).listen(new Address("127.0.0.1", 65_536), server))
                .isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> createNetwork(null).listen(new Address("[no:such]", 0), server))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("unknown host");
    }

    @Test
    void connectFailsWhenNoServerListens() throws Exception {
        // The local port of an outbound socket is reserved, and has no listener.
        connectClient(new Address("127.0.0.1", openRawSocket(startServer()).getLocalPort()));
        assertThat(client.awaitCloseReason()).isEqualTo(CloseReasons.CANNOT_CONNECT);
    }

    @Test
    void connectFailsForInvalidHostOrPort() throws Exception {
        connectClient(new Address("[no:such]", 1));
        assertThat(client.awaitCloseReason()).isEqualTo(CloseReasons.UNKNOWN_HOST);
        connectClient(ANY_PORT);
        assertThat(client.awaitCloseReason()).isEqualTo(CloseReasons.CANNOT_CONNECT);
    }

    @ParameterizedTest
    @CsvSource(
            value = {"right,wrong", "right,none", "none,right"},
            nullValues = "none")
    void closesOnlyConnectionWithWrongToken(String serverToken, String clientToken) throws Exception {
        Address address = createNetwork(serverToken).listen(ANY_PORT, server);
        createNetwork(clientToken).connect(address, client).send(toBytes("unauthenticated"));

        assertThat(client.awaitCloseReason()).startsWith("wrong token").matches(CloseReasons::isPermanentRejection);
        createNetwork(serverToken).connect(address, client).send(toBytes("accepted"));
        assertThat(server.awaitFrameText()).isEqualTo("accepted");
        assertThat(server.closeReasons)
                .as("the listener is not notified of an unauthenticated peer")
                .isEmpty();
    }

    @Test
    void rejectsReflectedProofWithoutDisclosingToken() throws Exception {
        ServerSocket echoServer = openRawServerSocket();
        createNetwork("open-sesame").connect(getAddress(echoServer), client).send(toBytes("private"));
        Socket socket = registerResource(echoServer.accept());
        byte[] hello = socket.getInputStream().readNBytes(HELLO_BYTES);
        socket.getOutputStream().write(hello);
        byte[] proof = socket.getInputStream().readNBytes(JoinToken.PROOF_BYTES);
        socket.getOutputStream().write(proof);

        assertThat(client.awaitCloseReason()).isEqualTo(CloseReasons.WRONG_TOKEN);
        assertThat(new String(hello, ISO_8859_1) + new String(proof, ISO_8859_1))
                .doesNotContain("sesame");
        assertThat(socket.getInputStream().readAllBytes()).isEmpty();
    }

    @Test
    void rejectsHttpServerAsPeer() throws Exception {
        HttpServer httpServer = HttpServer.create(new InetSocketAddress(getLoopbackAddress(), 0), 0);
        httpServer.start();
        openResources.push(() -> httpServer.stop(0));
        connectClient(new Address("127.0.0.1", httpServer.getAddress().getPort()));

        assertThat(client.awaitCloseReason()).isEqualTo("not a workbook node");
    }

    @Test
    void reportsBothVersionsOnProtocolMismatch() throws Exception {
        ServerSocket newerVersionServer = openRawServerSocket();
        connectClient(getAddress(newerVersionServer));
        Socket socket = registerResource(newerVersionServer.accept());
        socket.getOutputStream().write(toBytes("WORKBOOK\r\n\r\n\7"));

        assertThat(client.awaitCloseReason()).isEqualTo("wrong protocol version: the peer uses 7 and this node uses 1");
    }

    @Test
    void treatsCloseBeforeHandshakeAsRetryable() throws Exception {
        ServerSocket closingServer = openRawServerSocket();
        connectClient(getAddress(closingServer));
        closingServer.accept().close();

        assertThat(client.awaitCloseReason())
                .isEqualTo(CloseReasons.CLOSED_BEFORE_HANDSHAKE)
                .matches(reason -> !CloseReasons.isPermanentRejection(reason));
    }

    @Test
    void connectTimesOutOnUnresponsiveServer() throws Exception {
        registerResource(new TcpNetwork(
                        "short-timeout", null, new ConnectionLimits(SHORT_TIMEOUT, LONG_TIMEOUT, 8, 100, 1 << 20)))
                .connect(getAddress(openRawServerSocket()), client);
        assertThat(client.awaitCloseReason()).isEqualTo(CloseReasons.TIMED_OUT);
    }

    @Test
    void closesOnlyConnectionsWithMalformedTruncatedOrOversizedInput() throws Exception {
        Address address = startServer();
        Connection healthy = connectClient(address);

        Socket malformed = openRawSocket(address);
        malformed.getOutputStream().write(toBytes("GET / HTTP/1.1\r\n\r\n"));
        awaitDisconnect(malformed);

        try (Socket truncated = completeHandshake(openRawSocket(address))) {
            truncated.getOutputStream().write(new byte[] {0, 0, 0, 9, 1, 2});
        }
        assertThat(server.awaitCloseReason()).isEqualTo(CloseReasons.CLOSED_BY_PEER);

        Socket oversized = completeHandshake(openRawSocket(address));
        new DataOutputStream(oversized.getOutputStream()).writeInt(Connection.MAX_FRAME_BYTES + 1);
        assertThat(server.awaitCloseReason()).isEqualTo("bad frame: 1048577 bytes exceeds the size limit");
        awaitDisconnect(oversized);

        healthy.send(toBytes("healthy"));
        assertThat(server.awaitFrameText()).isEqualTo("healthy");
    }

    @Test
    void closesOnlyConnectionWhoseListenerThrows() throws Exception {
        Address address = createNetwork(null).listen(ANY_PORT, new FrameListener() {
            @Override
            public void onFrame(Connection from, byte[] frame) {
                server.onFrame(from, new byte[] {frame[0]});
            }

            @Override
            public void onClosed(Connection connection, String reason) {
                server.onClosed(connection, reason);
            }
        });
        Connection healthy = connectClient(address);
        connectClient(address).send(new byte[0]);

        assertThat(server.awaitCloseReason()).startsWith(CloseReasons.INVALID_FRAME);
        healthy.send(toBytes("ok"));
        assertThat(server.awaitFrameText()).isEqualTo("o");
    }

    @Test
    void boundsOutboundQueueWhenPeerStopsReading() throws Exception {
        ServerSocket nonReadingServer = openRawServerSocket();
        Connection connection = connectClient(getAddress(nonReadingServer));
        Socket socket = completeHandshake(registerResource(nonReadingServer.accept()));
        byte[] frame = new byte[Connection.MAX_FRAME_BYTES];
        long acceptedFrameCount =
                IntStream.range(0, 2_000).filter(i -> connection.send(frame)).count();

        assertThat(acceptedFrameCount)
                .as("MiB in the outbound queue and the socket buffers")
                .isBetween(15L, 100L);
        socket.getInputStream().skipNBytes(acceptedFrameCount * (frame.length + 4));
        assertThat(connection.send(frame))
                .as("send succeeds after the peer reads")
                .isTrue();
    }

    @Test
    void closeTimesOutWhenPeerStopsReading() throws Exception {
        ServerSocket nonReadingServer = openRawServerSocket();
        Connection connection = registerResource(new TcpNetwork(
                        "short-timeout", null, new ConnectionLimits(LONG_TIMEOUT, SHORT_TIMEOUT, 8, 100, 16 << 20)))
                .connect(getAddress(nonReadingServer), client);
        completeHandshake(registerResource(nonReadingServer.accept()));
        IntStream.range(0, 100).forEach(i -> connection.send(new byte[Connection.MAX_FRAME_BYTES]));
        connection.close();

        assertThat(client.awaitCloseReason()).isEqualTo(CloseReasons.CLOSED_LOCALLY);
    }

    @Test
    void evictsOldestPendingHandshakeAtLimit() throws Exception {
        Address address = startServer();
        Socket oldest = openRawSocket(address);
        oldest.getInputStream().skipNBytes(HELLO_BYTES);
        for (int i = 1; i < LONG_TIMEOUT_LIMITS.maxPendingHandshakes(); i++) {
            openRawSocket(address).getInputStream().skipNBytes(HELLO_BYTES);
        }
        connectClient(address).send(toBytes("accepted"));

        assertThat(server.awaitFrameText()).isEqualTo("accepted");
        awaitDisconnect(oldest);
    }

    @Test
    void closesInboundConnectionAfterHandshakeTimeout() throws Exception {
        TcpNetwork shortTimeoutNetwork = registerResource(new TcpNetwork(
                "short-timeout", null, new ConnectionLimits(SHORT_TIMEOUT, LONG_TIMEOUT, 8, 100, 1 << 20)));
        awaitDisconnect(openRawSocket(shortTimeoutNetwork.listen(ANY_PORT, server)));
        assertThat(server.closeReasons).isEmpty();
    }

    @Test
    void limitsInboundConnectionCount() throws Exception {
        Address address = registerResource(
                        new TcpNetwork("small", null, new ConnectionLimits(LONG_TIMEOUT, LONG_TIMEOUT, 8, 1, 1 << 20)))
                .listen(ANY_PORT, server);
        Connection firstConnection = connectClient(address);
        firstConnection.send(toBytes("first"));
        server.awaitFrame();
        assertThat(openRawSocket(address).getInputStream().read()).isEqualTo(-1);

        firstConnection.close();
        server.awaitCloseReason();
        connectClient(address).send(toBytes("second"));
        assertThat(server.awaitFrameText()).isEqualTo("second");
    }

    private TcpNetwork createNetwork(String token) {
        return registerResource(new TcpNetwork("test", token, LONG_TIMEOUT_LIMITS));
    }

    private Address startServer() {
        return createNetwork(null).listen(ANY_PORT, server);
    }

    private Connection connectClient(Address address) {
        return createNetwork(null).connect(address, client);
    }

    private Socket openRawSocket(Address address) throws IOException {
        return registerResource(new Socket(address.host(), address.port()));
    }

    private ServerSocket openRawServerSocket() throws IOException {
        return registerResource(new ServerSocket(0, 1, getLoopbackAddress()));
    }

    private <T extends AutoCloseable> T registerResource(T resource) {
        openResources.push(resource);
        return resource;
    }

    /** Without a token, echoing the hello message completes the handshake. */
    private static Socket completeHandshake(Socket socket) throws IOException {
        socket.getOutputStream().write(socket.getInputStream().readNBytes(HELLO_BYTES));
        return socket;
    }

    private static void awaitDisconnect(Socket socket) throws IOException {
        try {
            assertThat(socket.getInputStream().readAllBytes()).hasSizeLessThanOrEqualTo(HELLO_BYTES);
        } catch (SocketException _) {
            // A connection reset also counts as a disconnect.
        }
    }

    private static InetAddress getLoopbackAddress() throws IOException {
        return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    }

    private static Address getAddress(ServerSocket socket) {
        return new Address("127.0.0.1", socket.getLocalPort());
    }

    private static byte[] toBytes(String text) {
        return text.getBytes(UTF_8);
    }
}
