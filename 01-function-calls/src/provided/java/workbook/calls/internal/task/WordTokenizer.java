package workbook.calls.internal.task;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Scanner;
import java.util.regex.MatchResult;

/** Defines word separators and the maximum word length. */
public final class WordTokenizer {
    /** Space, tab, CR, LF and form feed, as in Hadoop's WordCount. */
    public static final String SEPARATORS = " \t\r\n\f";

    /** In {@code char}s. A word is the only unit of input that must fit in memory. */
    public static final int MAX_WORD_LENGTH = 10_000_000;

    private WordTokenizer() {}

    public static boolean isSeparator(int character) {
        return character <= ' ' && SEPARATORS.indexOf(character) >= 0;
    }

    /** Returns the first {@code count} words of the UTF-8 {@code file}, for a demo. */
    public static List<String> readFirstWords(int count, Path file) throws IOException {
        try (Scanner text = new Scanner(TextFiles.openUtf8Reader(file))) {
            return text.skip("\uFEFF?")
                    .findAll("[^" + SEPARATORS + "]+")
                    .limit(count)
                    .map(MatchResult::group)
                    .toList();
        }
    }
}
