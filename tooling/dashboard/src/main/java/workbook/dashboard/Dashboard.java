package workbook.dashboard;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import workbook.kit.InvalidInputException;
import workbook.kit.threads.NamedThreadFactory;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.RealTimeRun;
import workbook.kit.visualization.Visualization;

/** The {@link WebServer} routes of the dashboard: the page and its four JSON endpoints. Thread-safe. */
public final class Dashboard implements AutoCloseable {
    private static final long EVICTION_INTERVAL_SECONDS = 10;

    @FunctionalInterface
    private interface SessionOperation {
        /** Returns whether more events are available immediately. */
        boolean apply(ViewerSession session) throws IOException;
    }

    private final List<DashboardTab> tabs;
    private final Map<String, Visualization> visualizations = new HashMap<>();
    private final SessionRegistry sessions;
    private final NamedThreadFactory threadFactory = new NamedThreadFactory("session-eviction");
    private final ScheduledExecutorService evictionExecutor = Executors.newSingleThreadScheduledExecutor(threadFactory);

    /** The page initially shows the first of {@code tabs}. At most {@code maxSessions} sessions are open at once. */
    public Dashboard(List<DashboardTab> tabs, int maxSessions) {
        this.tabs = List.copyOf(tabs);
        this.sessions = new SessionRegistry(Clock.createSystemClock(), maxSessions);
        var _ = evictionExecutor.scheduleWithFixedDelay(
                sessions::evictSessions, EVICTION_INTERVAL_SECONDS, EVICTION_INTERVAL_SECONDS, TimeUnit.SECONDS);
    }

    public List<Route> getRoutes() {
        return List.of(
                Route.ofGet("/", () -> new WebResponse(200, "text/html", renderPage())),
                createPostRoute("/open", this::handleOpen),
                createPostRoute("/advance", this::handleAdvance),
                createPostRoute(
                        "/press",
                        request -> applyToSession(request, session -> {
                            session.activateControl(RecordedAction.fromJson(request));
                            return false;
                        })),
                createPostRoute("/close", request -> {
                    sessions.removeSession(request.path("session").asString(""));
                    return WebResponse.ofJson("{}");
                }));
    }

    /** Reports an uncaught exception on the page. Its originating run is unknown, so all real-time runs fail. */
    public void reportUncaught(Throwable uncaught) {
        for (ViewerSession session : sessions.getSessions()) {
            if (session.getRun() instanceof RealTimeRun realTimeRun) {
                realTimeRun.reportFailure(uncaught);
            }
        }
    }

    @Override
    public void close() {
        evictionExecutor.shutdownNow();
        threadFactory.joinAll();
        sessions.close();
    }

    private String renderPage() {
        ObjectNode data = JsonNodeFactory.instance.objectNode();
        ArrayNode tabsJson = data.putArray("acts");
        tabs.forEach(tab -> tabsJson.addObject()
                .put("id", tab.id())
                .put("title", tab.title())
                .put("source", tab.source()));
        return HtmlBundler.renderHtml(JsonMapper.shared().writeValueAsString(data));
    }

    private WebResponse handleOpen(JsonNode request) {
        ObjectNode response = JsonNodeFactory.instance.objectNode();
        try {
            Visualization visualization = getVisualization(request.path("act").asString(""));
            Map<String, String> valuesByName = new HashMap<>();
            request.path("choices").forEachEntry((name, value) -> valuesByName.put(name, value.asString("")));
            ParameterValues values = new ParameterValues(valuesByName);
            response.put("view", visualization.getViewName())
                    .set("settings", VisualizationJson.serializeParameters(visualization, values));
            ViewerSession session = new ViewerSession(
                    visualization,
                    values,
                    request.path("cues")
                            .valueStream()
                            .map(RecordedAction::fromJson)
                            .toList());
            response.put("replayable", session.getRun().isReplayable())
                    .set("controls", VisualizationJson.serializeControls(session.getRun()));
            writeSessionState(session, response);
            response.put("session", sessions.addSession(session));
        } catch (IOException | RuntimeException | Error failure) {
            response.put("failure", ErrorFormatter.formatError(failure));
        }
        return WebResponse.ofJson(response.toString());
    }

    private WebResponse handleAdvance(JsonNode request) {
        MonotonicTime deadline = new MonotonicTime(ReplayPosition.parseNumber(request.path("nanos")));
        ViewerSession.StopCondition stopCondition =
                switch (request.path("until").asString("")) {
                    case "event" -> ViewerSession.StopCondition.EVENT;
                    case "key" -> ViewerSession.StopCondition.KEY_EVENT;
                    default -> ViewerSession.StopCondition.TIME;
                };
        return applyToSession(request, session -> session.advanceTo(deadline, stopCondition));
    }

    /** Applies {@code operation}. The session stays usable after a rejection; after a failure it cannot advance. */
    private WebResponse applyToSession(JsonNode request, SessionOperation operation) {
        ViewerSession session =
                sessions.findSession(request.path("session").asString("")).orElse(null);
        if (session == null) {
            // The page reopens its session after a 410. At capacity, that would evict another session, repeatedly.
            return sessions.isFull()
                    ? WebResponse.ofText(
                            503, "Too many tabs are open, so this session was closed. Close another tab and press R.")
                    : WebResponse.ofText(410, "The session has expired.");
        }
        ObjectNode response = JsonNodeFactory.instance.objectNode();
        synchronized (session) {
            try {
                response.put("more", operation.apply(session));
            } catch (InvalidInputException rejection) {
                response.put("refusal", rejection.getMessage());
            } catch (IOException | RuntimeException | Error failure) {
                response.put("failure", ErrorFormatter.formatError(failure));
            }
            writeSessionState(session, response);
        }
        return WebResponse.ofJson(response.toString());
    }

    private static void writeSessionState(ViewerSession session, ObjectNode response) {
        response.put("over", session.isFinished());
        response.set("head", session.getPosition().toJson());
        response.set("rows", ViewerEvent.toJson(session.drainEvents()));
        response.putArray("cues")
                .addAll(session.getActions().stream()
                        .map(RecordedAction::toJson)
                        .toList());
    }

    private synchronized Visualization getVisualization(String id) throws IOException {
        Visualization visualization = visualizations.get(id);
        if (visualization == null) {
            visualization = tabs.stream()
                    .filter(tab -> tab.id().equals(id))
                    .findFirst()
                    .orElseThrow(() -> new InvalidInputException("Unknown visualization '" + id + "'."))
                    .loader()
                    .loadVisualization();
            visualizations.put(id, visualization);
        }
        return visualization;
    }

    private static Route createPostRoute(String path, Function<JsonNode, WebResponse> handler) {
        return new Route("POST", path, body -> {
            try {
                return handler.apply(JsonMapper.shared().readTree(body));
            } catch (JacksonException e) {
                return WebResponse.ofText(400, "The request body is not valid JSON for this endpoint.");
            } catch (InvalidInputException e) {
                return WebResponse.ofText(400, String.valueOf(e.getMessage()));
            }
        });
    }
}
