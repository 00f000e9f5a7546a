package workbook.calls.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.calls.api.StageOperation;
import workbook.calls.internal.task.InputSplit;
import workbook.calls.internal.task.InputSplitException;
import workbook.calls.internal.task.SortedRunSource;
import workbook.calls.internal.task.TaskBody;
import workbook.calls.internal.task.WordTokenizer;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.JobRequest;
import workbook.testkit.PropertyCheck;

/** The counts do not depend on the split boundaries or on the file's encoding. */
class SplittingTest {
    private final Path tempDirectory;

    SplittingTest(@TempDir Path tempDirectory) {
        this.tempDirectory = tempDirectory;
    }

    @Test
    void countsAnyTextExactlyAtEverySplitSize() {
        var fragments =
                Arbitraries.of("a", "b", "é", "字", "😀", " ", " ", "\t", "\r\n", "\f", "\uFEFF", "\u000B", "\1");
        PropertyCheck.checkForAll(
                40,
                fragments.list().ofMaxSize(16).map(list -> String.join("", list)),
                text -> assertCountsAtEverySplitSize(text.getBytes(UTF_8), UTF_8, ReferenceWordCount.countWords(text)));
    }

    @ParameterizedTest
    @CsvSource({
        "GBK, 中文丂", "GB18030, 字😀À", "Big5, 許功蓋", "Shift_JIS, 表能ソ", "EUC-JP, 日本", "EUC-KR, 한글",
        "windows-1252, café€", "KOI8-R, слово", "UTF-16, ठ†Ċ", "UTF-16LE, ठ†Ċ", "UTF-16BE, ठ†Ċ", "UTF-32, ठ😀",
        "ISO-2022-JP, 日本", "IBM037, word"
    })
    void readsOtherEncodingsAtEverySplitSize(String name, String word) throws IOException {
        Charset encoding = Charset.forName(name);
        String text = word + " a\r\n" + word + "\t" + word + " a";

        assertCountsAtEverySplitSize(text.getBytes(encoding), encoding, Map.of(word, 3L, "a", 2L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "GB18030"})
    void dropsAByteOrderMarkOnlyAtTheStartOfAFile(String name) throws IOException {
        Charset encoding = Charset.forName(name);

        assertCountsAtEverySplitSize("\uFEFFa \uFEFFa a".getBytes(encoding), encoding, Map.of("a", 2L, "\uFEFFa", 1L));
    }

    @Test
    void readsLittleEndianUtf16WithByteOrderMark() throws IOException {
        byte[] littleEndian = "\uFEFFa 字\r\n".getBytes(Charset.forName("UTF-16LE"));

        assertCountsAtEverySplitSize(littleEndian, Charset.forName("UTF-16"), Map.of("a", 1L, "字", 1L));
    }

    @Test
    void neverJoinsTheWordsOfFilesThatShareASplit() throws IOException {
        Files.writeString(tempDirectory.resolve("1"), "\uFEFFone two");
        Files.writeString(tempDirectory.resolve("2"), "");
        Files.writeString(tempDirectory.resolve("3"), "\uFEFF");
        Files.writeString(tempDirectory.resolve("4"), "\uFEFFtwo");

        for (int size = 1; size < 25; size++) {
            assertThat(countWords(createPlan(size, UTF_8))).isEqualTo(Map.of("one", 1L, "two", 2L));
        }
        assertThat(createPlan(25, UTF_8).getSplits()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ff2061", "6120e920", "6120e5ad", "61e5ad2062", "c080", "eda080"})
    void reportsTheFileWithUndecodableBytesAtEverySplitSize(String hex) throws IOException {
        Files.writeString(tempDirectory.resolve("a-good.txt"), "fine");
        Files.write(tempDirectory.resolve("b-bad.txt"), HexFormat.of().parseHex(hex));

        for (int size = 1; size < 12; size++) {
            JobPlan plan = createPlan(size, UTF_8);
            assertThatThrownBy(() -> countWords(plan))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContainingAll("b-bad.txt", "UTF-8", "--encoding");
        }
    }

    @Test
    void rejectsAByteUndefinedInTheEncoding() throws IOException {
        Files.write(tempDirectory.resolve("in"), new byte[] {'a', (byte) 0x81});

        assertThatThrownBy(() -> countWords(createPlan(9, Charset.forName("windows-1252"))))
                .isInstanceOf(InvalidInputException.class);
    }

    @Test
    void splitsAfterTheFirstSeparatorPastSplitSize() throws IOException {
        Files.writeString(tempDirectory.resolve("in"), "abc defgh i j k");

        assertThat(createPlan(4, UTF_8).getSplits())
                .extracting(InputSplit::getLength)
                .containsExactly(4L, 6L, 4L, 1L);
        assertThat(createPlan(4, Charset.forName("ISO-8859-1")).getSplits()).hasSize(4);
        assertThat(createPlan(4, Charset.forName("ISO-2022-JP")).getSplits())
                .as("a stateful encoding is not splittable")
                .hasSize(1);
    }

    @Test
    void limitsSegmentsPerSplit() throws IOException {
        Path file = Files.writeString(tempDirectory.resolve("in"), "word");
        JobPlan plan = JobPlan.of(new JobRequest(
                "word-count", Collections.nCopies(1_001, file), tempDirectory.resolve("out"), 1, 1 << 20, UTF_8));

        assertThat(plan.getSplits())
                .extracting(split -> split.segments().size())
                .containsExactly(1_000, 1);
        assertThat(countWords(plan)).isEqualTo(Map.of("word", 1_001L));
    }

    @Test
    void opensASplitAtAnyOffset() throws IOException {
        Files.writeString(tempDirectory.resolve("1"), "abc");
        Files.writeString(tempDirectory.resolve("2"), "defg");
        JobPlan plan = createPlan(100, UTF_8);

        for (int offset = 0; offset <= 7; offset++) {
            try (InputStream in = plan.openSplit(0, offset)) {
                assertThat(in).hasBinaryContent("abcdefg".substring(offset).getBytes(UTF_8));
            }
        }
    }

    @Test
    void reportsAFileTruncatedOrDeletedAfterPlanning() throws IOException {
        Path file = Files.writeString(tempDirectory.resolve("log.txt"), "some words");
        JobPlan plan = createPlan(100, UTF_8);

        Files.writeString(file, "some");
        assertThatThrownBy(() -> countWords(plan))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("log.txt", "modified");
        Files.delete(file);
        assertThatThrownBy(() -> countWords(plan))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("log.txt", "deleted");
    }

    @Test
    void rejectsAnOverlongWordDuringPlanning() throws IOException {
        Files.write(tempDirectory.resolve("zeros"), new byte[4 * WordTokenizer.MAX_WORD_LENGTH + 4096]);

        assertThatThrownBy(() -> createPlan(10, UTF_8))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("zeros", "10,000,000");
    }

    private void assertCountsAtEverySplitSize(byte[] bytes, Charset encoding, Map<String, Long> expected)
            throws IOException {
        Files.write(tempDirectory.resolve("in"), bytes);
        for (int size = 1; size <= bytes.length + 1; size++) {
            assertThat(countWords(createPlan(size, encoding)))
                    .as("splits of %d bytes", size)
                    .isEqualTo(expected);
        }
    }

    private JobPlan createPlan(long splitBytes, Charset encoding) throws IOException {
        return JobPlan.of(new JobRequest(
                "word-count", List.of(tempDirectory), tempDirectory.resolve("out"), 1, splitBytes, encoding));
    }

    static Map<String, Long> countWords(JobPlan plan) throws IOException {
        TaskBody taskBody = new TaskBody(CallsComponentFactory.createWordCount());
        List<SortedRunSource> runs = new ArrayList<>();
        for (int split = 0; split < plan.getSplits().size(); split++) {
            ByteArrayOutputStream run = new ByteArrayOutputStream();
            try (InputStream in = plan.openSplit(split, 0)) {
                taskBody.runMap(plan.getSplits().get(split), in, 1, run);
            } catch (InputSplitException e) {
                throw plan.toInputException(e.getError());
            }
            runs.add(() -> new ByteArrayInputStream(run.toByteArray()));
        }
        ByteArrayOutputStream part = new ByteArrayOutputStream();
        taskBody.runMerge(StageOperation.REDUCE, runs, part);
        return part.toString(UTF_8)
                .lines()
                .map(line -> line.split("\t", 2))
                .collect(Collectors.toMap(fields -> fields[0], fields -> Long.valueOf(fields[1])));
    }
}
