package workbook.dispatch.demo.web;

import java.nio.file.Path;
import java.util.stream.Stream;
import workbook.calls.demo.web.TrackerComparison;
import workbook.dispatch.demo.TrackerImplementation;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.VisualizationProvider;
import workbook.kit.visualization.Visualization;

/** Provides module 01's tracker comparison, with the event-driven tracker added. */
public final class DispatcherVisualizationProvider implements VisualizationProvider {
    @Override
    public String getModuleId() {
        return "02";
    }

    @Override
    public Visualization createVisualization(Path input, CommandContext invocation) {
        return new TrackerComparison(Stream.of(TrackerImplementation.values())
                .map(implementation ->
                        new TrackerComparison.TrackerVariant(implementation.toString(), implementation::createTracker))
                .toList());
    }
}
