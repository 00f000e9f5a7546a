package workbook.kit.spi;

import java.io.IOException;
import java.nio.file.Path;
import workbook.kit.visualization.Visualization;

/** Provides a module's {@link Visualization} to the dashboard. */
public interface VisualizationProvider {
    /** Returns the module id, such as {@code 02}. */
    String getModuleId();

    /** Creates the visualization for the UTF-8 text file {@code input}, without starting a run. */
    Visualization createVisualization(Path input, CommandContext context) throws IOException;
}
