package workbook.kit.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Tests the decoder with seeded byte streams, fragmented at random offsets. */
class FrameDecoderTest {
    private static final int SEED_COUNT = 500;

    @Test
    void decodesSameFramesUnderAnyFragmentation() {
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            Random random = new Random(seed);
            List<byte[]> frames = generateFrames(random);
            QueueingFrameListener listener = decodeStream(encodeStream(null, frames), null, random);

            assertThat(getReceivedFrames(listener)).as("seed %d", seed).containsExactlyElementsOf(frames);
            assertThat(listener.closeReasons).containsExactly(CloseReasons.CLOSED_BY_PEER);
        }
    }

    @Test
    void decodesOnlyCompleteFramesOfTruncatedStream() {
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            Random random = new Random(seed);
            List<byte[]> frames = generateFrames(random);
            byte[] completeStream = encodeStream(null, frames);
            List<byte[]> decoded = getReceivedFrames(
                    decodeStream(Arrays.copyOf(completeStream, random.nextInt(completeStream.length)), null, random));

            assertThat(decoded).as("seed %d", seed).hasSizeLessThan(frames.size());
            assertThat(decoded).containsExactlyElementsOf(frames.subList(0, decoded.size()));
        }
    }

    @Test
    void closesCorruptStreamOnceWithPeerError() {
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            Random random = new Random(seed);
            byte[] corrupted = encodeStream(null, generateFrames(random));
            for (int mutationCount = 1 + random.nextInt(20); mutationCount > 0; mutationCount--) {
                corrupted[random.nextInt(corrupted.length)] = (byte) random.nextInt();
            }

            assertThat(decodeStream(corrupted, null, random).closeReasons)
                    .as("seed %d", seed)
                    .singleElement()
                    .matches(reason -> CloseReasons.isPermanentRejection(reason)
                            || reason.equals(CloseReasons.CLOSED_BY_PEER)
                            || reason.endsWith("bytes exceeds the size limit"));
        }
    }

    @Test
    void deliversNoFrameBeforeAuthentication() {
        JoinToken token = new JoinToken("secret");
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            Random random = new Random(seed);
            assertThat(getReceivedFrames(decodeStream(encodeStream(token, generateFrames(random)), token, random)))
                    .as("seed %d", seed)
                    .isEmpty();
        }
    }

    private static List<byte[]> generateFrames(Random random) {
        List<byte[]> frames = new ArrayList<>();
        for (int count = 1 + random.nextInt(20); count > 0; count--) {
            byte[] frame = new byte[random.nextInt(100)];
            random.nextBytes(frame);
            frames.add(frame);
        }
        return frames;
    }

    private static byte[] encodeStream(JoinToken token, List<byte[]> frames) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Handshake(false, token, out::writeBytes).sendHello();
        for (byte[] frame : frames) {
            out.writeBytes(ByteBuffer.allocate(4).putInt(frame.length).array());
            out.writeBytes(frame);
        }
        return out.toByteArray();
    }

    private static QueueingFrameListener decodeStream(byte[] stream, JoinToken token, Random random) {
        QueueingFrameListener listener = new QueueingFrameListener();
        TcpConnection connection = new TcpConnection(Runnable::run, listener, true, ConnectionLimits.DEFAULT);
        EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder(connection, token, () -> {}));
        for (int offset = 0; offset < stream.length; ) {
            int length = Math.min(1 + random.nextInt(60), stream.length - offset);
            channel.writeInbound(Unpooled.copiedBuffer(stream, offset, length));
            offset += length;
        }
        channel.finishAndReleaseAll();
        return listener;
    }

    private static List<byte[]> getReceivedFrames(QueueingFrameListener listener) {
        return listener.receivedFrames.stream()
                .map(QueueingFrameListener.ReceivedFrame::frame)
                .toList();
    }
}
