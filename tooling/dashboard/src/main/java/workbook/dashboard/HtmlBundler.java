package workbook.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Bundles the viewer into one self-contained HTML document, which can be served or saved. Each script remains an ES
 * module, embedded as a data URL in an import map.
 */
final class HtmlBundler {
    private static final String MAIN_SCRIPT = "main.js";
    private static final Pattern IMPORT = Pattern.compile("from \"viewer/([\\w/-]+\\.js)\"");

    private HtmlBundler() {}

    /** Returns the page with the JSON string {@code data} embedded as the script's initial data. */
    static String renderHtml(String data) {
        Map<String, String> scripts = new TreeMap<>();
        collectScripts(MAIN_SCRIPT, scripts);
        String imports = scripts.entrySet().stream()
                .map(script -> "\"viewer/" + script.getKey() + "\":\"" + toDataUrl(script) + "\"")
                .collect(Collectors.joining(",\n", "{\"imports\":{\n", "}}"));
        // Escaping "<" prevents the data from closing its script element; the scripts never insert it as markup.
        // The data is substituted last, because it may contain a placeholder.
        return readResource("page.html")
                .replace("{{style}}", readResource("page.css") + readResource("views.css"))
                .replace("{{imports}}", imports)
                .replace("{{data}}", data.replace("<", "\\u003c"));
    }

    private static void collectScripts(String name, Map<String, String> scripts) {
        if (!scripts.containsKey(name)) {
            String text = readResource(name);
            scripts.put(name, text);
            IMPORT.matcher(text).results().forEach(match -> collectScripts(match.group(1), scripts));
        }
    }

    /** Appends a {@code sourceURL} comment, so that a browser's debugger shows the script's file name. */
    private static String toDataUrl(Map.Entry<String, String> script) {
        String text = script.getValue() + "//# sourceURL=viewer/" + script.getKey();
        return "data:text/javascript;charset=utf-8;base64,"
                + Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    private static String readResource(String name) {
        try (InputStream in = requireNonNull(HtmlBundler.class.getResourceAsStream("viewer/" + name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
