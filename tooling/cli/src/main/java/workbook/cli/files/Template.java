package workbook.cli.files;

import com.samskivert.mustache.Mustache;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import workbook.kit.TerminalText;

/** Renders Mustache templates from the class path. */
public final class Template {
    private Template() {}

    /** Renders the resource {@code name}, escaping HTML and control characters in {@code values}. */
    public static String renderResource(Class<?> resourceOwner, String name, Map<String, ?> values) {
        String source = FileOperations.runUnchecked(() -> {
            try (InputStream resource = Objects.requireNonNull(resourceOwner.getResourceAsStream(name), name)) {
                return new String(resource.readAllBytes(), StandardCharsets.UTF_8);
            }
        });
        return Mustache.compiler()
                .withFormatter(value -> TerminalText.escapeLine(value.toString()))
                .compile(FileOperations.normalizeText(source))
                .execute(values);
    }
}
