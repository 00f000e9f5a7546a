package workbook.kit.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;
import workbook.kit.time.MonotonicTime;

/** Parses the output of {@link TraceWriter}. An {@link InvalidInputException} names the source and the line. */
public final class TraceReader {
    static final int MAX_LINE_CHARS = 4 << 20;
    private static final char BYTE_ORDER_MARK = 0xfeff;

    private final String source;
    private int lineNumber;

    private TraceReader(String source) {
        this.source = TerminalText.escapeLine(source);
    }

    public static List<TraceEvent> readTrace(Path file) {
        String name = TerminalText.escapeLine(file.toString());
        try (Reader in = Files.newBufferedReader(file, UTF_8)) {
            return readTrace(in, file.toString());
        } catch (NoSuchFileException e) {
            throw new InvalidInputException(name + ": no such file", e);
        } catch (CharacterCodingException e) {
            throw new InvalidInputException(name + ": not a trace, since it is not UTF-8 text", e);
        } catch (IOException e) {
            throw new InvalidInputException(name + ": cannot be read as a file", e);
        }
    }

    /** Reads all events from {@code in}. {@code source} names the input in error messages. */
    public static List<TraceEvent> readTrace(Reader in, String source) throws IOException {
        return new TraceReader(source).readEvents(new BufferedReader(in));
    }

    /** Parses one line produced by {@link TraceWriter#toJsonLine}. */
    public static TraceEvent parseEvent(String line) {
        TraceReader reader = new TraceReader("trace");
        reader.lineNumber = 1;
        return reader.parseEvent(reader.parseObject(line));
    }

    private List<TraceEvent> readEvents(Reader in) throws IOException {
        checkHeader(readLine(in));
        List<TraceEvent> events = new ArrayList<>();
        for (String line = readLine(in); line != null; line = readLine(in)) {
            if (!line.isBlank()) {
                events.add(parseEvent(parseObject(line)));
            }
        }
        return events;
    }

    // BufferedReader.readLine has no length limit, and would load a file without newlines entirely.
    private @Nullable String readLine(Reader in) throws IOException {
        lineNumber++;
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) {
                return line.isEmpty() ? null : line.toString();
            }
            if (line.length() == MAX_LINE_CHARS) {
                throw createParseError("longer than " + MAX_LINE_CHARS + " characters");
            }
            line.append((char) c);
        }
        return line.toString();
    }

    private void checkHeader(@Nullable String line) {
        if (line == null || !line.contains(TraceWriter.FORMAT)) {
            throw createParseError("not a trace, which starts with " + TraceWriter.HEADER);
        }
        JsonNode version = parseObject(line.charAt(0) == BYTE_ORDER_MARK ? line.substring(1) : line)
                .path("version");
        if (!version.isInt()) {
            throw createParseError("\"version\" must be an integer");
        }
        if (version.intValue() != TraceWriter.VERSION) {
            throw createParseError(
                    "the trace has version " + version + ", and this workbook reads " + TraceWriter.VERSION);
        }
    }

    private JsonNode parseObject(String line) {
        try {
            JsonNode json = JsonMapper.shared().readTree(line);
            if (json.isObject()) {
                return json;
            }
        } catch (JacksonException e) {
            throw createParseError("invalid or truncated JSON");
        }
        throw createParseError("not a JSON object");
    }

    private TraceEvent parseEvent(JsonNode json) {
        JsonNode nanos = json.path("nanos");
        if (!nanos.isInt() && !nanos.isLong()) {
            throw createParseError("\"nanos\" must be an integer");
        }
        return new TraceEvent(
                new MonotonicTime(nanos.longValue()),
                requireString(json, "node"),
                parseKind(requireString(json, "kind")),
                requireString(json, "subject"),
                requireString(json, "text"),
                parseDetails(json.path("details")));
    }

    private Trace.Kind parseKind(String name) {
        try {
            return Trace.Kind.valueOf(name);
        } catch (IllegalArgumentException e) {
            throw createParseError("\"kind\" must be one of " + Arrays.toString(Trace.Kind.values()));
        }
    }

    private Map<String, String> parseDetails(JsonNode json) {
        if (!json.isMissingNode() && !json.isObject()) {
            throw createParseError("\"details\" must be an object");
        }
        Map<String, String> details = new LinkedHashMap<>();
        json.propertyNames().forEach(key -> details.put(key, requireString(json, key)));
        return details;
    }

    private String requireString(JsonNode json, String key) {
        JsonNode value = json.path(key);
        if (!value.isString()) {
            throw createParseError("\"" + TerminalText.escapeLine(key) + "\" must be a string");
        }
        return value.stringValue();
    }

    private InvalidInputException createParseError(String problem) {
        return new InvalidInputException(source + ", line " + lineNumber + ": " + problem);
    }
}
