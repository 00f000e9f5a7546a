package workbook.calls.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import workbook.calls.api.MapReduce;
import workbook.calls.api.StageOperation;
import workbook.calls.internal.wiring.CallsComponentFactory;

class TaskBodyTest {
    private final TaskBody taskBody = new TaskBody(CallsComponentFactory.createWordCount());

    @Test
    void sortsByUtf8BytesRatherThanByJavaChars() throws IOException {
        // As chars, the emoji's surrogates sort before U+FF21; as bytes, after.
        assertThat(runReduce(taskBody, List.of(runMap(taskBody, "😀 Ａ é z Z abcdefghb abcdefgha a\1 a"))))
                .isEqualTo("Z\t1\na\t1\na\1\t1\nabcdefgha\t1\nabcdefghb\t1\nz\t1\né\t1\nＡ\t1\n😀\t1\n");
    }

    /** Uses few letters, so that many words share a prefix, and lengths below and above a cell's eight bytes. */
    @Test
    void agreesWithATreeMapOnRandomWords() throws IOException {
        Random random = new Random(1);
        List<String> letters = List.of("a", "a", "a", "b", "\1", "é", "Ã", "©", "字");
        List<String> words = Stream.generate(() -> random.ints(1 + random.nextInt(18), 0, 1 + random.nextInt(9))
                        .mapToObj(letters::get)
                        .collect(Collectors.joining()))
                .limit(50_000)
                .toList();
        Map<String, Long> expected = new TreeMap<>();
        words.forEach(word -> expected.merge(word, 1L, Long::sum));

        assertThat(runReduce(taskBody, List.of(runMap(taskBody, String.join(" ", words)))))
                .isEqualTo(expected.entrySet().stream()
                        .map(count -> count.getKey() + "\t" + count.getValue() + "\n")
                        .collect(Collectors.joining()));
    }

    @Test
    void combinesCountsBeforeTheShuffle() throws IOException {
        assertThat(runMap(taskBody, "again ".repeat(100_000))).hasSizeLessThan(16);
    }

    @Test
    void runsTheSuppliedMapReduceFunctions() throws IOException {
        TaskBody longest = new TaskBody(new LongestByInitial(0));

        assertThat(runReduce(longest, List.of(runMap(longest, "ab ab abcd a b"), runMap(longest, "abc bcdef bc"))))
                .isEqualTo("a\t4\nb\t5\n");
    }

    @Test
    void reportsAnOutOfRangePartition() {
        assertThatThrownBy(() -> runMap(new TaskBody(new LongestByInitial(-1)), "word"))
                .hasMessage("getPartition returned -1, but partitions range from 0 to 0");
    }

    @Test
    void indexesOneRunForEachReducer() throws IOException {
        byte[] text = "a b c d a".getBytes(UTF_8);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PartitionIndex index = taskBody.runMap(createSplit(text.length), new ByteArrayInputStream(text), 5, out);

        List<String> parts = new ArrayList<>();
        for (int reducer = 0; reducer < 5; reducer++) {
            int offset = (int) index.getOffset(reducer);
            parts.add(runReduce(
                    taskBody,
                    List.of(Arrays.copyOfRange(out.toByteArray(), offset, offset + (int) index.getLength(reducer)))));
        }
        assertThat(parts).containsExactly("d\t1\n", "", "a\t2\n", "b\t1\n", "c\t1\n");
    }

    @Test
    void sumsCountsAcrossSpills() throws IOException {
        // Long words fill the table with few entries. Each repetition causes at least one spill.
        List<String> words =
                IntStream.range(100, 300).mapToObj(i -> i + "x".repeat(100_000)).toList();
        String round = String.join(" ", words) + " common ";

        String part = runReduce(taskBody, List.of(runMap(taskBody, round.repeat(2))));

        assertThat(part.replace("x".repeat(100_000), "").lines())
                .hasSize(201)
                .allMatch(line -> line.matches("(\\d+|common)\t2"))
                .isSorted();
    }

