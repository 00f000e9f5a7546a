package workbook.kit.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import workbook.kit.time.Clock;
import workbook.kit.time.ManualClock;

class TraceLogTest {
    @Test
    void ordersConcurrentEventsByTimestamp() {
        TraceLog log = new TraceLog(Clock.createSystemClock());
        List<TraceEvent> receivedEvents = new ArrayList<>();
        log.addListener(receivedEvents::add);
        IntStream.range(0, 10_000)
                .parallel()
                .forEach(i -> log.createTrace("n" + i % 4).recordEvent(Trace.Kind.NOTE, "", "" + i));

        assertThat(log.getEvents())
                .isEqualTo(receivedEvents)
                .extracting(TraceEvent::time)
                .hasSize(10_000)
                .isSorted();
    }

    @Test
    void retainsLatestEventsAndSupportsIncrementalReads() {
        TraceLog log = new TraceLog(new ManualClock(), 3);
        IntStream.range(0, 7).forEach(i -> log.createTrace("n").recordEvent(Trace.Kind.NOTE, "", "" + i));

        assertThat(log.getEventCount()).isEqualTo(7);
        assertThat(log.getEvents()).extracting(TraceEvent::text).containsExactly("4", "5", "6");
        assertThat(log.getEventsSince(6)).extracting(TraceEvent::text).containsExactly("6");
        assertThat(log.getEventsSince(7)).isEmpty();
    }

    @Test
    void rejectsDetailKeyWithoutValue() {
        Trace trace = new TraceLog(new ManualClock()).createTrace("n");
        assertThatThrownBy(() -> trace.recordEvent(Trace.Kind.NOTE, "", "", "to"))
                .hasMessage("The detail 'to' has no value");
    }
}
