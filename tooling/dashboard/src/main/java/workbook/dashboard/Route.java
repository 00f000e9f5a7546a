package workbook.dashboard;

import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An HTTP method and path that a {@link WebServer} serves.
 *
 * @param handler maps the request body to a response; it may be called concurrently
 */
public record Route(String method, String path, Function<String, WebResponse> handler) {
    public static Route ofGet(String path, Supplier<WebResponse> handler) {
        return new Route("GET", path, body -> handler.get());
    }
}