    @Test
    void limitsOpenRunsWhenMergingThousands() throws IOException {
        AtomicInteger open = new AtomicInteger();
        AtomicInteger maxOpenRuns = new AtomicInteger();
        List<SortedRunSource> runs = new ArrayList<>();
        for (int i = 0; i < 2_000; i++) {
            byte[] bytes = runMap(taskBody, "all w" + i % 4);
            runs.add(() -> {
                maxOpenRuns.accumulateAndGet(open.incrementAndGet(), Math::max);
                return new ByteArrayInputStream(bytes) {
                    @Override
                    public void close() {
                        open.decrementAndGet();
                    }
                };
            });
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        taskBody.runMerge(StageOperation.REDUCE, runs, out);

        assertThat(out.toString(UTF_8)).isEqualTo("all\t2000\nw0\t500\nw1\t500\nw2\t500\nw3\t500\n");
        assertThat(maxOpenRuns).hasValue(64);
        assertThat(open).hasValue(0);
    }

    @Test
    void ranksTheHundredMostFrequentWordsWithTiesInWordOrder() throws IOException {
        String singles = IntStream.range(100, 400).mapToObj(i -> "w" + i).collect(Collectors.joining(" "));
        byte[] first =
                runMerge(taskBody, StageOperation.REDUCE_TO_TOP, List.of(runMap(taskBody, singles + " zz zz zz")));
        byte[] second = runMerge(taskBody, StageOperation.REDUCE_TO_TOP, List.of(runMap(taskBody, "y y a")));

        assertThat(new String(runMerge(taskBody, StageOperation.RANK, List.of(first, second)), UTF_8).lines())
                .hasSize(100)
                .startsWith("zz\t3", "y\t2", "a\t1", "w100\t1")
                .endsWith("w196\t1");
    }

    @Test
    void rejectsARunTruncatedAtAnyOffset() throws IOException {
        byte[] whole = runMap(taskBody, "some words ".repeat(200));
        for (int length = 0; length < whole.length; length++) {
            byte[] truncated = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> runReduce(taskBody, List.of(truncated))).isInstanceOf(EOFException.class);
        }
    }

    @Test
    void rejectsARunWithUnknownVersionOrInvalidLength() {
        assertThatThrownBy(() -> runReduce(taskBody, List.of(new byte[] {2, 0})))
                .hasMessageContaining("unknown format");
        assertThatThrownBy(() -> runReduce(taskBody, List.of(new byte[] {1, -1, -1, -1, -1, 7})))
                .hasMessageContaining("corrupt");
    }

    @Test
    void throwsEofExceptionForATruncatedSplit() {
        byte[] halfACharacter = Arrays.copyOf("a 字".getBytes(UTF_8), 3);

        assertThatThrownBy(() -> taskBody.runMap(
                        createSplit(5), new ByteArrayInputStream(halfACharacter), 1, new ByteArrayOutputStream()))
                .isInstanceOf(EOFException.class);
    }

    @Test
    void acceptsWordsUpToMaxWordLength() throws IOException {
        String longest = "x".repeat(WordTokenizer.MAX_WORD_LENGTH);

        assertThat(runReduce(taskBody, List.of(runMap(taskBody, "a " + longest + " b")))
                        .length())
                .isEqualTo(WordTokenizer.MAX_WORD_LENGTH + 11);
        assertThatThrownBy(() -> runMap(taskBody, longest + "x"))
                .isInstanceOfSatisfying(
                        InputSplitException.class,
                        e -> assertThat(e.getError()).isEqualTo(new InputError(0, InputError.Kind.WORD_TOO_LONG)));
    }

    @Test
    void decodesCharactersAcrossBufferBoundaries() throws IOException {
        for (int shift = 0; shift < 6; shift++) {
            String word = "x".repeat(shift) + "😀字".repeat(7_000);
            assertThat(runReduce(taskBody, List.of(runMap(taskBody, String.join(" ", Collections.nCopies(3, word))))))
                    .isEqualTo(word + "\t3\n");
        }
    }

    @Test
    void stopsWhenInterrupted() throws IOException {
        byte[] run = runMap(taskBody, "word");
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> runMap(taskBody, "word")).isInstanceOf(InterruptedIOException.class);
            assertThatThrownBy(() -> runReduce(taskBody, List.of(run))).isInstanceOf(InterruptedIOException.class);
        } finally {
            Thread.interrupted();
        }
    }

    private static InputSplit createSplit(int length) {
        return new InputSplit(List.of(new InputSplit.FileSegment(0, 0, length, false)), "UTF-8");
    }

    private static byte[] runMap(TaskBody taskBody, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        taskBody.runMap(createSplit(bytes.length), new ByteArrayInputStream(bytes), 1, out);
        return out.toByteArray();
    }

    private static String runReduce(TaskBody taskBody, List<byte[]> runs) throws IOException {
        return new String(runMerge(taskBody, StageOperation.REDUCE, runs), UTF_8);
    }

    private static byte[] runMerge(TaskBody taskBody, StageOperation operation, List<byte[]> runs) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        taskBody.runMerge(
                operation,
                runs.stream()
                        .<SortedRunSource>map(run -> () -> new ByteArrayInputStream(run))
                        .toList(),
                out);
        return out.toByteArray();
    }

    /** A different job: computes the maximum word length for each first letter. */
    private record LongestByInitial(int reducer) implements MapReduce {
        @Override
        public void map(String text, Emitter out) {
            Arrays.stream(text.split(" ")).forEach(word -> out.emit(word.substring(0, 1), word.length()));
        }

        @Override
        public long reduce(String initial, List<Long> lengths) {
            return Collections.max(lengths);
        }

        @Override
        public int getPartition(String initial, int reducers) {
            return reducer;
        }
    }
}
