package workbook.kit.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

/** Tests two peers with the same token over a transport that fragments the stream and may corrupt one byte. */
class HandshakeFuzzTest {
    private static final int NO_CORRUPTION = -1;

    private static final class HandshakePeer {
        final Queue<Byte> sentBytes = new ArrayDeque<>();
        final ByteBuf receivedBytes = Unpooled.buffer();
        final Handshake handshake;
        boolean accepted;
        boolean rejected;

        HandshakePeer(boolean client) {
            handshake = new Handshake(client, new JoinToken("secret"), bytes -> {
                for (byte value : bytes) {
                    sentBytes.add(value);
                }
            });
            handshake.sendHello();
        }

        void receiveBytesFrom(HandshakePeer peer, int corruptOffset, RandomGenerator random) {
            for (int count = random.nextInt(1, 20); count > 0 && !peer.sentBytes.isEmpty(); count--) {
                receivedBytes.writeByte(
                        peer.sentBytes.remove() ^ (receivedBytes.writerIndex() == corruptOffset ? 1 : 0));
            }
            try {
                accepted = accepted || (!rejected && handshake.readHandshake(receivedBytes));
            } catch (Handshake.RejectedException rejection) {
                assertThat(rejection.getMessage()).matches(CloseReasons::isPermanentRejection);
                rejected = true;
            }
        }
    }

    @Test
    void succeedsUnderAnyFragmentation() {
        for (int seed = 0; seed < 300; seed++) {
            assertThat(runHandshake(NO_CORRUPTION, NO_CORRUPTION, seed))
                    .as("seed %d", seed)
                    .isTrue();
        }
    }

    @Test
    void rejectsCorruptionOfAnyByte() {
        int bytes = new HandshakePeer(true).sentBytes.size() + JoinToken.PROOF_BYTES;
        for (int offset = 0; offset < bytes; offset++) {
            assertThat(runHandshake(offset, NO_CORRUPTION, offset))
                    .as("byte %d to the client", offset)
                    .isFalse();
            assertThat(runHandshake(NO_CORRUPTION, offset, offset))
                    .as("byte %d to the server", offset)
                    .isFalse();
        }
    }

    private static boolean runHandshake(int clientCorruptOffset, int serverCorruptOffset, long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        HandshakePeer client = new HandshakePeer(true);
        HandshakePeer server = new HandshakePeer(false);
        while (!client.sentBytes.isEmpty() || !server.sentBytes.isEmpty()) {
            client.receiveBytesFrom(server, clientCorruptOffset, random);
            server.receiveBytesFrom(client, serverCorruptOffset, random);
        }
        boolean bothAccepted = client.accepted && server.accepted;
        assertThat(bothAccepted || client.rejected || server.rejected)
                .as("the handshake succeeded or one peer rejected it")
                .isTrue();
        return bothAccepted;
    }
}
