package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import workbook.cli.files.FileOperations;
import workbook.testkit.WorkbookRoot;

/** Runs workbook.cmd in Wine's cmd.exe, on a JDK whose java is a batch file that prints its arguments. */
@EnabledIf(value = "isWineInstalled", disabledReason = "wine is not on the PATH")
class WindowsLauncherTest {
    private static final String JDK = "C:\\my jdk";

    @TempDir
    static Path winePrefix;

    @TempDir
    static Path outputDirectory;

    static boolean isWineInstalled() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(directory -> new File(directory, "wine").canExecute());
    }

    @BeforeAll
    static void createJdk() {
        Path jdk = winePrefix.resolve("drive_c/my jdk");
        FileOperations.writeAtomically(jdk.resolve("release"), "JAVA_VERSION=\"25\"\r\n");
        FileOperations.writeAtomically(jdk.resolve("bin/javac.exe"), "");
        FileOperations.writeAtomically(jdk.resolve("bin/java.cmd"), "@echo java %*\r\n");
    }

    @AfterAll
    static void deleteWinePrefix() throws IOException, InterruptedException {
        createProcessBuilder("wineserver", "--wait").start().waitFor();
        // JUnit would log a warning for each of the prefix's symbolic links.
        FileOperations.deleteTree(winePrefix);
    }

    @Test
    void passesAnAsciiRootAsAnAbsolutePath() throws Exception {
        assertThat(runLauncher("my workbook", JDK)).contains("\"-Dworkbook.root=C:\\my workbook\"", "Main list");
    }

    @Test
    void acceptsQuotedJavaHome() throws Exception {
        assertThat(runLauncher("quoted", '"' + JDK + '"')).contains("workbook.cli.Main list");
    }

    @Test
    void passesOnlyAsciiArgumentsForARootOutsideTheAnsiCodePage() throws Exception {
        // cmd.exe prints a character outside its code page as "?", which is also what Java would receive.
        assertThat(runLauncher("课程", JDK))
                .contains("\\tooling\\java.options", "workbook.cli.Main list")
                .doesNotContain("?");
    }

    private static String runLauncher(String directoryName, String javaHome) throws IOException, InterruptedException {
        Path root = winePrefix.resolve("drive_c").resolve(directoryName);
        FileOperations.writeAtomically(root.resolve("tooling/lib/current"), "abc\r\n");
        Files.copy(WorkbookRoot.findDirectory().resolve("workbook.cmd"), root.resolve("workbook.cmd"));
        ProcessBuilder builder = createProcessBuilder("wine", "cmd", "/c", "workbook.cmd", "list");
        builder.environment().put("JAVA_HOME", javaHome);
        // Wine's background processes inherit the output, so a pipe would stay open after cmd.exe exits.
        Path outputFile = Files.createTempFile(outputDirectory, "output", ".txt");
        int exitCode = builder.directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(outputFile.toFile())
                .start()
                .waitFor();
        String output = Files.readString(outputFile, StandardCharsets.ISO_8859_1);
        assertThat(exitCode).as(output).isZero();
        return output;
    }

    private static ProcessBuilder createProcessBuilder(String... command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        // The overrides keep Wine from offering downloads and from adding desktop menu entries.
        builder.environment()
                .putAll(Map.of(
                        "WINEPREFIX", winePrefix.toString(),
                        "WINEDEBUG", "-all",
                        "WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=",
                        "LC_ALL", "C.UTF-8"));
        return builder;
    }
}
