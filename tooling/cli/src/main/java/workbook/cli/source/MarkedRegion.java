package workbook.cli.source;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The lines of a reference file between a marker and its {@code @end}.
 *
 * @param step the number of the step that the region solves, or 0 for a {@code @part}
 * @param task the task description of a {@code @todo}
 * @param indent the marker's indentation
 * @param notes the text of the {@code @say} lines of a {@code @todo}, or the {@code @with} lines of a {@code @swap}
 */
public record MarkedRegion(
        Kind kind, String name, int step, String task, String indent, List<String> notes, List<SourceSegment> body)
        implements SourceSegment {

    /** Determines what replaces the region in the starter. */
    public enum Kind {
        /** A TODO comment and a statement that throws {@code Todo}. */
        TODO,
        /** Nothing: the region is removed. */
        DROP,
        /** The text of the {@code @with} lines. */
        SWAP,
        /** The unchanged lines. The region only names them, so that an answer variant can replace them. */
        PART
    }

    @Override
    public String text() {
        return body.stream().map(SourceSegment::text).collect(Collectors.joining("\n"));
    }

    /** Returns the number of lines that are neither blank nor comments. */
    int countCodeLines() {
        return (int) text().lines()
                .filter(line -> !line.matches("\\s*((//|/\\*|\\*).*)?"))
                .count();
    }
}
