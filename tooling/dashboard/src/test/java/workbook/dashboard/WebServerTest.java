package workbook.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import workbook.kit.net.Address;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WebServerTest {
    private static final int REQUEST_COUNT = 32;

    @Test
    void blockedHandlersDoNotDelayOtherRequests() throws IOException {
        Phaser barrier = new Phaser(REQUEST_COUNT);
        Route route = Route.ofGet("/", () -> {
            barrier.arriveAndAwaitAdvance();
            return WebResponse.ofText(200, "ok");
        });

        try (WebServer server = WebServer.start(new Address("127.0.0.1", 0), List.of(route));
                HttpClient client = HttpClient.newHttpClient()) {
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.getPort()))
                    .build();
            var responses = Stream.generate(() -> client.sendAsync(request, BodyHandlers.ofString()))
                    .limit(REQUEST_COUNT)
                    .toList();

            assertThat(responses).map(response -> response.join().body()).containsOnly("ok\n");
        }
    }
}
