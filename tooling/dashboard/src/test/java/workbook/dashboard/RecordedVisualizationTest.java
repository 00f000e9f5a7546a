package workbook.dashboard;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.InvalidInputException;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceKeys;
import workbook.kit.trace.TraceWriter;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.VisualizationRun;

class RecordedVisualizationTest {
    @Test
    void replaysRecordingScriptInOriginalViewWithoutControls(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("录像 1.jsonl");
        RecordedVisualization.recordTraceFile(new TickVisualization(), file);
        RecordedVisualization recording = RecordedVisualization.readTraceFile(file);
        List<TraceEvent> replayedEvents = new ArrayList<>();
        VisualizationRun run = recording.start(ParameterValues.DEFAULTS, replayedEvents::add);
        while (!run.isFinished()) {
            run.runStep(new MonotonicTime(ReplayPosition.MAX_VALUE));
        }

        assertThat(recording.getViewName()).isEqualTo("ticks");
        assertThat(run.getControls()).isEmpty();
        assertThat(replayedEvents)
                .map(TraceEvent::text)
                .startsWith("boots", "tick")
                .endsWith("tock");
        assertThat(run.now().durationSince(MonotonicTime.START)).isBetween(ofSeconds(5), ofSeconds(6));
    }

    @Test
    void omitsLiveOnlyDetailsFromRecording(@TempDir Path directory) throws Exception {
        List<TraceEvent> liveEvents = new ArrayList<>();
        try (VisualizationRun run = new TickVisualization().start(ParameterValues.DEFAULTS, liveEvents::add)) {
            run.runStep(MonotonicTime.START.plus(ofSeconds(1)));
            run.runStep(MonotonicTime.START.plus(ofSeconds(1)));
        }
        RecordedVisualization.recordTraceFile(new TickVisualization(), directory.resolve("recording"));

        assertThat(liveEvents).anyMatch(event -> event.details().containsKey(TraceKeys.LIVE));
        assertThat(directory.resolve("recording")).content().contains("tick").doesNotContain(TraceKeys.LIVE);
    }

    @Test
    void rejectsTimestampAboveMaximum(@TempDir Path directory) throws IOException {
        VisualizationRun run = RecordedVisualization.readTraceFile(
                        writeTraceWithEventAt(ReplayPosition.MAX_VALUE, directory))
                .start(ParameterValues.DEFAULTS, event -> {});
        assertThat(run.runStep(new MonotonicTime(ReplayPosition.MAX_VALUE))).isTrue();

        assertThatThrownBy(() -> RecordedVisualization.readTraceFile(
                        writeTraceWithEventAt(ReplayPosition.MAX_VALUE + 1, directory)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("at most " + ReplayPosition.MAX_VALUE);
    }

    @Test
    void usesDefaultViewForTraceWithoutViewName(@TempDir Path directory) throws IOException {
        TraceWriter.writeTrace(List.of(), directory.resolve("empty.jsonl"));

        assertThat(RecordedVisualization.readTraceFile(directory.resolve("empty.jsonl"))
                        .getViewName())
                .isEqualTo("lanes");
    }

    private static Path writeTraceWithEventAt(long nanos, Path directory) throws IOException {
        Path file = directory.resolve(nanos + ".jsonl");
        TraceWriter.writeTrace(
                List.of(TraceEvent.of(new MonotonicTime(nanos), "node", Trace.Kind.NOTE, "", "text")), file);
        return file;
    }
}
