package workbook.integrations.benchmarks.actors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.integrations.benchmarks.actors.RemoteBenchmarkMessage.Heartbeat;

class BurstSenderTest {
    private final BurstSender.SequenceCounter counter = new BurstSender.SequenceCounter();

    @Test
    void acknowledgesFullCountOnlyForCompleteOrderedSequence() {
        assertThat(recordSequenceAndGetAck(0, 1, 2)).isEqualTo(3);
        assertThat(recordSequenceAndGetAck(1, 2)).isNegative();
        assertThat(recordSequenceAndGetAck(0, 2, 1, 2)).isNegative();
        assertThat(recordSequenceAndGetAck(0, 1, 2)).isEqualTo(3);
    }

    private long recordSequenceAndGetAck(long... sequence) {
        List<Long> acks = new ArrayList<>();
        for (long number : sequence) {
            counter.recordMessage(new Heartbeat("worker", number, true), ack -> acks.add(ack.count()));
        }
        return acks.get(acks.size() - 1);
    }
}
