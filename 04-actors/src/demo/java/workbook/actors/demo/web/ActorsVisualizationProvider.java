package workbook.actors.demo.web;

import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import workbook.actors.api.Directive;
import workbook.actors.api.SupervisorStrategy;
import workbook.calls.internal.task.WordTokenizer;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.VisualizationProvider;
import workbook.kit.trace.TraceEvent;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.Visualization;
import workbook.kit.visualization.VisualizationParameter;
import workbook.kit.visualization.VisualizationRun;

/** Visualizes the word counter of exercise 4.1 on the real engine, with a selectable supervisor strategy. */
public final class ActorsVisualizationProvider implements VisualizationProvider {
    private static final int MAX_WORDS = 5_000;
    private static final VisualizationParameter.Range HELPERS =
            new VisualizationParameter.Range("helpers", "Helpers", 1, 4, 1, 3);
    private static final VisualizationParameter.Enumeration POLICY = new VisualizationParameter.Enumeration(
            "policy", "Supervisors", List.of("restart", "resume", "stop", "restart twice a minute"));

    @Override
    public String getModuleId() {
        return "04";
    }

    @Override
    public Visualization createVisualization(Path input, CommandContext invocation) throws IOException {
        return new WordCounterVisualization(WordTokenizer.readFirstWords(MAX_WORDS, input));
    }

    private record WordCounterVisualization(List<String> words) implements Visualization {
        @Override
        public String getViewName() {
            return "actors";
        }

        @Override
        public List<VisualizationParameter> getParameters() {
            return List.of(POLICY, HELPERS, VisualizationParameter.SEED);
        }

        @Override
        public VisualizationRun start(ParameterValues parameters, Consumer<TraceEvent> traceListener) {
            SupervisorStrategy strategy = switch (parameters.getString(POLICY)) {
                case "restart" -> SupervisorStrategy.DEFAULT;
                case "resume" -> SupervisorStrategy.ofDirective(Directive.RESUME);
                case "stop" -> SupervisorStrategy.ofDirective(Directive.STOP);
                default -> SupervisorStrategy.DEFAULT.withLimit(2, Duration.ofMinutes(1));
            };
            return new SimulatedActorRun(
                    words,
                    parameters.getInt(HELPERS),
                    strategy,
                    parameters.getInt(VisualizationParameter.SEED),
                    traceListener);
        }

        @Override
        public RecordingScript getRecordingScript() {
            return new RecordingScript(
                    ofSeconds(45),
                    Map.of(
                            ofSeconds(14),
                                    new Control.Activation(
                                            SimulatedActorRun.CRASH, "/user/supervisor/counter/helper-1"),
                            ofSeconds(28),
                                    new Control.Activation(SimulatedActorRun.CRASH, "/user/supervisor/counter")));
        }
    }
}
