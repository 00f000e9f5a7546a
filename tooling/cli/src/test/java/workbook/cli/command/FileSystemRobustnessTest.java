package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import workbook.cli.files.FileOperations;

/** Tests write failures and concurrent commands. A regular file at a directory's path simulates a full disk. */
class FileSystemRobustnessTest extends AbstractCliTest {
    @Test
    void writeAllAtomicallyChangesNoFileOnFailure() throws IOException {
        Path directory = Files.createDirectory(root.resolve("together"));
        writeFile("together/first", "old");
        Map<Path, byte[]> files = new LinkedHashMap<>();
        files.put(directory.resolve("first"), new byte[1]);
        files.put(directory.resolve("first/second"), new byte[1]);

        assertThatThrownBy(() -> FileOperations.writeAllAtomically(files))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("cannot write " + directory.resolve("first/second"));

        assertThat(readFile("together/first")).isEqualTo("old");
        assertThat(FileOperations.listDirectory(directory)).hasSize(1);
    }

    @Test
    void resetPreservesFileWhenBackupFails() {
        writeFile(ADDER, "mine");
        writeFile(".workbook/backups", "not a directory");
        runCommand("reset 1.1").assertError(1, "cannot write");
        assertThat(readFile(ADDER)).isEqualTo("mine");
    }

    @Test
    void skipPreservesFileWhenMarkerWriteFails() {
        writeFile(ADDER, "mine");
        writeFile(".workbook/borrowed", "not a directory");
        runCommand("skip 1.1").assertError(1, "cannot write");
        assertThat(readFile(ADDER)).isEqualTo("mine");
    }

    @Test
    void checkStoresNoResultWhenClassCacheWriteFails() {
        writeAdder("return a + b;");
        writeFile(".workbook/classes", "not a directory");
        runCommand("check 1.1").assertError(1, "cannot write");
        assertThat(root.resolve(".workbook/results")).doesNotExist();
    }

    @Test
    void reportsUnwritableWorkbookAndStillSupportsPack() {
        writeAdder("return a + b;");
        writeFile(".workbook", "not a directory");
        for (String line : List.of("", "watch 1.1 --once", "list", "check 1.1", "hint 1.1", "reset 1.1")) {
            runCommand(line).assertError(1, "Work in a copy of the workbook");
        }
        runCommand("pack --student ann --output", root.resolveSibling("ann.zip"))
                .assertOutput(0, "Wrote");
    }

    @Test
    void reportsResultCacheWriteFailure() {
        writeFile(".workbook/results", "not a directory");
        CommandResult result = runCommand("watch 1.1 --once");
        result.assertError(1, "cannot write");
        assertThat(result.stderr()).doesNotContain("Work in a copy");
    }

    @Test
    void preservesStudentBackupUnderConcurrentCommands() throws Exception {
        writeFile(ADDER, "mine");
        List<Process> commands = new ArrayList<>();
        for (String command : List.of("skip", "reset", "skip", "reset")) {
            commands.add(startProcess(command + " 1.1"));
        }
        for (Process command : commands) {
            assertThat(command.getErrorStream()).isEmpty();
            assertThat(command.waitFor()).isZero();
        }
        assertThat(FileOperations.listDirectory(root.resolve(".workbook/backups/v1/1.1")).stream()
                        .map(FileOperations::getFileName))
                .containsExactly("000001-own", "000002", "000003", "000004");
        runCommand("restore 1.1");
        assertThat(readFile(ADDER)).isEqualTo("mine");
    }

    @Test
    void deletesTempDirectoryOfTestJvmOnExit() throws Exception {
        writeProvidedClass("Litter", """
                static int drop() {
                    java.io.File file = new java.io.File(System.getProperty("java.io.tmpdir"), "litter");
                    return file.getPath().contains("my workbook") && (file.mkdir() || file.exists()) ? 2 : 0;
                }""");
        writeDoubler("return Litter.drop() * n;");
        assertThat(startProcess("check 1.2").waitFor()).isZero();
        assertThat(root.resolve("tmp")).isEmptyDirectory();
    }
}
