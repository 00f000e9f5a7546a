package workbook.calls.internal.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static workbook.calls.internal.job.SplittingTest.countWords;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.calls.internal.task.InputSplitException;
import workbook.calls.internal.task.WordTokenizer;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.JobRequest;

/** A job either counts the submitted text, or throws {@link InvalidInputException} with the file name and cause. */
class InputValidationTest {
    private static final FileTime SUBMISSION_TIME = FileTime.fromMillis(1_700_000_000_000L);
    private static final List<Charset> ENCODINGS =
            List.of(UTF_8, UTF_16, UTF_16LE, UTF_16BE, ISO_8859_1, Charset.forName("GBK"));

    private final Path directory;

    InputValidationTest(@TempDir Path directory) {
        this.directory = directory;
    }

    @ParameterizedTest
    @CsvSource({
        "goodbye world, '11 bytes at submission, 13 now'",
        "hello, '11 bytes at submission, 5 now'",
        "hello world again, '11 bytes at submission, 17 now'",
        "hello earth, different modification time"
    })
    void rejectsFileModifiedAfterSubmission(String newText, String expectedCause) throws IOException {
        Path file = writeFile("notes.txt", "hello world".getBytes(UTF_8));
        JobPlan plan = createPlan(UTF_8);

        Files.writeString(file, newText);

        assertThatThrownBy(() -> countWords(plan))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("input file " + file + " was modified while the job ran (")
                .hasMessageEndingWith(expectedCause + "). Submit the job again");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "There is no file key, and NTFS can reuse the creation time")
    void rejectsReplacementWithSameSizeAndModificationTime() throws IOException {
        Path file = writeFile("notes.txt", "hello world".getBytes(UTF_8));
        JobPlan plan = createPlan(UTF_8);

        Files.move(writeFile("new.txt", "hello earth".getBytes(UTF_8)), file, StandardCopyOption.REPLACE_EXISTING);

        assertThatThrownBy(() -> countWords(plan)).hasMessageContainingAll("notes.txt", "replaced by another file");
    }

    @Test
    void rejectsFileModifiedWhileItIsOpen() throws IOException {
        Path file = writeFile("notes.txt", "hello world".getBytes(UTF_8));
        InputStream in = createPlan(UTF_8).openSplit(0, 0);
        in.skipNBytes(5);

        Files.writeString(file, "HELLO EARTH");
        in.skipNBytes(6);

        assertThatThrownBy(in::close).isInstanceOf(InputSplitException.class);
    }

    @Test
    void decompressesEveryGzipMemberWithoutSplittingTheFile() throws IOException {
        writeFile("a.txt", "be".getBytes(UTF_8));
        Path file = writeFile("b.txt.gz", concat(gzip("\uFEFFto be o"), gzip(""), gzip("r not to be")));
        writeFile("c.GZ", gzip("or"));
        writeFile("d.txt", "not".getBytes(UTF_8));

        for (long splitBytes : List.of(1L, 30L, 1_000L)) {
            assertThat(countWords(createPlan(UTF_8, splitBytes)))
                    .isEqualTo(Map.of("to", 2L, "be", 3L, "or", 2L, "not", 2L));
        }
        assertThat(ReferenceWordCount.countWords(file)).isEqualTo(ReferenceWordCount.countWords("to be or not to be"));
        assertThat(WordTokenizer.readFirstWords(3, file)).containsExactly("to", "be", "or");
    }

    /** The padding moves a member's end through the decompressor's 8 KiB buffer boundary. */
    @Test
    void findsTheEndOfAGzipMemberAtAnyBufferOffset() throws IOException {
        byte[] member = gzip("to be ");
        for (int nameLength = 0; nameLength < 40; nameLength++) {
            byte[] padded = addGzipFileName(member, 8 * 1024 - 60 + nameLength);
            writeFile("a.gz", concat(member, padded));
            assertThat(countWords(createPlan(UTF_8))).isEqualTo(Map.of("to", 2L, "be", 2L));
            writeFile("a.gz", concat(member, padded, member));
            assertThat(countWords(createPlan(UTF_8))).isEqualTo(Map.of("to", 3L, "be", 3L));
            writeFile("a.gz", concat(member, padded, new byte[] {'x'}));
            assertRejected(UTF_8, "a.gz", "corrupt");
        }
    }

