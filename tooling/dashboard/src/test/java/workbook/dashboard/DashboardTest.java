package workbook.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.kit.net.Address;

class DashboardTest {
    private static final String OPEN_REQUEST = "{\"act\":\"01\"}";
    private static final int MAX_SESSIONS = 4;

    private final TickVisualization visualization = new TickVisualization();
    private final Dashboard dashboard =
            new Dashboard(List.of(new DashboardTab("01", "Ticks", "Test", () -> visualization)), MAX_SESSIONS);
    private WebServer server;
    private String hostHeader;

    @BeforeEach
    void startServer() throws IOException {
        server = WebServer.start(new Address("127.0.0.1", 0), dashboard.getRoutes());
        hostHeader = "127.0.0.1:" + server.getPort();
    }

    @AfterEach
    void stopServer() {
        server.close();
        dashboard.close();
    }

    @Test
    void rejectsForeignOriginAndHost() throws IOException {
        for (String origin :
                List.of("", "null", "http://example.test", "http://127.0.0.1:1", "https://" + hostHeader)) {
            assertThat(sendRequest("POST /open", hostHeader, origin, OPEN_REQUEST))
                    .as(origin)
                    .startsWith("HTTP/1.1 403");
        }
        assertThat(sendRequest("POST /open", "example.test", "http://example.test", OPEN_REQUEST))
                .startsWith("HTTP/1.1 403");
        assertThat(sendRequest("GET /", "example.test", "", "")).startsWith("HTTP/1.1 403");
        assertThat(sendRequest("GET /open", hostHeader, "", "")).startsWith("HTTP/1.1 405");
        assertThat(visualization.startCount).hasValue(0);

        assertThat(sendRequest("GET /", hostHeader, "", ""))
                .startsWith("HTTP/1.1 200")
                .contains("frame-ancestors 'none'");
        assertThat(postAndParseJson("/open", OPEN_REQUEST).path("view").asString())
                .isEqualTo("ticks");
    }

    @Test
    void rejectsInvalidRequestsWithSingleLineError() throws IOException {
        assertThat(sendPost("/open", "{")).startsWith("HTTP/1.1 400");
        assertThat(sendPost("/advance", "{\"nanos\":-1}")).startsWith("HTTP/1.1 400");
        assertThat(sendPost("/advance", "{\"session\":\"unknown\",\"nanos\":1}"))
                .startsWith("HTTP/1.1 410");
        assertThat(sendPost("/open", OPEN_REQUEST + " ".repeat(WebServer.MAX_REQUEST_BYTES - OPEN_REQUEST.length())))
                .startsWith("HTTP/1.1 200");
        assertThat(sendPost("/open", " ".repeat(WebServer.MAX_REQUEST_BYTES + 1)))
                .startsWith("HTTP/1.1 413");
        assertThat(postAndParseJson("/open", "{\"act\":\"99\"}").path("failure").asString())
                .contains("Unknown visualization '99'");
        assertThat(postAndParseJson("/open", "{\"act\":\"01\",\"choices\":{\"seed\":\"x\"}}")
                        .path("failure")
                        .asString())
                .isEqualTo("seed must be a number from 0 to 999999");
    }

    @Test
    void reportsTodoAndClosesRunWithSession() throws IOException {
        String session =
                "{\"session\":" + postAndParseJson("/open", OPEN_REQUEST).path("session");

        assertThat(postAndParseJson("/press", session + ",\"step\":0,\"nanos\":0,\"verb\":\"todo\"}")
                        .path("failure")
                        .asString())
                .isEqualTo("Exercise 9.9 is not implemented yet: implement the clock");
        postAndParseJson("/close", session + "}");
        assertThat(visualization.closeCount).hasValue(1);
    }

    @Test
    void returnsUnavailableForEvictedSessionUntilCapacityIsFree() throws IOException {
        String firstSessionRequest = "{\"nanos\":1,\"session\":"
                + postAndParseJson("/open", OPEN_REQUEST).path("session") + "}";
        for (int tab = 1; tab < MAX_SESSIONS; tab++) {
            postAndParseJson("/open", OPEN_REQUEST);
        }
        assertThat(visualization.closeCount).hasValue(0);

        JsonNode excessSession = postAndParseJson("/open", OPEN_REQUEST).path("session");
        assertThat(sendPost("/advance", firstSessionRequest))
                .startsWith("HTTP/1.1 503")
                .contains("Too many tabs");

        postAndParseJson("/close", "{\"session\":" + excessSession + "}");
        assertThat(sendPost("/advance", firstSessionRequest)).startsWith("HTTP/1.1 410");
    }

    private JsonNode postAndParseJson(String path, String body) throws IOException {
        String response = sendPost(path, body);
        return JsonMapper.shared().readTree(response.substring(response.indexOf("\r\n\r\n")));
    }

    private String sendPost(String path, String body) throws IOException {
        return sendRequest("POST " + path, hostHeader, "http://" + hostHeader, body);
    }

    /** Uses a raw socket, because the JDK's HTTP client does not allow setting the Host header. */
    private String sendRequest(String request, String requestHost, String origin, String body) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.getPort())) {
            String headers =
                    request + " HTTP/1.1\r\nHost: " + requestHost + (origin.isEmpty() ? "" : "\r\nOrigin: " + origin)
                            + "\r\nConnection: close\r\nContent-Length: " + body.length() + "\r\n\r\n";
            socket.getOutputStream().write((headers + body).getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
