package workbook.cluster.internal.web;

import java.io.IOException;
import java.net.BindException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import workbook.cluster.master.MasterState;
import workbook.dashboard.Dashboard;
import workbook.dashboard.DashboardTab;
import workbook.dashboard.Route;
import workbook.dashboard.WebResponse;
import workbook.dashboard.WebServer;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;

/** Serves a master's state, read-only, as a web page and at {@code /json}. Thread-safe. */
public final class StatusServer implements AutoCloseable {
    /** Enough for one browser per student in a large class. */
    private static final int MAX_SESSIONS = 300;

    private final Dashboard dashboard;
    private final WebServer server;

    private StatusServer(Dashboard dashboard, WebServer server) {
        this.dashboard = dashboard;
        this.server = server;
    }

    /**
     * Starts the server on {@code address}. Port 0 selects any free port.
     *
     * @param joinCommand the command that starts a worker for this master, used as the page title
     * @param state requests the master's state; the future fails on a timeout
     * @throws InvalidInputException if the port is in use
     */
    public static StatusServer start(
            Address address, String joinCommand, Duration timeout, Supplier<CompletableFuture<MasterState>> state)
            throws IOException {
        DashboardTab tab = new DashboardTab(
                "master",
                "Join with: " + joinCommand,
                "Real cluster, read-only",
                () -> new MasterStatusVisualization(timeout, state));
        Dashboard page = new Dashboard(List.of(tab), MAX_SESSIONS);
        List<Route> routes = new ArrayList<>(page.getRoutes());
        routes.add(Route.ofGet("/json", () -> createJsonResponse(state.get())));
        try {
            return new StatusServer(page, WebServer.start(address, routes));
        } catch (BindException e) {
            page.close();
            throw new InvalidInputException(
                    "cannot serve /json on " + address
                            + ": the port is in use or reserved; choose one with --webui-port",
                    e);
        }
    }

    public int getPort() {
        return server.getPort();
    }

    @Override
    public void close() {
        server.close();
        dashboard.close();
    }

    private static WebResponse createJsonResponse(CompletableFuture<MasterState> state) {
        try {
            return WebResponse.ofJson(
                    MasterStateJson.toJson(state.get(), Instant.now()).toPrettyString());
        } catch (ExecutionException timedOut) {
            return WebResponse.ofText(503, "Timed out waiting for the master's state.");
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return WebResponse.ofText(503, "The master is stopping.");
        }
    }
}
