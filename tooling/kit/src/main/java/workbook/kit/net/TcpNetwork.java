package workbook.kit.net;

import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import workbook.kit.InvalidInputException;
import workbook.kit.threads.NamedThreadFactory;

/**
 * Sends unencrypted frames over TCP. One lazily started Netty thread calls all listeners. A peer that sends invalid
 * data or stops reading affects only its own connection. Thread-safe.
 */
public final class TcpNetwork implements Network, AutoCloseable {
    /** Shortens Netty's startup by disabling network interface enumeration, JFR events and leak detection. */
    private static final Map<String, String> FAST_STARTUP_PROPERTIES = Map.of(
            "io.netty.machineId", "02:00:00:00:00:01",
            "io.netty.processId", "1",
            "io.netty.jfr.enabled", "false",
            "io.netty.leakDetection.level", "disabled");

    private final @Nullable JoinToken token;
    private final ConnectionLimits limits;
    private final NamedThreadFactory threadFactory;
    private final ExecutorService resolverPool;
    private @Nullable NetworkEventLoop eventLoop;
    private boolean closed;

    /** Creates a network with threads named after {@code node}. If {@code token} is null, it binds only to loopback. */
    public TcpNetwork(String node, @Nullable String token) {
        this(node, token, ConnectionLimits.DEFAULT);
    }

    TcpNetwork(String node, @Nullable String token, ConnectionLimits limits) {
        this.token = token == null ? null : new JoinToken(token);
        this.limits = limits;
        this.threadFactory = new NamedThreadFactory(node + "-net");
        this.resolverPool = Executors.newCachedThreadPool(threadFactory);
    }

    /**
     * Returns whether {@code host} is a loopback address, on which listening requires no token.
     *
     * @throws InvalidInputException if {@code host} cannot be resolved
     */
    public static boolean isLoopback(String host) {
        return ServerSockets.resolveHost(host).isLoopbackAddress();
    }

    @Override
    public synchronized Address listen(Address address, FrameListener listener) {
        if (closed) {
            throw new IllegalStateException("The network is closed");
        }
        ServerSocketChannel socket = ServerSockets.openSocket(address, token != null);
        int port = socket.socket().getLocalPort();
        getEventLoop().registerServer(socket, listener);
        return new Address(address.host(), port);
    }

    @Override
    public synchronized Connection connect(Address address, FrameListener listener) {
        if (closed) {
            return createFailedConnection(listener, CloseReasons.CLOSED_LOCALLY);
        }
        NetworkEventLoop loop = getEventLoop();
        TcpConnection connection = new TcpConnection(loop, listener, true, limits);
        loop.registerConnection(connection);
        if (address.port() < 1 || address.port() > Address.MAX_PORT) {
            loop.failConnection(connection, CloseReasons.CANNOT_CONNECT);
        } else {
            // Name resolution blocks, so it must not run on the calling thread or the event loop.
            resolverPool.execute(() -> loop.connect(connection, new InetSocketAddress(address.host(), address.port())));
        }
        return connection;
    }

    /** Stops listening, flushes queued frames for up to 1 s, closes all connections and joins the threads. */
    @Override
    public void close() {
        synchronized (this) {
            if (!closed && eventLoop != null) {
                eventLoop.stop();
            }
            closed = true;
            resolverPool.shutdown();
        }
        threadFactory.joinAll();
    }

    private NetworkEventLoop getEventLoop() {
        if (eventLoop == null) {
            FAST_STARTUP_PROPERTIES.forEach(System.getProperties()::putIfAbsent);
            eventLoop = new NetworkEventLoop(threadFactory, token, limits);
        }
        return eventLoop;
    }

    private Connection createFailedConnection(FrameListener listener, String reason) {
        TcpConnection connection = new TcpConnection(task -> {}, listener, true, limits);
        connection.close();
        threadFactory.newThread(() -> connection.closeImmediately(reason)).start();
        return connection;
    }
}
