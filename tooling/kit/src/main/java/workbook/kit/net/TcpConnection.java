package workbook.kit.net;

import io.netty.buffer.Unpooled;
import io.netty.channel.socket.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import workbook.kit.threads.NamedThreadFactory;

/** A TCP connection. {@link #send} and {@link #close} are thread-safe; the rest is confined to the event loop. */
final class TcpConnection implements Connection {
    private final Executor loop;
    private final FrameListener listener;
    private final boolean outbound;
    private final ConnectionLimits limits;
    private final OutboundFrameQueue outboundQueue;
    private final AtomicBoolean flushScheduled = new AtomicBoolean();
    private volatile boolean closing;
    private @Nullable SocketChannel channel;
    private @Nullable Future<?> deadline;
    private boolean open;
    private boolean outputShutdown;
    private boolean terminated;

    TcpConnection(Executor loop, FrameListener listener, boolean outbound, ConnectionLimits limits) {
        this.loop = loop;
        this.listener = listener;
        this.outbound = outbound;
        this.limits = limits;
        this.outboundQueue = new OutboundFrameQueue(limits.maxQueuedBytes());
    }

    @Override
    public boolean send(byte[] frame) {
        Connection.checkSize(frame);
        if (closing || !outboundQueue.offer(frame)) {
            return false;
        }
        scheduleFlush();
        return true;
    }

    @Override
    public void close() {
        closing = true;
        loop.execute(() -> {
            if (open) {
                scheduleClose(limits.lingerTimeout(), CloseReasons.CLOSED_LOCALLY);
                flush();
            } else if (outboundQueue.isEmpty()) {
                closeImmediately(CloseReasons.CLOSED_LOCALLY);
            }
        });
    }

    boolean isOutbound() {
        return outbound;
    }

    boolean isTerminated() {
        return terminated;
    }

    /** Starts the handshake timeout for the newly connected {@code socket}. */
    void onConnected(SocketChannel socket) {
        channel = socket;
        if (terminated) {
            var _ = socket.close();
        }
        scheduleClose(limits.connectTimeout(), CloseReasons.TIMED_OUT);
    }

    void onHandshakeComplete() {
        open = true;
        cancelDeadline();
        if (closing) {
            scheduleClose(limits.lingerTimeout(), CloseReasons.CLOSED_LOCALLY);
        }
        flush();
    }

    void onBatchReceived(Runnable frames) {
        listener.onBatch(frames);
    }

    void onFrameReceived(byte[] frame) {
        if (closing) {
            return;
        }
        try {
            listener.onFrame(this, frame);
        } catch (RuntimeException e) {
            closeImmediately(CloseReasons.INVALID_FRAME + ": " + e);
        }
    }

    /** Schedules a flush unless one is pending. One flush writes all frames queued before it runs. */
    void scheduleFlush() {
        if (!flushScheduled.get() && flushScheduled.compareAndSet(false, true)) {
            loop.execute(this::flush);
        }
    }

    void onPeerClosed() {
        if (outbound && !open) {
            closeImmediately(CloseReasons.CLOSED_BEFORE_HANDSHAKE);
        } else {
            closeImmediately(outputShutdown ? CloseReasons.CLOSED_LOCALLY : CloseReasons.CLOSED_BY_PEER);
        }
    }

    /** Closes without flushing. Notifies the listener, unless this is an inbound connection before its handshake. */
    void closeImmediately(String reason) {
        if (terminated) {
            return;
        }
        terminated = true;
        closing = true;
        outboundQueue.clear();
        cancelDeadline();
        if (channel != null) {
            var _ = channel.close();
        }
        if (outbound || open) {
            NamedThreadFactory.runAndReportUncaught(() -> listener.onClosed(this, reason));
        }
    }

    private void flush() {
        flushScheduled.set(false);
        SocketChannel socket = channel;
        if (!open || terminated || outputShutdown || socket == null) {
            return;
        }
        boolean isFinalFlush = closing;
        outboundQueue.writeTo(socket);
        if (!outboundQueue.isEmpty()) {
            if (socket.isWritable()) {
                scheduleFlush();
            }
        } else if (isFinalFlush) {
            // Half-close, so that the peer can read all data. A full close could reset the connection first.
            outputShutdown = true;
            var _ = socket.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(written -> {
                var _ = socket.shutdownOutput();
            });
        }
    }

    private void scheduleClose(Duration timeout, String reason) {
        if (channel != null && !terminated && deadline == null) {
            deadline = channel.eventLoop()
                    .schedule(() -> closeImmediately(reason), timeout.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }
}
