package workbook.cli.source;

import java.util.ArrayList;
import java.util.List;

/** Collects lines, and normalizes blank lines at region boundaries as the formatter would. Not thread-safe. */
final class LineJoiner {
    private final List<String> lines = new ArrayList<>();
    private boolean atBoundary;
    private boolean blankLinePending;

    void markBoundary() {
        atBoundary = true;
        while (!lines.isEmpty() && lines.getLast().isBlank()) {
            lines.removeLast();
            blankLinePending = true;
        }
    }

    void addLine(String line) {
        if (!atBoundary || lines.isEmpty()) {
            lines.add(line);
        } else if (line.isBlank()) {
            blankLinePending = true;
        } else {
            joinAtBoundary(line);
        }
    }

    List<String> getLines() {
        return lines;
    }

    private void joinAtBoundary(String line) {
        boolean opensBlock =
                lines.getLast().endsWith("{") && !lines.getLast().strip().startsWith("//");
        boolean closesBlock = line.strip().startsWith("}");
        if (opensBlock && line.strip().matches("}\\)*;?")) {
            lines.set(lines.size() - 1, lines.getLast() + line.strip());
        } else {
            if (blankLinePending && !opensBlock && !closesBlock) {
                lines.add("");
            }
            lines.add(line);
        }
        atBoundary = false;
        blankLinePending = false;
    }
}
