package workbook.kit.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.kit.trace.Trace.Kind.DELIVER;
import static workbook.kit.trace.Trace.Kind.FAULT;
import static workbook.kit.trace.Trace.Kind.NOTE;
import static workbook.kit.trace.Trace.Kind.TRANSITION;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.kit.time.MonotonicTime;

class TracePresentationTest {
    private static final MonotonicTime EVENT_TIME = new MonotonicTime(37_004_999_999L);

    @Test
    void formatLinePrefixesNodeOnlyWhenSubjectDiffers() {
        assertThat(List.of(
                        TraceEvent.of(EVENT_TIME, "master", NOTE, "master", "waits"),
                        TraceEvent.of(EVENT_TIME, "master", NOTE, "", "is idle"),
                        TraceEvent.of(EVENT_TIME, "driver", NOTE, "task-1", "waits\033[2J")))
                .map(TraceFormatter::formatLine)
                .containsExactly(
                        " 37.004s  master waits",
                        " 37.004s  master: is idle",
                        " 37.004s  driver: task-1 waits\\u001b[2J");
    }

    @Test
    void formatDurationOmitsTrailingZeros() {
        assertThat(List.of(Duration.ZERO, Duration.ofMillis(250), Duration.ofSeconds(100)))
                .map(TraceFormatter::formatDuration)
                .containsExactly("0s", "0.25s", "100s");
    }

    @Test
    void selectsFaultsAndLastEventsOfMentionedNodes() {
        List<TraceEvent> trace = List.of(
                createEvent(
                        "master",
                        DELIVER,
                        "receives from worker-1 early",
                        TraceKeys.FRAME,
                        "1",
                        TraceKeys.FROM,
                        "worker-1"),
                createEvent(
                        "master",
                        DELIVER,
                        "receives from worker-1 last",
                        TraceKeys.FRAME,
                        "2",
                        TraceKeys.FROM,
                        "worker-1"),
                createEvent("worker-10", TRANSITION, "changes"),
                createEvent("worker-1", TRANSITION, "changes"),
                createEvent("worker-2", FAULT, "pauses"),
                createEvent(
                        "master",
                        DELIVER,
                        "receives from worker-10",
                        TraceKeys.FRAME,
                        "3",
                        TraceKeys.FROM,
                        "worker-10"),
                createEvent("master", DELIVER, "handles CheckTimeout"),
                createEvent("master", NOTE, "master removes worker-1", TraceKeys.RULE, "Rule 3"),
                createEvent("master", TRANSITION, "continues"));

        assertThat(RelevantEventSelector.selectIndexes(trace)).containsExactly(1, 3, 4, 6, 7);
        assertThat(RelevantEventSelector.selectIndexes(List.of())).isEmpty();
    }

    private static TraceEvent createEvent(String node, Trace.Kind kind, String text, String... details) {
        return TraceEvent.of(EVENT_TIME, node, kind, node, text, details);
    }
}
