package workbook.kit.sim;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import workbook.kit.net.CloseReasons;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;
import workbook.kit.trace.Trace;

/** One end of a simulated connection. */
final class SimConnection implements Connection {
    private final SimContext context;
    private final SimHost host;
    private final SimTransport.Link link;
    private final FrameListener listener;
    private final List<Frame> framesSentWhileConnecting = new ArrayList<>();
    private @Nullable SimConnection peer;
    private long lastDeliveryNanos;
    private boolean closed;
    private boolean terminated;

    SimConnection(SimContext context, SimHost host, SimTransport.Link link, FrameListener listener) {
        this.context = context;
        this.host = host;
        this.link = link;
        this.listener = listener;
    }

    @Override
    public boolean send(byte[] bytes) {
        Connection.checkSize(bytes);
        context.checkThread();
        if (closed || !host.isAlive()) {
            return false;
        }
        Frame frame = context.transport.createFrame(link, bytes, host.consumeLabel());
        if (peer == null) {
            framesSentWhileConnecting.add(frame);
        } else {
            context.transport.transmitFrame(frame, this, peer);
        }
        return true;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            if (peer != null) {
                closeGracefully(peer, CloseReasons.CLOSED_LOCALLY);
            }
        }
    }

    SimHost getHost() {
        return host;
    }

    SimTransport.Link getLink() {
        return link;
    }

    boolean isOpen() {
        return !closed && host.isAlive();
    }

    long sampleLatency() {
        return context.transport.sampleLatency(link);
    }

    /** Returns {@code delay}, increased if necessary to preserve FIFO delivery order. */
    long adjustDelayForOrdering(long delay) {
        lastDeliveryNanos = Math.max(lastDeliveryNanos, context.eventQueue.nowNanos() + delay);
        return lastDeliveryNanos - context.eventQueue.nowNanos();
    }

    void connectTo(SimConnection accepted) {
        peer = accepted;
        accepted.peer = this;
        framesSentWhileConnecting.forEach(frame -> context.transport.transmitFrame(frame, this, accepted));
        framesSentWhileConnecting.clear();
        if (closed) {
            closeGracefully(accepted, CloseReasons.CLOSED_LOCALLY);
        }
    }

    void deliverFrame(Frame frame) {
        host.runTask(() -> {
            try {
                listener.onFrame(this, frame.getBytes());
            } catch (RuntimeException e) {
                String type = e.getClass().getSimpleName();
                host.trace()
                        .recordEvent(Trace.Kind.NOTE, host.name(), "closes a connection whose listener threw " + type);
                if (!closed && peer != null) {
                    closeGracefully(peer, CloseReasons.INVALID_FRAME + ": " + type);
                }
            }
        });
    }

    /** Closes this end because its process has terminated. */
    void abort() {
        if (!closed && peer != null) {
            closeGracefully(peer, CloseReasons.CLOSED_LOCALLY);
        }
        dropUnsentFrames();
    }

    /** Calls {@code onClosed} after {@code delay}, and after any frames that a pause has deferred. */
    void scheduleClose(String reason, long delay) {
        host.scheduleTask(delay, this, () -> {
            closed = true;
            dropUnsentFrames();
            if (!terminated) {
                terminated = true;
                host.getSimNetwork().removeConnection(this);
                listener.onClosed(this, reason);
            }
        });
    }

    private void dropUnsentFrames() {
        framesSentWhileConnecting.forEach(frame -> context.transport.dropFrame(frame, "there is no connection"));
        framesSentWhileConnecting.clear();
    }

    private void closeGracefully(SimConnection other, String reason) {
        closed = true;
        scheduleClose(reason, 0);
        context.eventQueue.scheduleAfter(adjustDelayForOrdering(sampleLatency()), () -> deliverClose(other));
    }

    private void deliverClose(SimConnection other) {
        if (!context.faultInjector.isPartitioned(link.from, link.to)) {
            other.scheduleClose(CloseReasons.CLOSED_BY_PEER, 0);
        } else if (other.isOpen()) {
            context.eventQueue.scheduleAfter(SimNetwork.RETRY_INTERVAL_NANOS, () -> deliverClose(other));
        }
    }
}
