package workbook.dashboard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import workbook.kit.InvalidInputException;
import workbook.kit.Todo;
import workbook.kit.host.Host;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceKeys;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.SimulatedRun;
import workbook.kit.visualization.Visualization;
import workbook.kit.visualization.VisualizationParameter;
import workbook.kit.visualization.VisualizationRun;

/** A visualization whose node records an event at random intervals. A control changes the event's text. */
final class TickVisualization implements Visualization {
    final AtomicInteger startCount = new AtomicInteger();
    final AtomicInteger closeCount = new AtomicInteger();

    @Override
    public String getViewName() {
        return "ticks";
    }

    @Override
    public List<VisualizationParameter> getParameters() {
        return List.of(VisualizationParameter.SEED);
    }

    @Override
    public VisualizationRun start(ParameterValues values, Consumer<TraceEvent> listener) {
        startCount.incrementAndGet();
        return new TickRun(values.getInt(VisualizationParameter.SEED), listener);
    }

    @Override
    public RecordingScript getRecordingScript() {
        return new RecordingScript(ofSeconds(6), Map.of(ofSeconds(3), new Control.Activation("say", "tock")));
    }

    private final class TickRun extends SimulatedRun {
        private String tickText = "tick";

        TickRun(long seed, Consumer<TraceEvent> listener) {
            super(seed, listener);
            sim.addNode("clock", this::scheduleTick);
        }

        @Override
        public List<Control> getControls() {
            return List.of(
                    new Control("say", "Say", Control.Target.MEMBER, this::setTickText),
                    Control.of("todo", "Todo", () -> {
                        throw new Todo("9.9", "implement the clock");
                    }));
        }

        @Override
        public void close() {
            closeCount.incrementAndGet();
        }

        private void setTickText(String newText) {
            if (newText.isEmpty()) {
                throw new InvalidInputException("The text must not be empty.");
            }
            tickText = newText;
        }

        private void scheduleTick(Host host) {
            host.scheduler().schedule(ofMillis(host.random("ticks").nextInt(500, 1_000)), () -> {
                host.trace().recordEvent(Trace.Kind.GAUGE, "clock", tickText, TraceKeys.LIVE, "live-only value");
                scheduleTick(host);
            });
        }
    }
}
