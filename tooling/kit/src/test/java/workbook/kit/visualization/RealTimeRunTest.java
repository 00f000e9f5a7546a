package workbook.kit.visualization;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import workbook.kit.RunFailedException;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;

class RealTimeRunTest {
    private static final MonotonicTime MAX_TIME = new MonotonicTime(Long.MAX_VALUE);

    @Test
    void runStepFailsAboveMaxPendingEvents() {
        assertThat(createRunWithPendingEvents(100_000).runStep(MAX_TIME)).isTrue();
        assertThatThrownBy(() -> createRunWithPendingEvents(100_001).runStep(MAX_TIME))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining("event buffer overflowed");
    }

    private static VisualizationRun createRunWithPendingEvents(int eventCount) {
        RealTimeRun run = new RealTimeRun(event -> {}) {};
        Trace trace = run.getTrace("node");
        for (int i = 0; i < eventCount; i++) {
            trace.recordEvent(Trace.Kind.NOTE, "", "text");
        }
        return run;
    }
}
