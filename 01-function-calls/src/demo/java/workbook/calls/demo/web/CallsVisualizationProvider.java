package workbook.calls.demo.web;

import java.nio.file.Path;
import java.util.List;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.VisualizationProvider;
import workbook.kit.threads.NamedThreadFactory;
import workbook.kit.visualization.Visualization;

/** Provides a visualization that compares the blocking and the threaded task tracker. */
public final class CallsVisualizationProvider implements VisualizationProvider {
    private static final int SLOT_COUNT = 4;

    @Override
    public String getModuleId() {
        return "01";
    }

    @Override
    public Visualization createVisualization(Path input, CommandContext invocation) {
        return new TrackerComparison(List.of(
                new TrackerComparison.TrackerVariant(
                        "blocking", (node, trace) -> CallsComponentFactory.createBlockingTracker(node)),
                new TrackerComparison.TrackerVariant(
                        "thread per task",
                        (node, trace) -> CallsComponentFactory.createThreadedTracker(
                                node, SLOT_COUNT, new NamedThreadFactory("task")))));
    }
}
