package workbook.kit.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import workbook.kit.storage.FileErrors;
import workbook.kit.storage.FileMoves;
import workbook.kit.storage.TempDirectory;

/** Writes a trace as JSON Lines: a header, then one line per event. The output is platform-independent. */
public final class TraceWriter {
    static final String FORMAT = "workbook-trace";
    static final int VERSION = 1;

    /** The first line of every trace. */
    public static final String HEADER = "{\"format\":\"" + FORMAT + "\",\"version\":" + VERSION + "}";

    // ASCII output is independent of the terminal's encoding, and can represent unpaired surrogates.
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private TraceWriter() {}

    /** Writes {@code file} atomically, creating its parent directory if necessary. */
    public static void writeTrace(List<TraceEvent> events, Path file) throws IOException {
        try (TempDirectory tempDirectory = TempDirectory.createSibling(file)) {
            Path tempFile = tempDirectory.getPath().resolve("trace");
            try (Writer out = Files.newBufferedWriter(tempFile, UTF_8)) {
                writeTrace(events, out);
            }
            FileMoves.move(tempFile, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw FileErrors.wrapFailure("write " + file, e);
        }
    }

    public static void writeTrace(List<TraceEvent> events, Appendable out) throws IOException {
        out.append(HEADER).append('\n');
        for (TraceEvent event : events) {
            out.append(toJsonLine(event)).append('\n');
        }
    }

    /** Returns {@code event} as one line of JSON, without a line terminator. */
    public static String toJsonLine(TraceEvent event) {
        Writer line = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), line)) {
            json.writeStartObject()
                    .writeNumberProperty("nanos", event.time().nanos())
                    .writeStringProperty("node", event.node())
                    .writeStringProperty("kind", event.kind().name())
                    .writeStringProperty("subject", event.subject())
                    .writeStringProperty("text", event.text());
            if (!event.details().isEmpty()) {
                json.writeObjectPropertyStart("details");
                for (Map.Entry<String, String> detail : event.details().entrySet()) {
                    json.writeStringProperty(detail.getKey(), detail.getValue());
                }
                json.writeEndObject();
            }
            json.writeEndObject();
        }
        return line.toString();
    }
}
