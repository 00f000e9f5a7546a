package workbook.dashboard;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceKeys;
import workbook.kit.trace.TraceReader;
import workbook.kit.trace.TraceWriter;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.Visualization;
import workbook.kit.visualization.VisualizationParameter;
import workbook.kit.visualization.VisualizationRun;

/** Replays a trace file, without parameters or controls. The first event may name the view that renders it. */
public final class RecordedVisualization implements Visualization {
    /** The {@link DashboardTab#source} label of a recording. */
    public static final String SOURCE = "Recording";

    private static final String VIEW_KEY = "view";
    private static final String DEFAULT_VIEW = "lanes";
    private static final long POLL_MILLIS = 10;

    private final String view;
    private final List<TraceEvent> events;

    private RecordedVisualization(List<TraceEvent> trace) {
        Optional<String> viewName = trace.stream().findFirst().flatMap(first -> first.findDetail(VIEW_KEY));
        this.view = viewName.orElse(DEFAULT_VIEW);
        this.events = trace.subList(viewName.isPresent() ? 1 : 0, trace.size());
    }

    /** Throws {@link InvalidInputException} if {@code file} is not a trace, or has a timestamp beyond the maximum. */
    public static RecordedVisualization readTraceFile(Path file) {
        List<TraceEvent> trace = TraceReader.readTrace(file);
        for (TraceEvent event : trace) {
            long nanos = event.time().nanos();
            if (nanos > ReplayPosition.MAX_VALUE) {
                throw new InvalidInputException(
                        "%s: \"nanos\" is relative to the start and must be at most %s, but is %s"
                                .formatted(TerminalText.escapeLine(file.toString()), ReplayPosition.MAX_VALUE, nanos));
            }
        }
        return new RecordedVisualization(trace);
    }

    /** Runs the recording script of {@code visualization} with default parameters, and writes the trace to a file. */
    public static void recordTraceFile(Visualization visualization, Path file)
            throws IOException, InterruptedException {
        List<TraceEvent> trace = new ArrayList<>();
        trace.add(TraceEvent.of(
                MonotonicTime.START,
                "recording",
                Trace.Kind.NOTE,
                "",
                "begins",
                VIEW_KEY,
                visualization.getViewName()));
        try (ViewerSession session = new ViewerSession(visualization, ParameterValues.DEFAULTS, List.of())) {
            RecordingScript script = visualization.getRecordingScript();
            for (Map.Entry<Duration, Control.Activation> activation : new TreeMap<>(script.activations()).entrySet()) {
                recordUntil(MonotonicTime.START.plus(activation.getKey()), session, trace);
                session.activateControl(new RecordedAction(session.getPosition(), activation.getValue()));
            }
            recordUntil(MonotonicTime.START.plus(script.maxDuration()), session, trace);
        }
        TraceWriter.writeTrace(trace, file);
    }

    private static void recordUntil(MonotonicTime end, ViewerSession session, List<TraceEvent> trace)
            throws InterruptedException {
        while (true) {
            boolean hasMore = session.advanceTo(end, ViewerSession.StopCondition.TIME);
            session.drainEvents()
                    .forEach(viewerEvent -> trace.add(viewerEvent.event().withoutDetail(TraceKeys.LIVE)));
            if (session.isFinished()
                    || !(hasMore || end.isAfter(session.getRun().now()))) {
                return;
            }
            if (!hasMore) {
                Thread.sleep(POLL_MILLIS);
            }
        }
    }

    @Override
    public String getViewName() {
        return view;
    }

    @Override
    public List<VisualizationParameter> getParameters() {
        return List.of();
    }

    @Override
    public VisualizationRun start(ParameterValues values, Consumer<TraceEvent> listener) {
        return new Playback(listener);
    }

    private final class Playback implements VisualizationRun {
        private final Consumer<TraceEvent> listener;
        private MonotonicTime now = MonotonicTime.START;
        private int nextIndex;

        Playback(Consumer<TraceEvent> listener) {
            this.listener = listener;
        }

        @Override
        public MonotonicTime now() {
            return now;
        }

        @Override
        public boolean runStep(MonotonicTime deadline) {
            if (isFinished() || events.get(nextIndex).time().isAfter(deadline)) {
                now = deadline;
                return false;
            }
            TraceEvent event = events.get(nextIndex++);
            now = event.time().isAfter(now) ? event.time() : now;
            listener.accept(event);
            return true;
        }

        @Override
        public boolean isReplayable() {
            return true;
        }

        @Override
        public boolean isFinished() {
            return nextIndex == events.size();
        }
    }
}
