package workbook.kit.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class TempDirectoryTest {
    /** A child process that owns a non-empty temporary directory until its standard input is closed. */
    static final class DirectoryOwnerMain {
        public static void main(String[] args) throws IOException {
            try (TempDirectory directory = TempDirectory.createIn(Path.of(args[0]), "job-")) {
                Files.createFile(Files.createDirectory(directory.getPath().resolve("parts"))
                        .resolve("part"));
                System.out.println(directory.getPath().getFileName());
                System.in.readAllBytes();
            }
        }
    }

    @TempDir
    Path parent;

    @Test
    void closeDeletesRecursivelyAndIsIdempotent() throws IOException {
        TempDirectory directory = TempDirectory.createIn(parent, "job-");
        Files.createDirectories(directory.getPath().resolve("a/b"));
        directory.close();
        directory.close();
        assertThat(parent).isEmptyDirectory();
    }

    @Test
    void deletesOtherDirectoryOnlyAfterItsProcessIsKilled() throws Exception {
        Process ownerProcess = startOwnerProcess();
        try {
            Path ownedDirectory = parent.resolve(ownerProcess.inputReader().readLine());
            TempDirectory.createIn(parent, "job-").close();
            assertThat(ownedDirectory.resolve("parts/part")).exists();
        } finally {
            // Unlike Process.destroyForcibly, this does not close the child's standard input.
            ownerProcess.toHandle().destroyForcibly();
            ownerProcess.waitFor();
        }
        assertThat(parent).isNotEmptyDirectory();
        TempDirectory.createIn(parent, "job-").close();
        assertThat(parent).isEmptyDirectory();
    }

    @Test
    void keepsLockWhenSameProcessCreatesSecondDirectory() throws Exception {
        try (TempDirectory first = TempDirectory.createIn(parent, "job-")) {
            TempDirectory.createIn(parent, "job-").close();
            Process ownerProcess = startOwnerProcess();
            ownerProcess.getOutputStream().close();
            assertThat(ownerProcess.waitFor()).isZero();
            assertThat(first.getPath()).exists();
        }
    }

    @Test
    void preservesUserDirectoryWithSamePrefix() throws IOException {
        Path userFile = Files.createFile(
                Files.createDirectory(parent.resolve("job-1234")).resolve("notes"));
        TempDirectory.createIn(parent, "job-").close();
        assertThat(userFile).exists();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Creating a symbolic link requires a privilege on Windows")
    void doesNotFollowSymbolicLinks(@TempDir Path linkTarget) throws IOException {
        Path foreignLockFile = Files.createFile(linkTarget.resolve(".workbook-lock"));
        Files.createSymbolicLink(parent.resolve("job-link"), linkTarget);
        try (TempDirectory directory = TempDirectory.createIn(parent, "job-")) {
            Files.createSymbolicLink(directory.getPath().resolve("link"), linkTarget);
        }
        assertThat(foreignLockFile).exists();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A directory with a locked file cannot be deleted")
    void storageRecreatesADeletedDirectoryWithItsPermissionsAndLock() throws Exception {
        try (TempDirectory directory = TempDirectory.createIn(parent, "job-")) {
            Storage storage = directory.asStorage();
            Directories.deleteTree(parent);

            storage.create("part").close();

            Process otherProcess = startOwnerProcess();
            otherProcess.getOutputStream().close();
            assertThat(otherProcess.waitFor()).isZero();
            assertThat(directory.getPath().toFile().list()).containsExactlyInAnyOrder("part", ".workbook-lock");
            assertThat(Files.getPosixFilePermissions(directory.getPath()))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        }
        assertThat(parent).isEmptyDirectory();
    }

    @Test
    void storageDoesNotRecreateAClosedDirectory() throws IOException {
        TempDirectory directory = TempDirectory.createIn(parent, "job-");
        Storage storage = directory.asStorage();
        directory.close();

        assertThatThrownBy(() -> storage.create("part")).isInstanceOf(NoSuchFileException.class);
        assertThat(parent).isEmptyDirectory();
    }

    private Process startOwnerProcess() throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        DirectoryOwnerMain.class.getName(),
                        parent.toString())
                .start();
    }
}
