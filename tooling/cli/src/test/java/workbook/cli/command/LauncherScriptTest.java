package workbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import workbook.cli.files.FileOperations;
import workbook.testkit.WorkbookRoot;

/** Runs the real launcher and Bootstrap.java, with stub scripts for Maven and for the command's JVM. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "On macOS the launcher would find the machine's own JDK")
class LauncherScriptTest {
    private Path home;
    private Path root;

    @BeforeEach
    void createFakeHomeDirectory(@TempDir Path directory) throws IOException {
        home = directory.toRealPath();
        root = home.resolve("my workbook");
        Files.createDirectories(root.resolve("tooling"));
        for (String file : new String[] {"workbook", "tooling/Bootstrap.java"}) {
            Files.copy(
                    WorkbookRoot.findDirectory().resolve(file), root.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
        }
        FileOperations.writeAtomically(root.resolve("tooling/cli/src/main/A.java"), "one");
        Files.createSymbolicLink(home.resolve("link"), Path.of("my workbook/workbook"));
        for (String tool : new String[] {"dirname", "find", "readlink", "sed"}) {
            writeScript("bin/" + tool, "PATH='" + System.getenv("PATH") + "' exec " + tool + " \"$@\"");
        }
    }

    @Test
    void reportsMissingOrOutdatedJdk() throws Exception {
        assertThat(assertExitCodeAndGetOutput(startLauncher(), 2))
                .hasLineCount(1)
                .contains("needs JDK 25 or newer, but found none");
        installFakeJdk("old", "1.8.0_402");
        assertThat(assertExitCodeAndGetOutput(startLauncher(), 2))
                .hasLineCount(1)
                .contains("old is JDK 8");
    }

    @Test
    void reportsMissingMaven() throws Exception {
        installFakeJdk("new", "26.0.2");
        assertThat(assertExitCodeAndGetOutput(startLauncher(), 2))
                .hasLineCount(1)
                .contains("needs Maven");
    }

    @Test
    void reportsUnwritableStateDirectory() throws Exception {
        installFakeJdk("new", "26.0.2");
        FileOperations.writeAtomically(root.resolve(".workbook"), "not a directory");
        assertThat(assertExitCodeAndGetOutput(startLauncher(), 1))
                .hasLineCount(1)
                .contains("cannot build the tool: " + root.resolve(".workbook"))
                .doesNotContain("Exception");
    }

    @Test
    void buildsOnceForConcurrentLaunchesAndRebuildsAfterChange() throws Exception {
        installFakeJdk("a-old", "21.0.2");
        installFakeJdk("new", "25");
        writeScript("bin/mvn", "echo built >>builds; /bin/mkdir .workbook/tool/${1#-Dtool.build=}");
        Process first = startLauncher();
        Process second = startLauncher();
        assertThat(assertExitCodeAndGetOutput(first, 0))
                .contains("pid " + first.pid(), "[-Dworkbook.root=" + root + "]", "[two words]");
        assertExitCodeAndGetOutput(second, 0);
        assertThat(assertExitCodeAndGetOutput(startLauncher(), 0)).doesNotContain("Building");
        assertThat(root.resolve("builds")).content().hasLineCount(1);

        FileOperations.writeAtomically(root.resolve("tooling/cli/src/main/A.java"), "two");
        Files.setLastModifiedTime(root.resolve(".workbook/tool/current"), FileTime.fromMillis(0));
        assertExitCodeAndGetOutput(startLauncher(), 0);
        assertThat(root.resolve("builds")).content().hasLineCount(2);
    }

    @Test
    void rebuildsAfterAFailedBuildLeftAnIncompleteDirectory() throws Exception {
        installFakeJdk("new", "25");
        String createBuildDirectory = "/bin/mkdir .workbook/tool/${1#-Dtool.build=}";
        writeScript("bin/mvn", createBuildDirectory + "; exit 1");
        assertThat(assertExitCodeAndGetOutput(startLauncher(), 1)).contains("Maven could not build the tool");

        writeScript("bin/mvn", createBuildDirectory);
        assertThat(assertExitCodeAndGetOutput(startLauncher(), 0)).contains("Building");
    }

    @Test
    void findsMavenInAQuotedPathEntry() throws Exception {
        installFakeJdk("new", "25");
        writeScript("my maven/mvn", "/bin/mkdir .workbook/tool/${1#-Dtool.build=}");
        assertThat(assertExitCodeAndGetOutput(startLauncher(home + "/bin:\"" + home + "/my maven\""), 0))
                .contains("workbook.cli.Main");
    }

    private void installFakeJdk(String name, String version) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        writeScript(".jdks/" + name + "/bin/javac", "");
        writeScript(
                ".jdks/" + name + "/bin/java",
                "case $2 in *Bootstrap.java) exec '" + java + "' \"$@\";; esac; echo pid $$; printf '[%s]' \"$@\"");
        FileOperations.writeAtomically(
                home.resolve(".jdks/" + name + "/release"), "JAVA_VERSION=\"" + version + "\"\n");
    }

    private void writeScript(String file, String body) {
        FileOperations.writeAtomically(home.resolve(file), "#!/bin/sh\n" + body + "\n");
        assertThat(home.resolve(file).toFile().setExecutable(true)).isTrue();
    }

    private Process startLauncher() throws IOException {
        return startLauncher(home + "/bin");
    }

    private Process startLauncher(String path) throws IOException {
        ProcessBuilder launcher = new ProcessBuilder(home.resolve("link").toString(), "two words");
        launcher.environment().clear();
        launcher.environment().putAll(Map.of("HOME", home.toString(), "PATH", path));
        return launcher.redirectErrorStream(true).start();
    }

    private static String assertExitCodeAndGetOutput(Process process, int expectedExitCode)
            throws IOException, InterruptedException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(expectedExitCode);
        return output;
    }
}
