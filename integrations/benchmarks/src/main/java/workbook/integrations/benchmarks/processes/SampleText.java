package workbook.integrations.benchmarks.processes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.RunFailedException;

/**
 * A text file from {@link ZipfTextGenerator} and its expected word counts. The counts are computed during generation,
 * so they do not depend on a parser.
 */
record SampleText(Path directory) {
    private static final int WORDS_PER_LINE = 12;

    /** Returns a text of at least {@code bytes} bytes, generating it on first use. */
    static SampleText getOrCreate(Path tempDirectory, long bytes) throws IOException {
        SampleText text = new SampleText(tempDirectory.resolve("text-" + bytes));
        if (Files.notExists(text.getExpectedCountsFile())) {
            Files.createDirectories(text.directory());
            text.writeFiles(bytes);
        }
        return text;
    }

    Path getTextFile() {
        return directory.resolve("text.txt");
    }

    /** Throws {@link RunFailedException} unless the part files in {@code output} contain the expected counts. */
    void verifyOutput(Path output) throws IOException {
        ReferenceWordCount.verifyOutput(ReferenceWordCount.readOutputCounts(directory), output);
    }

    /** Returns a file with the name and format of a job's part file, so that one reader can parse both. */
    private Path getExpectedCountsFile() {
        return directory.resolve("part-expected");
    }

    private void writeFiles(long bytes) throws IOException {
        ZipfTextGenerator generator = new ZipfTextGenerator();
        Map<String, Long> counts = new HashMap<>();
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(getTextFile()))) {
            for (long written = 0; written < bytes; ) {
                String[] words = new String[WORDS_PER_LINE];
                for (int i = 0; i < words.length; i++) {
                    words[i] = generator.nextWord();
                    counts.merge(words[i], 1L, Long::sum);
                }
                byte[] line = (String.join(" ", words) + "\n").getBytes(UTF_8);
                out.write(line);
                written += line.length;
            }
        }
        Files.write(
                getExpectedCountsFile(),
                counts.entrySet().stream()
                        .map(count -> count.getKey() + "\t" + count.getValue())
                        .toList());
    }
}
