package workbook.kit.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.kit.InvalidInputException;
import workbook.kit.time.MonotonicTime;

class TraceFileTest {
    private static final TraceEvent EVENT = TraceEvent.of(
            new MonotonicTime(1_500), "master", Trace.Kind.SEND, "master", "says é", "to", "w", "id", "7");
    private static final String SERIALIZED_TRACE = """
            {"format":"workbook-trace","version":1}
            {"nanos":1500,"node":"master","kind":"SEND","subject":"master","text":"says \\u00E9","details":{"to":"w","id":"7"}}
            """;

    @TempDir
    Path directory;

    @Test
    void writesHeaderAndOneLinePerEvent() throws IOException {
        Path file = directory.resolve("new directory/trace.jsonl");
        TraceWriter.writeTrace(List.of(EVENT), file);

        assertThat(Files.readString(file)).isEqualTo(SERIALIZED_TRACE);
        assertThat(TraceReader.readTrace(file)).containsExactly(EVENT);
        assertThat(TraceReader.parseEvent(TraceWriter.toJsonLine(EVENT))).isEqualTo(EVENT);
    }

    @Test
    void acceptsByteOrderMarkCrlfAndMissingFinalNewline() throws IOException {
        assertThat(parseTrace((char) 0xfeff + SERIALIZED_TRACE.replace("\n", "\r\n") + "\r\n"))
                .containsExactly(EVENT);
        assertThat(parseTrace(SERIALIZED_TRACE.strip())).containsExactly(EVENT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            workbook-trace | other      | line 1: not a trace
            "version":1    | "version":2| line 1: the trace has version 2, and this workbook reads 1
            "version":1    | "v":1      | line 1: "version" must be an integer
            1500           | 1.5        | line 2: "nanos" must be an integer
            SEND           | SING       | line 2: "kind" must be one of [SEND,
            "node"         | "nod"      | line 2: "node" must be a string
            "7"            | 7          | line 2: "id" must be a string
            "details":     | "details":1,"d": | line 2: "details" must be an object
            "7"}}          | "7         | line 2: invalid or truncated JSON
            "7"}}          | "7"}} {}   | line 2: invalid or truncated JSON
            """)
    void reportsLineNumberOfParseError(String from, String to, String message) {
        assertThatThrownBy(() -> parseTrace(SERIALIZED_TRACE.replace(from, to)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("input, " + message);
    }

    @Test
    void rejectsMissingEmptyOrBinaryFileAndDirectory() throws IOException {
        Path file = directory.resolve("trace.jsonl");
        assertThatThrownBy(() -> TraceReader.readTrace(file)).hasMessage(file + ": no such file");
        assertThatThrownBy(() -> TraceReader.readTrace(directory)).hasMessage(directory + ": cannot be read as a file");
        Files.write(file, new byte[0]);
        assertThatThrownBy(() -> TraceReader.readTrace(file)).hasMessageContaining("line 1: not a trace");
        Files.write(file, new byte[] {-1, -2});
        assertThatThrownBy(() -> TraceReader.readTrace(file)).hasMessageContaining("not UTF-8");
    }

    @Test
    void rejectsExcessiveLineLengthAndNesting() throws IOException {
        assertThat(parseTrace(SERIALIZED_TRACE + " ".repeat(TraceReader.MAX_LINE_CHARS)))
                .containsExactly(EVENT);
        assertThatThrownBy(() -> parseTrace("x".repeat(TraceReader.MAX_LINE_CHARS + 1)))
                .hasMessageContaining("longer than");
        assertThatThrownBy(() -> parseTrace(SERIALIZED_TRACE + "[".repeat(100_000)))
                .hasMessageContaining("line 3: invalid or truncated JSON");
    }

    @Test
    void roundTripsArbitraryStrings() throws IOException {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            List<TraceEvent> events =
                    Stream.generate(() -> generateEvent(random)).limit(3).toList();
            StringBuilder text = new StringBuilder();
            TraceWriter.writeTrace(events, text);
            assertThat(parseTrace(text.toString())).as("seed %d", seed).isEqualTo(events);
        }
    }

    @Test
    void parsesMutatedInputOrReportsSingleLineError() throws IOException {
        String replacementChars = "{}[]\",:\\\n\0\033 0-9eEtrue";
        int rejectedCount = 0;
        for (int seed = 0; seed < 3_000; seed++) {
            Random random = new Random(seed * 7919L);
            StringBuilder text = new StringBuilder(SERIALIZED_TRACE);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int editIndex = random.nextInt(text.length());
                int charIndex = random.nextInt(replacementChars.length());
                text.replace(
                        editIndex,
                        editIndex + random.nextInt(8),
                        replacementChars.substring(charIndex, charIndex + random.nextInt(2)));
            }
            try {
                assertThat(parseTrace(text.toString())).hasSizeLessThan(2);
            } catch (InvalidInputException e) {
                assertThat(e.getMessage()).as("seed %d", seed).matches("input, line \\d: \\P{Cc}+");
                rejectedCount++;
            }
        }
        assertThat(rejectedCount).isGreaterThan(2_000);
    }

    private static TraceEvent generateEvent(Random random) {
        List<Trace.Kind> kinds = List.of(Trace.Kind.values());
        Trace.Kind kind = kinds.get(random.nextInt(kinds.size()));
        MonotonicTime time = new MonotonicTime(random.nextLong());
        return TraceEvent.of(
                time,
                generateString(random),
                kind,
                generateString(random),
                generateString(random),
                "key",
                generateString(random));
    }

    private static String generateString(Random random) {
        StringBuilder text = new StringBuilder();
        for (int length = random.nextInt(10); length > 0; length--) {
            text.append((char) random.nextInt(random.nextBoolean() ? 0x80 : 0x10000));
        }
        return text.toString();
    }

    private static List<TraceEvent> parseTrace(String text) throws IOException {
        return TraceReader.readTrace(new StringReader(text), "input");
    }
}
