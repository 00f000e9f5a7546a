package workbook.kit.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A listener that stores frames and close reasons in blocking queues. */
public final class QueueingFrameListener implements FrameListener {
    /** A frame and the connection on which it was received. */
    @SuppressWarnings("ArrayRecordComponent") // equals and hashCode are never called.
    public record ReceivedFrame(Connection connection, byte[] frame) {}

    final BlockingQueue<ReceivedFrame> receivedFrames = new LinkedBlockingQueue<>();
    final BlockingQueue<String> closeReasons = new LinkedBlockingQueue<>();

    @Override
    public void onFrame(Connection from, byte[] frame) {
        receivedFrames.add(new ReceivedFrame(from, frame));
    }

    @Override
    public void onClosed(Connection connection, String reason) {
        closeReasons.add(reason);
    }

    public ReceivedFrame awaitFrame() throws InterruptedException {
        return pollOrFail(receivedFrames);
    }

    public String awaitFrameText() throws InterruptedException {
        return new String(awaitFrame().frame(), UTF_8);
    }

    public String awaitCloseReason() throws InterruptedException {
        return pollOrFail(closeReasons);
    }

    public boolean isEmpty() {
        return receivedFrames.isEmpty();
    }

    private static <T> T pollOrFail(BlockingQueue<T> queue) throws InterruptedException {
        T element = queue.poll(60, TimeUnit.SECONDS);
        assertThat(element).as("element received within 60 s").isNotNull();
        return element;
    }
}
