package workbook.cli.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A reference file with markers, from which its starter, solution and answer variants are generated. */
public final class AnnotatedSolution {
    private final String path;
    private final List<SourceSegment> segments;
    private final List<MarkedRegion> regions;
    private final List<String> starterImports;
    private final Set<Integer> answerLines;

    AnnotatedSolution(
            String path,
            List<SourceSegment> segments,
            List<MarkedRegion> regions,
            List<String> starterImports,
            Set<Integer> answerLines) {
        this.path = path;
        this.segments = segments;
        this.regions = List.copyOf(regions);
        this.starterImports = starterImports;
        this.answerLines = answerLines;
    }

    public static AnnotatedSolution parse(SourceFile annotated) {
        return new MarkerParser(annotated).parse();
    }

    public List<MarkedRegion> getRegions() {
        return regions;
    }

    /** Whether the 1-based {@code lineNumber} of the annotated file is code that the starter omits. */
    public boolean isAnswerLine(int lineNumber) {
        return answerLines.contains(lineNumber);
    }

    public SourceFile renderSolution() {
        return renderAnswer(Map.of(), List.of());
    }

    /** Returns the solution with each region named in {@code replacements} replaced, and {@code imports} added. */
    public SourceFile renderAnswer(Map<String, String> replacements, List<String> imports) {
        return renderSource(
                imports,
                region -> Optional.ofNullable(replacements.get(region.name()))
                        .map(text -> indentLines(region, text.lines().toList())));
    }

    /** Returns the file with steps 1 to {@code step} solved. If {@code step} is 0, this is the starter. */
    public SourceFile renderSolvedUpTo(int step, String exerciseId) {
        return renderSource(
                List.of("workbook.kit.Todo"),
                region -> region.step() <= step
                        ? Optional.empty()
                        : Optional.of(renderStarterRegion(region, exerciseId)));
    }

    private List<String> renderStarterRegion(MarkedRegion region, String exerciseId) {
        return region.kind() == MarkedRegion.Kind.TODO
                ? TodoFormatter.formatTodo(region, exerciseId, region.countCodeLines() + countDroppedLines(region))
                : indentLines(region, region.notes());
    }

    /** Returns the line count of the step's {@code @drop} regions if {@code todo} is its first TODO, or else 0. */
    private int countDroppedLines(MarkedRegion todo) {
        if (!findRegions(MarkedRegion.Kind.TODO, todo.step()).getFirst().equals(todo)) {
            return 0;
        }
        return findRegions(MarkedRegion.Kind.DROP, todo.step()).stream()
                .mapToInt(MarkedRegion::countCodeLines)
                .sum();
    }

    private List<MarkedRegion> findRegions(MarkedRegion.Kind kind, int step) {
        return regions.stream()
                .filter(region -> region.kind() == kind && region.step() == step)
                .toList();
    }

    private static List<String> indentLines(MarkedRegion region, List<String> lines) {
        return lines.stream()
                .map(line -> line.isBlank() ? "" : region.indent() + line)
                .toList();
    }

    private SourceFile renderSource(
            List<String> extraImports, Function<MarkedRegion, Optional<List<String>>> replacement) {
        LineJoiner joiner = new LineJoiner();
        appendSegments(segments, replacement, joiner);
        List<String> imports = new ArrayList<>(starterImports);
        imports.addAll(extraImports);
        return new SourceFile(path, ImportOrganizer.organizeImports(joiner.getLines(), imports));
    }

    private static void appendSegments(
            List<SourceSegment> segments, Function<MarkedRegion, Optional<List<String>>> replacement, LineJoiner text) {
        for (SourceSegment segment : segments) {
            switch (segment) {
                case SourceSegment.Line line -> text.addLine(line.text());
                case MarkedRegion region -> {
                    text.markBoundary();
                    replacement
                            .apply(region)
                            .ifPresentOrElse(
                                    lines -> lines.forEach(text::addLine),
                                    () -> appendSegments(region.body(), replacement, text));
                    text.markBoundary();
                }
            }
        }
    }
}
