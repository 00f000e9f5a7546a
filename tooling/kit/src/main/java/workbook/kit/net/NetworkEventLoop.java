package workbook.kit.net;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoop;
import io.netty.channel.ServerChannel;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The Netty event loop of a {@link TcpNetwork}, and its sockets. Thread-safe: each method submits a task to the event
 * loop, to which all mutable state is confined.
 */
final class NetworkEventLoop implements Executor {
    private static final Duration SHUTDOWN_GRACE_PERIOD = Duration.ofSeconds(1);

    private final EventLoop loop;
    private final @Nullable JoinToken token;
    private final ConnectionLimits limits;
    private final List<Channel> servers = new ArrayList<>();
    private final Set<TcpConnection> connections = new LinkedHashSet<>();
    private final Set<TcpConnection> pendingHandshakes = new LinkedHashSet<>();
    private int inboundCount;
    private boolean stopping;

    NetworkEventLoop(ThreadFactory threadFactory, @Nullable JoinToken token, ConnectionLimits limits) {
        // An EventLoopGroup would terminate through GlobalEventExecutor, whose thread outlives this network.
        this.loop = new SingleThreadIoEventLoop(null, threadFactory, NioIoHandler.newFactory());
        this.token = token;
        this.limits = limits;
    }

    @Override
    public void execute(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException _) {
            // The event loop has terminated and all connections are closed, so the task can be discarded.
        }
    }

    void registerServer(ServerSocketChannel socket, FrameListener listener) {
        ChannelFactory<ServerChannel> bound = () -> new NioServerSocketChannel(socket);
        execute(() -> servers.add(new ServerBootstrap()
                .group(loop)
                .channelFactory(bound)
                .childHandler(createInitializer(channel -> acceptConnection(channel, listener)))
                .register()
                .channel()));
    }

    /** Registers {@code connection} before its host name is resolved, so that {@link #stop} also closes it. */
    void registerConnection(TcpConnection connection) {
        execute(() -> connections.add(connection));
    }

    void connect(TcpConnection connection, InetSocketAddress address) {
        execute(() -> {
            if (address.isUnresolved() || connection.isTerminated()) {
                removeConnection(connection, CloseReasons.UNKNOWN_HOST);
                return;
            }
            ChannelFactory<Channel> sockets = NioSocketChannel::new;
            var attempt = new Bootstrap()
                    .group(loop)
                    .channelFactory(sockets)
                    .disableResolver()
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int)
                            limits.connectTimeout().toMillis())
                    .handler(createInitializer(channel -> configureChannel(channel, connection)))
                    .connect(address);
            var _ = attempt.addListener(result -> {
                if (result.isSuccess()) {
                    handleConnected((SocketChannel) attempt.channel(), connection);
                } else {
                    boolean timedOut = result.cause() instanceof ConnectTimeoutException;
                    removeConnection(connection, timedOut ? CloseReasons.TIMED_OUT : CloseReasons.CANNOT_CONNECT);
                }
            });
        });
    }

    void failConnection(TcpConnection connection, String reason) {
        execute(() -> removeConnection(connection, reason));
    }

    /** Stops accepting, lets connections flush for {@link #SHUTDOWN_GRACE_PERIOD}, then terminates the event loop. */
    void stop() {
        execute(() -> {
            stopping = true;
            for (Channel server : servers) {
                var _ = server.close();
            }
            List.copyOf(connections).forEach(TcpConnection::close);
            var _ = loop.schedule(this::closeAllConnections, SHUTDOWN_GRACE_PERIOD.toNanos(), TimeUnit.NANOSECONDS);
            execute(this::shutDownIfDrained);
        });
    }

    private void acceptConnection(SocketChannel channel, FrameListener listener) {
        if (stopping || inboundCount >= limits.maxInboundConnections()) {
            var _ = channel.close();
            return;
        }
        if (pendingHandshakes.size() >= limits.maxPendingHandshakes()) {
            removeConnection(pendingHandshakes.iterator().next(), CloseReasons.TIMED_OUT);
        }
        TcpConnection connection = new TcpConnection(this, listener, false, limits);
        inboundCount++;
        connections.add(connection);
        pendingHandshakes.add(connection);
        configureChannel(channel, connection);
        handleConnected(channel, connection);
    }

    private void configureChannel(SocketChannel channel, TcpConnection connection) {
        channel.config().setTcpNoDelay(true).setKeepAlive(true);
        channel.pipeline().addLast(new FrameDecoder(connection, token, () -> pendingHandshakes.remove(connection)));
    }

    private void handleConnected(SocketChannel channel, TcpConnection connection) {
        var _ = channel.closeFuture().addListener(closed -> {
            connection.onPeerClosed();
            removeConnection(connection, CloseReasons.CLOSED_BY_PEER);
        });
        connection.onConnected(channel);
    }

    private void removeConnection(TcpConnection connection, String reason) {
        connection.closeImmediately(reason);
        pendingHandshakes.remove(connection);
        if (connections.remove(connection) && !connection.isOutbound()) {
            inboundCount--;
        }
        shutDownIfDrained();
    }

    private void closeAllConnections() {
        List.copyOf(connections).forEach(connection -> removeConnection(connection, CloseReasons.CLOSED_LOCALLY));
    }

    private void shutDownIfDrained() {
        if (stopping && connections.isEmpty()) {
            var _ = loop.shutdownGracefully(0, SHUTDOWN_GRACE_PERIOD.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private static ChannelInitializer<SocketChannel> createInitializer(Consumer<SocketChannel> action) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(SocketChannel channel) {
                action.accept(channel);
            }
        };
    }
}