    @Test
    void decompressesGzipFileLargerThanItsBuffers() throws IOException {
        String text = new Random(1).ints(30_000).mapToObj(Integer::toString).collect(Collectors.joining(" "));
        writeFile("a.gz", gzip(text));

        assertThat(countWords(createPlan(UTF_8))).isEqualTo(ReferenceWordCount.countWords(text));
    }

    @Test
    void rejectsGzipFileTruncatedAnywhereButBetweenMembers() throws IOException {
        byte[] firstMember = gzip("to be or not to be, that is ");
        byte[] bytes = concat(firstMember, gzip("the question"));

        for (int length = 0; length < bytes.length; length++) {
            if (length != firstMember.length) {
                writeFile("a.gz", Arrays.copyOf(bytes, length));
                assertRejected(UTF_8, "a.gz", "truncated");
            }
        }
    }

    @Test
    void rejectsGzipFileWithWrongChecksumOrAppendedTextOrNoCompression() throws IOException {
        byte[] valid = gzip("to be or not to be, that is the question");
        byte[] wrongChecksum = valid.clone();
        wrongChecksum[valid.length - 8] ^= 1;
        byte[] text = "plain text".getBytes(UTF_8);

        for (byte[] bytes : List.of(wrongChecksum, concat(valid, text), text)) {
            writeFile("a.gz", bytes);
            assertRejected(UTF_8, "a.gz", "corrupt or not in gzip format");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1f8b08, gzip", "425a6839314159265359, bzip2", "fd377a585a00, xz", "28b52ffd, Zstandard", "04224d18, LZ4",
        "789c, zlib", "377abcaf271c, 7z", "526172211a07, RAR", "504b0304, zip", "d0cf11e0a1b11ae1, Office",
        "255044462d312e34, PDF", "7b5c72746631, RTF"
    })
    void rejectsOtherFormatsInEveryEncodingAndInsideGzip(String signature, String format) throws IOException {
        byte[] bytes = concat(HexFormat.of().parseHex(signature), " valid text\n".getBytes(UTF_8));

        Path file = writeFile("a.txt", bytes);
        ENCODINGS.forEach(encoding -> assertRejected(encoding, "a.txt", format, "not plain text"));

        Files.delete(file);
        writeFile("a.gz", gzip(bytes));
        assertRejected(UTF_8, "a.gz", format);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PK is a key", "BZh1 x", "%PDF is a format", "{\\rt}", "\u001b[1mbold\u0001field\u001a"})
    void acceptsTextThatResemblesASignatureOrHasControlCharacters(String text) throws IOException {
        writeFile("a.txt", text.getBytes(UTF_8));

        assertThat(countWords(createPlan(UTF_8))).isEqualTo(ReferenceWordCount.countWords(text));
    }

    @Test
    void rejectsBinaryFileInEveryEncoding() throws IOException {
        byte[] bytes = new byte[4_096];
        new Random(1).nextBytes(bytes);
        writeFile("a.bin", bytes);

        ENCODINGS.forEach(encoding -> assertRejected(encoding, "a.bin"));
    }

    @ParameterizedTest
    @CsvSource({"UTF-16LE, UTF-16BE", "UTF-16BE, UTF-16LE"})
    void readsUtf16WithoutMarkOnlyInItsOwnByteOrder(Charset actual, Charset opposite) throws IOException {
        writeFile("a.txt", "hello world\r\n".getBytes(actual));

        assertRejected(UTF_8, "a.txt", "NUL", "UTF-16 without a byte-order mark");
        assertRejected(UTF_16, "a.txt", "no byte-order mark", "UTF-16LE or UTF-16BE");
        assertRejected(opposite, "a.txt", "byte order");
        assertThat(countWords(createPlan(actual))).isEqualTo(Map.of("hello", 1L, "world", 1L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hello world\r\n", "hello worlds\r\n", "hello world\n", "hello worlds\n"})
    void rejectsFileThatMixesUtf8AndUtf16InEveryEncoding(String line) throws IOException {
        writeFile("a.txt", concat(line.getBytes(UTF_8), line.getBytes(UTF_16LE)));
        assertRejected(UTF_8, "a.txt", "NUL", "PowerShell");
        ENCODINGS.forEach(encoding -> assertRejected(encoding, "a.txt"));

        writeFile("a.txt", concat(("\uFEFF" + line).getBytes(UTF_16LE), line.getBytes(UTF_8)));
        ENCODINGS.forEach(encoding -> assertRejected(encoding, "a.txt"));
    }

    @Test
    void rejectsDirectoryThatMixesUtf8AndUtf16InEveryEncoding() throws IOException {
        writeFile("a.txt", "hello, world".getBytes(UTF_8));
        writeFile("b.txt", "\uFEFFhello world".getBytes(UTF_16LE));

        assertRejected(UTF_8, "b.txt", "UTF-16 byte-order mark");
        assertRejected(UTF_16, "a.txt", "no byte-order mark");
        assertRejected(UTF_16LE, "a.txt", "not UTF-16LE text");
        assertRejected(UTF_16BE, "b.txt", "byte-order mark");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, UTF-8", "UTF-16LE, UTF-16", "UTF-16BE, UTF-16", "UTF-32LE, UTF-32", "UTF-32BE, UTF-32"})
    void rejectsByteOrderMarkOfAnotherEncodingAndItsAdviceWorks(Charset actual, Charset advised) throws IOException {
        writeFile("a.txt", "\uFEFFcafé ਪੰਜਾਬੀ 上".getBytes(actual));

        assertRejected(ISO_8859_1, "a.txt", "use --encoding " + advised + ";");
        assertThat(countWords(createPlan(advised))).isEqualTo(Map.of("café", 1L, "ਪੰਜਾਬੀ", 1L, "上", 1L));
    }

    private void assertRejected(Charset encoding, String... expectedParts) {
        assertThatThrownBy(() -> countWords(createPlan(encoding)), "with --encoding %s", encoding)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(expectedParts);
    }

    private JobPlan createPlan(Charset encoding) throws IOException {
        return createPlan(encoding, 1 << 20);
    }

    private JobPlan createPlan(Charset encoding, long splitBytes) throws IOException {
        return JobPlan.of(
                new JobRequest("word-count", List.of(directory), directory.resolve("out"), 1, splitBytes, encoding));
    }

    /** The fixed modification time makes a later write visible whatever the file system's time resolution is. */
    private Path writeFile(String name, byte[] bytes) throws IOException {
        return Files.setLastModifiedTime(Files.write(directory.resolve(name), bytes), SUBMISSION_TIME);
    }

    private static byte[] gzip(String text) throws IOException {
        return gzip(text.getBytes(UTF_8));
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(compressed)) {
            out.write(bytes);
        }
        return compressed.toByteArray();
    }

    /** Sets the FNAME flag of RFC 1952, and inserts the name after the fixed header. */
    private static byte[] addGzipFileName(byte[] member, int nameLength) {
        byte[] header = Arrays.copyOf(member, 10);
        header[3] = 8;
        byte[] name = ("n".repeat(nameLength) + "\0").getBytes(UTF_8);
        return concat(header, name, Arrays.copyOfRange(member, header.length, member.length));
    }

    private static byte[] concat(byte[]... arrays) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Arrays.stream(arrays).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
