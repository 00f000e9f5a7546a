package workbook.cli.selfcheck;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import workbook.cli.files.FileOperations;

/** The non-blank lines of a Markdown file, without indentation. */
record MarkdownDocument(Path file, List<Line> lines) {
    private static final String FENCE = "```";

    /** One line. {@code isCode} is true for the opening fence and the contents of a code block. */
    record Line(int number, String text, boolean isCode) {}

    static MarkdownDocument parseFile(Path file) {
        List<Line> lines = new ArrayList<>();
        boolean isCode = false;
        for (String text :
                FileOperations.readText(file).lines().map(String::strip).toList()) {
            isCode ^= text.startsWith(FENCE);
            lines.add(new Line(lines.size() + 1, text, isCode));
        }
        lines.removeIf(line -> line.text().isEmpty());
        return new MarkdownDocument(file, lines);
    }

    /** Returns the text of the code block that directly follows {@code line}, or the empty string if there is none. */
    String getCodeAfter(Line line) {
        return lines.stream()
                .dropWhile(other -> other.number() <= line.number())
                .takeWhile(Line::isCode)
                .skip(1)
                .map(Line::text)
                .collect(Collectors.joining("\n"));
    }

    /** Returns the URL fragments that GitHub derives from the headings. */
    List<String> getAnchors() {
        return lines.stream()
                .filter(line -> !line.isCode() && line.text().matches("#+ .*"))
                .map(line -> line.text()
                        .replaceFirst("#+ +", "")
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
