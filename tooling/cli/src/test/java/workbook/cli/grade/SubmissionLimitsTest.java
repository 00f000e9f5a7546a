package workbook.cli.grade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.cli.catalogue.Workbook;
import workbook.cli.source.SourceFile;
import workbook.kit.InvalidInputException;

/** Tests each documented submission limit at the limit and just above it. */
class SubmissionLimitsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .java | 1      | 1048576 | 1      | 1048577 | larger than 1 MB
            .java | 32     | 1048576 | 33     | 1016801 | Java files exceeds 32 MB
            .java | 10000  | 0       | 10001  | 0       | more than 10000 Java files
            /     | 200000 | 0       | 200001 | 0       | more than 200000 entries
            """)
    void acceptsZipAtLimitAndRejectsZipAboveLimit(
            String suffix, int fileCount, int bytes, int excessFileCount, int excessBytes, String expectedMessage)
            throws IOException {
        assertThat(createZip(suffix, fileCount, bytes).readFiles(new IgnoredFiles()))
                .hasSize(suffix.equals("/") ? 0 : fileCount);
        assertThatThrownBy(() -> createZip(suffix, excessFileCount, excessBytes).readFiles(new IgnoredFiles()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void limitsDeclaredUncompressedSizeTo1024Megabytes() throws IOException {
        assertThat(createZipWithDeclaredSize(1 << 30).readFiles(new IgnoredFiles()))
                .isEmpty();
        assertThatThrownBy(() -> createZipWithDeclaredSize((1 << 30) + 1).readFiles(new IgnoredFiles()))
                .hasMessageContaining("uncompressed size exceeds 1024 MB");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "The file would not be sparse, so it would use 1 GB of disk")
    void rejectsFileOver1024MegabytesWithoutReading() throws IOException {
        SubmissionSource submission = new SubmissionSource("upload.zip", directory.resolve("upload.zip"));
        try (RandomAccessFile file = new RandomAccessFile(submission.path().toFile(), "rw")) {
            file.setLength(1 << 30);
            assertThatThrownBy(() -> submission.readFiles(new IgnoredFiles()))
                    .hasMessageContaining("cannot be read as a zip");
            file.setLength((1 << 30) + 1);
            assertThatThrownBy(() -> submission.readFiles(new IgnoredFiles()))
                    .hasMessageContaining("larger than 1024 MB");
        }
    }

    @Test
    void limitsQualifiedClassNameTo240Bytes() {
        Workbook workbook = new Workbook(Path.of("src/test/resources/tiny"));
        SubmissionFileLocator locator =
                new SubmissionFileLocator(workbook, new GradingBaseline(workbook, workbook.selectExercises("01")));
        String name = "é".repeat(113);
        String directory = "01-sums/src/main/java/workbook/sums/";
        Map<String, String> submission = Map.of(
                directory + "Adder.java", "package workbook.sums; class Adder { " + name + " a; " + name + "x b; }",
                directory + name + ".java", "package workbook.sums;",
                directory + name + "x.java", "package workbook.sums;");
        IgnoredFiles ignored = new IgnoredFiles();

        assertThat(locator.selectFiles(submission, ignored).files())
                .map(SourceFile::path)
                .containsExactly(directory + "Adder.java", directory + name + ".java");
        assertThat(ignored.formatNotes()).singleElement().asString().contains("240 bytes", name + "x.java");
    }

    @Test
    void limitsStudentIdTo64Characters() {
        assertThat(new SubmissionArchive("x".repeat(64)).studentId()).hasSize(64);
        assertThatThrownBy(() -> new SubmissionArchive("x".repeat(65))).isInstanceOf(InvalidInputException.class);
    }

    private SubmissionSource createZipWithDeclaredSize(int unpackedBytes) throws IOException {
        SubmissionSource submission = createZip(".bin", 1, 0);
        byte[] bytes = Files.readAllBytes(submission.path());
        int sizeFieldOffset = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("PK\1\2") + 24;
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(sizeFieldOffset, unpackedBytes);
        Files.write(submission.path(), bytes);
        return submission;
    }

    private SubmissionSource createZip(String suffix, int fileCount, int bytes) throws IOException {
        Path file = directory.resolve("upload.zip");
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            for (int i = 0; i < fileCount; i++) {
                ZipEntry entry = new ZipEntry("A" + i + suffix);
                if (bytes == 0) {
                    // Much faster than resetting the compressor for each entry.
                    entry.setMethod(ZipEntry.STORED);
                    entry.setSize(0);
                    entry.setCrc(0);
                }
                zip.putNextEntry(entry);
                zip.write(new byte[bytes]);
            }
        }
        return new SubmissionSource("upload.zip", file);
    }
}
