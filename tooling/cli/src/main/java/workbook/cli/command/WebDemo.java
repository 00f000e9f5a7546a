package workbook.cli.command;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.BindException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.launch.ModuleServices;
import workbook.cli.source.HandoutModule;
import workbook.dashboard.Dashboard;
import workbook.dashboard.DashboardTab;
import workbook.dashboard.RecordedVisualization;
import workbook.dashboard.Route;
import workbook.dashboard.WebServer;
import workbook.kit.InvalidInputException;
import workbook.kit.Todo;
import workbook.kit.net.Address;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.VisualizationProvider;
import workbook.kit.visualization.Visualization;

/** Serves the dashboard on the loopback address until the command is interrupted. */
final class WebDemo {
    static final int DEFAULT_PORT = 4040;

    private static final String HOST = "127.0.0.1";
    private static final int MAX_SESSIONS = 8;

    private static final Map<String, String> TITLES =
            Map.of("01", "Calls", "02", "Events", "03", "State machines", "04", "Actors", "05", "Cluster");

    private WebDemo() {}

    /** Creates the tab of {@code module}. Its code is compiled when the tab is first opened. */
    static DashboardTab createTab(
            CourseModule module, ModuleServices services, Supplier<Path> input, CommandContext context) {
        return new DashboardTab(
                module.getNumber(),
                getTitle(module),
                services.usesStudentCode() ? "Your code" : "Reference code",
                () -> createVisualization(module, services, input.get(), context));
    }

    /** Creates a tab that plays the hand-out's recorded trace of {@code module}. */
    static DashboardTab createRecordedTab(CourseModule module) {
        return new DashboardTab(
                module.getNumber(),
                getTitle(module),
                RecordedVisualization.SOURCE,
                () -> RecordedVisualization.readTraceFile(
                        new HandoutModule(module).getTraceRecording().file()));
    }

    private static String getTitle(CourseModule module) {
        return TITLES.getOrDefault(module.getNumber(), module.name());
    }

    static Visualization createVisualization(
            CourseModule module, ModuleServices services, Path input, CommandContext context) throws IOException {
        return services.findServiceWithBugsUnfixed(
                        VisualizationProvider.class,
                        module,
                        provider -> provider.getModuleId().equals(module.getNumber()))
                .createVisualization(input, context);
    }

    /**
     * Blocks until interrupted. If {@code port} is empty, binds {@link #DEFAULT_PORT}, or any free port if that is in
     * use.
     */
    static void serveDashboard(List<DashboardTab> tabs, String initialTabId, Optional<Integer> port, PrintWriter out)
            throws IOException, InterruptedException {
        try (Dashboard dashboard = new Dashboard(tabs, MAX_SESSIONS);
                WebServer server = startServer(port, dashboard.getRoutes())) {
            // An exception in one visualization is shown on the page and does not stop the others.
            Todo.setListener(todo -> {});
            Thread.setDefaultUncaughtExceptionHandler((thread, error) -> dashboard.reportUncaught(error));
            out.println("Open http://" + HOST + ":" + server.getPort() + "/#act=" + initialTabId
                    + " in a browser. Press Ctrl-C to stop.");
            out.flush();
            new CountDownLatch(1).await();
        }
    }

    private static WebServer startServer(Optional<Integer> port, List<Route> routes) throws IOException {
        try {
            return WebServer.start(new Address(HOST, port.orElse(DEFAULT_PORT)), routes);
        } catch (BindException bindError) {
            if (port.isPresent()) {
                throw new InvalidInputException(
                        "port " + port.get() + " is in use or is not allowed. Choose another with --port, or 0 for any",
                        bindError);
            }
            return WebServer.start(new Address(HOST, 0), routes);
        }
    }
}
