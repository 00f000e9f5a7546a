package workbook.dashboard;

import java.io.IOException;
import workbook.kit.visualization.Visualization;

/**
 * One tab of the dashboard.
 *
 * @param id the tab's identifier in the page's URL, such as a module id
 * @param source a short label for the origin of the code or trace
 */
public record DashboardTab(String id, String title, String source, Loader loader) {
    /** Loads the visualization, compiling it if necessary. Called when the tab is first opened. */
    @FunctionalInterface
    public interface Loader {
        Visualization loadVisualization() throws IOException;
    }
}
