package workbook.kit.visualization;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import workbook.kit.trace.TraceEvent;

/** An interactive demo that the dashboard renders from its trace events alone. Thread-safe. */
public interface Visualization {
    /** The maximum duration of a recording, and the control activations in it, keyed by time. */
    record RecordingScript(Duration maxDuration, Map<Duration, Control.Activation> activations) {
        public static final RecordingScript DEFAULT = new RecordingScript(Duration.ofMinutes(1), Map.of());
    }

    /** Returns the view that renders the trace: timelines, machines, actors, cluster or lanes. */
    String getViewName();

    List<VisualizationParameter> getParameters();

    /**
     * Starts a new run. {@code listener} is called only from within this method and the methods of the run.
     *
     * @throws workbook.kit.InvalidInputException if the combination of {@code values} is invalid
     */
    VisualizationRun start(ParameterValues values, Consumer<TraceEvent> listener) throws IOException;

    default RecordingScript getRecordingScript() {
        return RecordingScript.DEFAULT;
    }
}
