package workbook.kit.storage;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileMovesTest {
    private final List<Duration> backoffs = new ArrayList<>();
    private Path source;
    private Path target;

    @BeforeEach
    void createSourceFile(@TempDir Path directory) throws IOException {
        source = Files.writeString(directory.resolve("source"), "new");
        target = directory.resolve("target");
    }

    @Test
    void passesCopyOptionsToFilesMove() throws IOException {
        Files.writeString(target, "old");
        assertThatThrownBy(() -> FileMoves.move(source, target)).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(FileMoves.move(source, target, REPLACE_EXISTING)).hasContent("new");
    }

    @Test
    void retriesAccessDeniedAndSharingViolation() throws IOException {
        Iterator<FileSystemException> failures = List.of(
                        new AccessDeniedException("source"),
                        new FileSystemException("source", "target", "being used by another process"))
                .iterator();
        FileMoves.MoveOperation operation = () -> {
            if (failures.hasNext()) {
                throw failures.next();
            }
            return Files.move(source, target);
        };

        assertThat(FileMoves.runWithRetry(operation, target, backoffs::add)).hasContent("new");
        assertThat(backoffs).containsExactly(Duration.ofMillis(10), Duration.ofMillis(20));
    }

    @Test
    void rethrowsAfterBoundedTotalBackoff() {
        assertRethrown(new AccessDeniedException("source"), backoffs::add);
        assertThat(backoffs.stream().reduce(Duration.ZERO, Duration::plus)).hasMillis(2550);
    }

    @Test
    void doesNotRetryPermanentFailures() throws IOException {
        assertRethrown(new NoSuchFileException("source"), backoffs::add);
        Files.createDirectory(target);
        assertRethrown(new AccessDeniedException("source"), backoffs::add);
        assertThat(backoffs).isEmpty();
    }

    @Test
    void interruptStopsRetriesAndRestoresInterruptStatus() {
        assertRethrown(new AccessDeniedException("source"), backoff -> {
            backoffs.add(backoff);
            throw new InterruptedException();
        });
        assertThat(Thread.interrupted()).isTrue();
        assertThat(backoffs).hasSize(1);
    }

    private void assertRethrown(IOException failure, FileMoves.Sleeper sleeper) {
        FileMoves.MoveOperation operation = () -> {
            throw failure;
        };
        assertThatThrownBy(() -> FileMoves.runWithRetry(operation, target, sleeper))
                .isSameAs(failure);
    }
}
