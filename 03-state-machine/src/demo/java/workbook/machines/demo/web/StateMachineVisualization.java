package workbook.machines.demo.web;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.VisualizationProvider;
import workbook.kit.trace.TraceEvent;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.Visualization;
import workbook.kit.visualization.VisualizationParameter;
import workbook.kit.visualization.VisualizationRun;

/** Visualizes a small job on the real tables, and lets the user post any event to any of its machines. */
public final class StateMachineVisualization implements VisualizationProvider, Visualization {
    private static final VisualizationParameter.Range MAPS =
            new VisualizationParameter.Range("maps", "Map tasks", 1, 4, 1, 2);

    @Override
    public String getModuleId() {
        return "03";
    }

    @Override
    public Visualization createVisualization(Path input, CommandContext invocation) {
        return this;
    }

    @Override
    public String getViewName() {
        return "machines";
    }

    @Override
    public List<VisualizationParameter> getParameters() {
        return List.of(MAPS, VisualizationParameter.SEED);
    }

    @Override
    public VisualizationRun start(ParameterValues parameters, Consumer<TraceEvent> traceListener) {
        return new SimulatedJobRun(
                parameters.getInt(MAPS), parameters.getInt(VisualizationParameter.SEED), traceListener);
    }

    @Override
    public RecordingScript getRecordingScript() {
        Control.Activation failure = new Control.Activation(SimulatedJobRun.INJECT, "job1.s0.t0.a0 TA_FAILMSG");
        return new RecordingScript(Duration.ofMinutes(2), Map.of(Duration.ofSeconds(9), failure));
    }
}
