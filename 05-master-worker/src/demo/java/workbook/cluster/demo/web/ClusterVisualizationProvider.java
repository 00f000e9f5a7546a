package workbook.cluster.demo.web;

import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.VisualizationProvider;
import workbook.kit.trace.TraceEvent;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.Visualization;
import workbook.kit.visualization.VisualizationParameter;
import workbook.kit.visualization.VisualizationRun;

/** Visualizes a master, its workers and a job that finds the most frequent words of a file. */
public final class ClusterVisualizationProvider implements VisualizationProvider {
    private static final String SIMULATOR = "the simulator";
    private static final VisualizationParameter.Enumeration RUNTIME =
            new VisualizationParameter.Enumeration("on", "On", List.of(SIMULATOR, "real processes"));
    private static final VisualizationParameter.Enumeration MASTER = new VisualizationParameter.Enumeration(
            "master",
            "Master",
            Stream.of(MasterImplementation.values())
                    .map(MasterImplementation::toString)
                    .toList());
    private static final String JOIN = "a join";
    private static final VisualizationParameter.Enumeration JOB =
            new VisualizationParameter.Enumeration("job", "Job", List.of("top words", JOIN));
    private static final VisualizationParameter.Range WORKERS =
            new VisualizationParameter.Range("workers", "Workers", 1, 50, 1, 3);

    @Override
    public String getModuleId() {
        return "05";
    }

    @Override
    public Visualization createVisualization(Path input, CommandContext invocation) {
        return new ClusterVisualization(input, invocation);
    }

    private record ClusterVisualization(Path input, CommandContext invocation) implements Visualization {
        @Override
        public String getViewName() {
            return "cluster";
        }

        @Override
        public List<VisualizationParameter> getParameters() {
            return List.of(RUNTIME, MASTER, JOB, WORKERS, VisualizationParameter.SEED);
        }

        @Override
        public VisualizationRun start(ParameterValues parameters, Consumer<TraceEvent> traceListener)
                throws IOException {
            MasterImplementation master = MasterImplementation.ofLabel(parameters.getString(MASTER));
            int workers = parameters.getInt(WORKERS);
            boolean isJoin = parameters.getString(JOB).equals(JOIN);
            if (!parameters.getString(RUNTIME).equals(SIMULATOR)) {
                if (isJoin) {
                    throw new InvalidInputException("The join runs only in the simulator.");
                }
                return MultiProcessClusterRun.start(master, workers, input, invocation, traceListener);
            }
            return new SimulatedClusterRun(
                    master,
                    workers,
                    () -> TopWordsJob.planJob(input, invocation.tempDirectory()),
                    isJoin ? Optional.of(new WordJoinJob(input, invocation.tempDirectory())) : Optional.empty(),
                    parameters.getInt(VisualizationParameter.SEED),
                    traceListener);
        }

        @Override
        public RecordingScript getRecordingScript() {
            return new RecordingScript(
                    Duration.ofMinutes(2),
                    Map.of(
                            ofSeconds(12), new Control.Activation("kill", "worker-1"),
                            ofSeconds(20), new Control.Activation("freeze", "worker-2"),
                            ofSeconds(45), new Control.Activation("heal", "worker-2")));
        }
    }
}
