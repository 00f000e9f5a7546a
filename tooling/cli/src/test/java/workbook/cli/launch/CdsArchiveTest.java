package workbook.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.cli.files.FileOperations;

class CdsArchiveTest {
    private final List<String> attemptedKeys = new ArrayList<>();
    private Path archiveFile;

    @BeforeEach
    void resolveArchiveFile(@TempDir Path directory) {
        archiveFile = directory.resolve("startup/jdk17.jsa");
    }

    @Test
    void createsArchiveOncePerRuntimeKey() {
        updateArchive("old", true);
        updateArchive("old", true);
        updateArchive("new", true);

        assertThat(attemptedKeys).containsExactly("old", "new");
        assertThat(archiveFile).hasContent("new");
    }

    @Test
    void deletesArchiveAndDoesNotRetryAfterFailure() {
        updateArchive("old", true);
        updateArchive("new", false);
        updateArchive("new", false);

        assertThat(attemptedKeys).containsExactly("old", "new");
        assertThat(archiveFile).doesNotExist();
        assertThat(FileOperations.findFiles(archiveFile.resolveSibling(""), ".draft"))
                .isEmpty();
    }

    @Test
    void retriesAfterInterruptedAttempt() {
        new CdsArchive(archiveFile).updateIfStale("java", tempFile -> {
            throw new InterruptedIOException();
        });
        updateArchive("java", true);

        assertThat(archiveFile).hasContent("java");
    }

    @Test
    void deletesStaleTempFile() {
        Path tempFile = archiveFile.resolveSibling("1.draft");
        FileOperations.writeAtomically(tempFile, "half");

        updateArchive("java", true);

        assertThat(tempFile).doesNotExist();
        assertThat(archiveFile).hasContent("java");
    }

    @Test
    void toleratesDirectoryCreationFailure() throws IOException {
        Files.createFile(archiveFile.resolveSibling(""));

        updateArchive("java", true);

        assertThat(attemptedKeys).isEmpty();
    }

    private void updateArchive(String runtimeKey, boolean succeeds) {
        new CdsArchive(archiveFile).updateIfStale(runtimeKey, tempFile -> {
            attemptedKeys.add(runtimeKey);
            Files.writeString(tempFile, runtimeKey);
            return succeeds;
        });
    }
}
