package workbook.integrations.benchmarks.actors;

import java.util.function.Consumer;
import workbook.integrations.benchmarks.actors.RemoteBenchmarkMessage.Ack;
import workbook.integrations.benchmarks.actors.RemoteBenchmarkMessage.Heartbeat;
import workbook.integrations.benchmarks.harness.ResultLatch;

/**
 * Sends {@code messageCount} heartbeats in bursts of {@code burstSize}. Both engines drop messages when the outbound
 * queue is full, so each further burst waits for an {@link Ack}. Confined to the sending actor.
 */
final class BurstSender {
    private final ResultLatch resultLatch;
    private final int messageCount;
    private final int burstSize;
    private final int maxBurstsInFlight;
    private int sentCount;
    private int ackCount;

    /** Completes {@code resultLatch} with the count of the last {@link Ack}. */
    BurstSender(int messageCount, int burstSize, int maxBurstsInFlight, ResultLatch resultLatch) {
        this.resultLatch = resultLatch;
        this.messageCount = messageCount;
        this.burstSize = burstSize;
        this.maxBurstsInFlight = maxBurstsInFlight;
    }

    void start(Consumer<Heartbeat> send) {
        for (int i = 0; i < maxBurstsInFlight; i++) {
            sendBurst(send);
        }
    }

    void onAck(Ack ack, Consumer<Heartbeat> send) {
        if (++ackCount * burstSize >= messageCount) {
            resultLatch.complete(ack.count());
        }
        sendBurst(send);
    }

    private void sendBurst(Consumer<Heartbeat> send) {
        int end = Math.min(sentCount + burstSize, messageCount);
        while (sentCount < end) {
            send.accept(new Heartbeat("worker-1", sentCount++, sentCount == end));
        }
    }

    /**
     * Counts the heartbeats that arrive in order. Sequence number 0 resets the count, and an out-of-order heartbeat
     * sets it to -1 until the next reset. Confined to the receiving actor.
     */
    static final class SequenceCounter {
        private long inOrderCount;

        void recordMessage(Heartbeat heartbeat, Consumer<Ack> reply) {
            inOrderCount =
                    heartbeat.sequence() == 0 || heartbeat.sequence() == inOrderCount ? heartbeat.sequence() + 1 : -1;
            if (heartbeat.confirm()) {
                reply.accept(new Ack(inOrderCount));
            }
        }
    }
}
