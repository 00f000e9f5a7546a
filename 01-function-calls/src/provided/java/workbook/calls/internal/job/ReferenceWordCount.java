package workbook.calls.internal.job;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Scanner;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import workbook.calls.internal.task.TextFiles;
import workbook.kit.RunFailedException;

/** A simple word count that shares no counting code with the jobs, and verifies their output. */
public final class ReferenceWordCount {
    private static final Pattern WORD_PATTERN = Pattern.compile("[^ \\t\\r\\n\\f]+");

    private ReferenceWordCount() {}

    public static SortedMap<String, Long> countWords(String text) {
        return countTokens(new Scanner(text));
    }

    /** Returns the word counts of the UTF-8 {@code file}. */
    public static SortedMap<String, Long> countWords(Path file) throws IOException {
        try (Scanner text = new Scanner(TextFiles.openUtf8Reader(file))) {
            SortedMap<String, Long> counts = countTokens(text);
            if (text.ioException() != null) {
                throw text.ioException();
            }
            return counts;
        }
    }

    private static SortedMap<String, Long> countTokens(Scanner text) {
        return text.skip("\uFEFF?")
                .findAll(WORD_PATTERN)
                .collect(Collectors.groupingBy(MatchResult::group, TreeMap::new, Collectors.counting()));
    }

    /** Reads the part files in {@code outputDirectory}. Throws {@link RunFailedException} if a word is on two lines. */
    public static SortedMap<String, Long> readOutputCounts(Path outputDirectory) throws IOException {
        SortedMap<String, Long> counts = new TreeMap<>();
        try (DirectoryStream<Path> parts = Files.newDirectoryStream(outputDirectory, "part-*")) {
            for (Path part : parts) {
                for (String line : Files.readAllLines(part)) {
                    int tab = line.lastIndexOf('\t');
                    if (counts.put(line.substring(0, tab), Long.valueOf(line.substring(tab + 1))) != null) {
                        throw new RunFailedException("the job's output has the same word on two lines");
                    }
                }
            }
        }
        return counts;
    }

    /**
     * Returns the counts in {@code output}, or throws {@link RunFailedException} if they differ from those of the UTF-8
     * file {@code input}.
     */
    public static SortedMap<String, Long> verifyOutput(Path input, Path output) throws IOException {
        return verifyOutput(countWords(input), output);
    }

    /**
     * Returns the counts in {@code output}, or throws {@link RunFailedException} if they differ from {@code expected}.
     */
    public static SortedMap<String, Long> verifyOutput(Map<String, Long> expected, Path output) throws IOException {
        SortedMap<String, Long> actual = readOutputCounts(output);
        if (!actual.equals(expected)) {
            throw new RunFailedException("the job's counts are wrong: it found " + formatSummary(actual)
                    + ", but the reference count has " + formatSummary(expected));
        }
        return actual;
    }

    /** Returns a line such as {@code 1200 words, 310 distinct}. */
    public static String formatSummary(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum() + " words, " + counts.size() + " distinct";
    }
}
