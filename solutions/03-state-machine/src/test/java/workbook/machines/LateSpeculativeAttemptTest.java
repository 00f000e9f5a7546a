package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.kit.time.ManualClock;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEventType;

/** Tests how the speculator treats an attempt that starts after its task has succeeded. */
class LateSpeculativeAttemptTest {
    private static final AttemptId SUCCESSFUL_ATTEMPT =
            new JobId(1).getStageId(0).getTaskId(0).getAttemptId(0);

    private final ManualClock time = new ManualClock();
    private final RecordingEventSink sink = new RecordingEventSink();
    private final Speculator speculator = new Speculator(time, sink);

    @BeforeEach
    void completeTask() {
        speculator.handle(new SpeculatorEvent.AttemptStarted(SUCCESSFUL_ATTEMPT));
        time.advanceBy(Duration.ofSeconds(1));
        speculator.handle(new SpeculatorEvent.AttemptEnded(SUCCESSFUL_ATTEMPT, true));
    }

    @Test
    void ignoresTheAttemptWhileTheOutputExists() {
        startSlowAttemptAndScan();

        assertThat(sink.getEventTypes()).isEmpty();
    }

    @Test
    void tracksTheAttemptAfterTheOutputIsLost() {
        speculator.handle(new SpeculatorEvent.AttemptEnded(SUCCESSFUL_ATTEMPT, false));

        startSlowAttemptAndScan();

        assertThat(sink.getEventTypes()).containsExactly(TaskEventType.T_ADD_SPEC_ATTEMPT);
    }

    private void startSlowAttemptAndScan() {
        speculator.handle(new SpeculatorEvent.AttemptStarted(SUCCESSFUL_ATTEMPT.getNextAttemptId()));
        time.advanceBy(Duration.ofMinutes(1));
        speculator.handle(new SpeculatorEvent.ScanForStragglers());
    }
}
