package workbook.cli.upgrade;

import java.util.SortedMap;
import java.util.TreeMap;

/** Replacements of non-overlapping ranges in one string. Not thread-safe. */
final class TextEdits {
    private record Edit(int end, String replacement) {}

    private final SortedMap<Integer, Edit> editsByStart = new TreeMap<>();

    void replaceRange(int start, int end, String replacement) {
        editsByStart.put(start, new Edit(end, replacement));
    }

    void addAll(TextEdits other) {
        editsByStart.putAll(other.editsByStart);
    }

    boolean isEmpty() {
        return editsByStart.isEmpty();
    }

    String applyTo(String text) {
        StringBuilder result = new StringBuilder(text);
        editsByStart.reversed().forEach((start, edit) -> result.replace(start, edit.end(), edit.replacement()));
        return result.toString();
    }
}
