package workbook.cli.source;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import workbook.kit.InvalidInputException;

/** Parses the markers of one reference file. Single-use and not thread-safe. */
final class MarkerParser {
    private static final Pattern MARKER = Pattern.compile("(\\s*)// @([a-z]+)(?: (.*))?");
    private static final Pattern MISTYPED_MARKER =
            Pattern.compile("^\\s*//\\s*@[a-z]|/[/*]\\*?\\s*@(?i:todo|drop|swap|part|end|say|with|import)\\b");
    private static final Pattern REGION_HEADER =
            Pattern.compile("([a-z0-9]+(?:-[a-z0-9]+)*)(?: ([1-9]\\d?))?(?: (\\S.*))?");

    private final SourceFile source;
    private final List<String> lines;
    private final List<MarkedRegion> regions = new ArrayList<>();
    private final List<String> imports = new ArrayList<>();
    private final Set<Integer> answerLines = new HashSet<>();
    private int linesRead;

    MarkerParser(SourceFile source) {
        this.source = source;
        this.lines = source.text().lines().toList();
    }

    AnnotatedSolution parse() {
        List<SourceSegment> segments = new ArrayList<>();
        if (readUntilEnd(segments, null, false)) {
            throw createParseError(linesRead, "@end has no matching opening marker");
        }
        return new AnnotatedSolution(
                source.path().replaceFirst("^solutions/", ""), segments, regions, imports, answerLines);
    }

    /** Adds to {@code segments} up to the next {@code @end}. Returns false if the file ends first. */
    private boolean readUntilEnd(List<SourceSegment> segments, @Nullable MarkedRegion openRegion, boolean inAnswer) {
        while (linesRead < lines.size()) {
            String line = lines.get(linesRead++);
            Matcher marker = MARKER.matcher(line);
            if (!marker.matches()) {
                rejectMistypedMarker(line);
                segments.add(new SourceSegment.Line(line));
                if (inAnswer) {
                    answerLines.add(linesRead);
                }
                continue;
            }
            String arguments = marker.group(3) == null ? "" : marker.group(3).stripTrailing();
            rejectMistypedMarker(arguments);
            switch (marker.group(2)) {
                case "end" -> {
                    return true;
                }
                case "import" -> imports.add(arguments.replace(";", ""));
                case "say" ->
                    addNote(openRegion, MarkedRegion.Kind.TODO, arguments, "@say is allowed only directly in a @todo");
                case "with" ->
                    addNote(openRegion, MarkedRegion.Kind.SWAP, arguments, "@with is allowed only directly in a @swap");
                case "todo", "drop", "swap", "part" -> segments.add(parseRegion(marker, arguments, inAnswer));
                default -> throw createParseError(linesRead, "unknown marker @" + marker.group(2));
            }
        }
        return false;
    }

    /** A mistyped marker would be treated as a comment, which would leave the answer in the starter. */
    private void rejectMistypedMarker(String text) {
        if (MISTYPED_MARKER.matcher(text).find()) {
            throw createParseError(
                    linesRead,
                    "write a marker as // @name, on a line of its own, with single spaces and in lower case");
        }
    }

    private MarkedRegion parseRegion(Matcher marker, String arguments, boolean inAnswer) {
        int startLine = linesRead;
        MarkedRegion.Kind kind = MarkedRegion.Kind.valueOf(marker.group(2).toUpperCase(Locale.ROOT));
        boolean isPart = kind == MarkedRegion.Kind.PART;
        boolean isTodo = kind == MarkedRegion.Kind.TODO;
        Matcher header = REGION_HEADER.matcher(arguments);
        if (!header.matches() || (header.group(2) == null) != isPart || (header.group(3) != null) != isTodo) {
            throw createParseError(
                    startLine,
                    "expected // @" + marker.group(2) + " kebab-name" + (isPart ? "" : " STEP")
                            + (isTodo ? " TASK" : ""));
        }
        if (inAnswer && !isPart) {
            throw createParseError(
                    startLine, "only a @part may be nested in another region; check for a missing @end above");
        }
        MarkedRegion region = new MarkedRegion(
                kind,
                header.group(1),
                isPart ? 0 : Integer.parseInt(header.group(2)),
                isTodo ? header.group(3) : "",
                marker.group(1),
                new ArrayList<>(),
                new ArrayList<>());
        regions.add(region);
        if (!readUntilEnd(region.body(), region, inAnswer || !isPart)) {
            throw createParseError(startLine, "region " + region.name() + " has no @end");
        }
        return region;
    }

    private void addNote(
            @Nullable MarkedRegion openRegion, MarkedRegion.Kind requiredKind, String text, String errorMessage) {
        if (openRegion == null || openRegion.kind() != requiredKind) {
            throw createParseError(linesRead, errorMessage);
        }
        openRegion.notes().add(text);
    }

    private InvalidInputException createParseError(int line, String message) {
        return new InvalidInputException(source.path() + ":" + line + ": " + message);
    }
}
