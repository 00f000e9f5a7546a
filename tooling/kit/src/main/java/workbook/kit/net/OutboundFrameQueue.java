package workbook.kit.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** A connection's bounded queue of unsent frames. Any thread may offer; only the event loop consumes. */
final class OutboundFrameQueue {
    /** The approximate heap overhead per frame, counted so that the capacity also bounds many small frames. */
    private static final int OVERHEAD_BYTES = 48;

    private static final int BATCH_BYTES = 64 << 10;
    /** Bounds one {@link #writeTo} call, so that other connections on the event loop are not starved. */
    private static final int MAX_BATCHES_PER_WRITE = 16;

    private final Queue<byte[]> frames = new ConcurrentLinkedQueue<>();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final int capacityBytes;

    OutboundFrameQueue(int capacityBytes) {
        this.capacityBytes = capacityBytes;
    }

    boolean offer(byte[] frame) {
        int cost = frame.length + OVERHEAD_BYTES;
        if (queuedBytes.addAndGet(cost) > capacityBytes) {
            queuedBytes.addAndGet(-cost);
            return false;
        }
        return frames.add(frame);
    }

    boolean isEmpty() {
        return frames.isEmpty();
    }

    void clear() {
        frames.clear();
    }

    /** Writes length-prefixed frames while {@code channel} is writable, in batches to reduce system calls. */
    void writeTo(Channel channel) {
        for (int batchIndex = 0;
                batchIndex < MAX_BATCHES_PER_WRITE && !frames.isEmpty() && channel.isWritable();
                batchIndex++) {
            ByteBuf batch = channel.alloc().ioBuffer((int) Math.min(queuedBytes.get(), BATCH_BYTES));
            long writtenBytes = 0;
            byte[] frame;
            while (batch.readableBytes() < BATCH_BYTES && (frame = frames.poll()) != null) {
                batch.writeInt(frame.length).writeBytes(frame);
                writtenBytes += frame.length + OVERHEAD_BYTES;
            }
            queuedBytes.addAndGet(-writtenBytes);
            var _ = channel.writeAndFlush(batch, channel.voidPromise());
        }
    }
}
