package workbook.cli.mutation;

import java.util.ArrayList;
import java.util.List;
import workbook.cli.source.SourceFile;

/**
 * A reference file with one fault.
 *
 * @param id the operator, the enclosing member and a hash of the edit, so it survives edits elsewhere in the file
 */
public record Mutant(String id, SourceFile original, SourceFile mutated) {
    /** Returns the location and the changed lines, in the style of a unified diff. */
    public String formatDiff() {
        List<String> removed = new ArrayList<>(original.text().lines().toList());
        List<String> added = new ArrayList<>(mutated.text().lines().toList());
        int lineNumber = 1;
        for (; !removed.isEmpty() && !added.isEmpty() && removed.getFirst().equals(added.getFirst()); lineNumber++) {
            removed.removeFirst();
            added.removeFirst();
        }
        while (!removed.isEmpty() && !added.isEmpty() && removed.getLast().equals(added.getLast())) {
            removed.removeLast();
            added.removeLast();
        }
        return "solutions/" + original.path() + ":" + lineNumber + formatLines("-", removed) + formatLines("+", added);
    }

    private static String formatLines(String sign, List<String> lines) {
        return String.join(
                "",
                lines.stream()
                        .map(String::strip)
                        .filter(line -> !line.isEmpty() && !line.startsWith("//"))
                        .map(line -> "\n" + sign + " " + line)
                        .toList());
    }
}
