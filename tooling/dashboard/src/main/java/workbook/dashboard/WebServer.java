package workbook.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import workbook.kit.net.Address;

/** Serves a fixed list of routes, one virtual thread per request. Accepts only same-origin POSTs. Thread-safe. */
public final class WebServer implements AutoCloseable {
    static final int MAX_REQUEST_BYTES = 1 << 20;

    private static final Pattern HOST_HEADER = Pattern.compile("(.*?)(:\\d+)?");
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");
    private static final long SHUTDOWN_TIMEOUT_SECONDS = 10;

    private final HttpServer server;
    private final String host;
    private final List<Route> routes;
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();

    private WebServer(HttpServer server, String host, List<Route> routes) {
        this.server = server;
        this.host = host;
        this.routes = List.copyOf(routes);
    }

    /**
     * Starts a server on {@code address}. Port 0 selects an ephemeral port.
     *
     * @throws BindException if the port is in use
     */
    public static WebServer start(Address address, List<Route> routes) throws IOException {
        // Disconnect stalled clients. The response timeout is long because a handler may compile a module.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "5");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "180");
        // Without TCP_NODELAY, each small response waits about 40 ms for the delayed ACK of its headers.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress(address.host(), address.port()), 0);
        WebServer web = new WebServer(server, address.host(), routes);
        server.createContext("/", web::handleExchange);
        server.setExecutor(web.executor);
        server.start();
        return web;
    }

    public int getPort() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        executor.shutdownNow();
        try {
            // ExecutorService.close() has no timeout, and a handler may be blocked in a student's code.
            var _ = executor.awaitTermination(SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void handleExchange(HttpExchange exchange) throws IOException {
        try (exchange) {
            WebResponse response = routeRequest(exchange);
            byte[] body = response.body().getBytes(UTF_8);
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", response.contentType() + "; charset=utf-8");
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Cache-Control", "no-store");
            // Prevents clickjacking: other sites cannot embed the page in a frame.
            headers.set("Content-Security-Policy", "frame-ancestors 'none'");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(response.status(), -1);
            } else {
                exchange.sendResponseHeaders(response.status(), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private WebResponse routeRequest(HttpExchange exchange) throws IOException {
        String hostHeader = Objects.toString(exchange.getRequestHeaders().getFirst("Host"), "");
        if (!isAllowedHost(hostHeader)) {
            return WebResponse.ofText(403, "The Host header must be localhost or a loopback address.");
        }
        String path = Objects.toString(exchange.getRequestURI().getPath(), "").replaceFirst("(?<=.)/$", "");
        Route route = routes.stream()
                .filter(candidate -> candidate.path().equals(path))
                .findFirst()
                .orElse(null);
        if (route == null) {
            return WebResponse.ofText(404, "Not found. Try " + formatGetPaths() + ".");
        }
        if (!route.method().equals(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", route.method());
            return WebResponse.ofText(405, "Use " + route.method() + ".");
        }
        if (route.method().equals("GET")) {
            // The number of concurrent requests is unbounded, so do not buffer a body that no handler reads.
            return route.handler().apply("");
        }
        // Prevents cross-site request forgery: browsers set Origin on every POST, and scripts cannot override it.
        if (!("http://" + hostHeader).equals(exchange.getRequestHeaders().getFirst("Origin"))) {
            return WebResponse.ofText(403, "Cross-origin requests are not allowed.");
        }
        byte[] body = exchange.getRequestBody().readNBytes(MAX_REQUEST_BYTES + 1);
        return body.length > MAX_REQUEST_BYTES
                ? WebResponse.ofText(413, "A request may have at most " + MAX_REQUEST_BYTES + " bytes.")
                : route.handler().apply(new String(body, UTF_8));
    }

    private String formatGetPaths() {
        return routes.stream()
                .filter(route -> route.method().equals("GET"))
                .map(Route::path)
                .collect(Collectors.joining(" or "));
    }

    /** Prevents DNS rebinding, in which another site's name resolves to 127.0.0.1, by checking the Host header. */
    private boolean isAllowedHost(String hostHeader) {
        if (!server.getAddress().getAddress().isLoopbackAddress()) {
            return true;
        }
        Matcher header = HOST_HEADER.matcher(hostHeader);
        return header.matches()
                && (LOOPBACK.matcher(header.group(1)).matches()
                        || header.group(1).equalsIgnoreCase(host));
    }
}
