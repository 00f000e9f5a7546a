package workbook.cli.source;

import java.util.ArrayList;
import java.util.List;
import workbook.kit.Plural;

/** Generates the starter code of a {@code @todo} region, formatted as the code formatter would. */
final class TodoFormatter {
    private static final int COLUMNS = 120;
    private static final String CONTINUATION_INDENT = " ".repeat(8);

    private TodoFormatter() {}

    static List<String> formatTodo(MarkedRegion todo, String exerciseId, int answerLineCount) {
        String instruction = todo.notes().isEmpty() ? toSentence(todo.task()) : String.join(" ", todo.notes());
        String sizeEstimate = "About " + Plural.of(answerLineCount, "line") + ".";
        String text = "TODO " + exerciseId + ", step " + todo.step() + ": " + instruction;
        List<String> words = new ArrayList<>(List.of(text.split(" +", -1)));
        // Add the estimate as one word, so that wrapping never separates the number from its unit.
        words.add(sizeEstimate);
        List<String> lines = wrapComment(todo.indent(), words);

        String call = todo.indent() + "throw new Todo(";
        String id = "\"" + exerciseId + "\",";
        String task = "\"" + todo.task().replace("\\", "\\\\").replace("\"", "\\\"") + "\");";
        String continuationIndent = todo.indent() + CONTINUATION_INDENT;
        if ((call + id + " " + task).length() <= COLUMNS) {
            lines.add(call + id + " " + task);
        } else if ((continuationIndent + id + " " + task).length() <= COLUMNS) {
            lines.addAll(List.of(call, continuationIndent + id + " " + task));
        } else {
            lines.addAll(List.of(call, continuationIndent + id, continuationIndent + task));
        }
        return lines;
    }

    private static String toSentence(String task) {
        return Character.toUpperCase(task.charAt(0)) + task.substring(1) + ".";
    }

    private static List<String> wrapComment(String indent, List<String> words) {
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder(indent + "//");
        for (String word : words) {
            if (line.length() + 1 + word.length() > COLUMNS) {
                lines.add(line.toString());
                line = new StringBuilder(indent + "//");
            }
            line.append(' ').append(word);
        }
        lines.add(line.toString());
        return lines;
    }
}
