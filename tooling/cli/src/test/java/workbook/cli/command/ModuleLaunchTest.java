package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ModuleLaunchTest extends AbstractCliTest {
    private static final String JOB_ARGUMENTS = " in.txt --output out --on calls";

    /** Fills the class cache from this warm JVM, so that child processes need not start the compiler. */
    @BeforeEach
    void populateClassCache() {
        runCommand("run echo" + JOB_ARGUMENTS).assertOutput(0, "job=echo");
        runCommand("run echo --mine" + JOB_ARGUMENTS).assertOutput(0, "job=echo");
    }

    @Test
    void passesOptionsToJobRunner() {
        runCommand("run echo a b --output o --on calls --reducers 3 --split-size 2K --encoding latin1")
                .assertOutput(0, "inputs=[a, b], output=o, reducers=3, splitBytes=2048, encoding=ISO-8859-1");
    }

    @Test
    void runsReferenceUnlessStudentCodeIsRequested() {
        writeDoubler("return 3 * n;");
        runCommand("run double" + JOB_ARGUMENTS).assertOutput(0, "Using the reference", "doubled: 42");
        runCommand("run double --mine" + JOB_ARGUMENTS).assertOutput(0, "Using your code", "doubled: 63");
        writeDoubler("return;");
        runCommand("run double --mine" + JOB_ARGUMENTS).assertError(1, "does not compile: " + DOUBLER + ":9");
    }

    @Test
    void demoUsesDocumentationAsDefaultInput() {
        runCommand("demo 01").assertOutput(0, "== 01 The first line Sums");
    }

    @Test
    void reportsTodoCaughtByFutureInOneLine() throws Exception {
        runProcessToCompletion("run double --mine" + JOB_ARGUMENTS)
                .assertError(1, "exercise 1.2 is not implemented yet");
    }

    @Test
    void reportsOutOfMemoryInOneLine() throws Exception {
        runProcessToCompletion("run exhaust-heap" + JOB_ARGUMENTS).assertError(1, "ran out of memory");
    }

    @Test
    void reportsInvalidModuleInputInOneLine() throws Exception {
        runProcessToCompletion("run juggle" + JOB_ARGUMENTS).assertError(2, "no job is called juggle");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "One process cannot ask another to end there")
    void cleansUpAndTerminatesChildProcessesOnSigterm() throws Exception {
        Process process = startProcess("run parent" + JOB_ARGUMENTS);
        BufferedReader out = process.inputReader();
        List<ProcessHandle> children = awaitChildProcesses(process);
        process.toHandle().destroy();
        assertThat(out.lines()).containsExactly("cleaned up");
        process.waitFor();
        assertThat(process.getErrorStream()).isEmpty();
        assertThat(children).noneMatch(ProcessHandle::isAlive);
        assertThat(root.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "One process cannot ask another to end there")
    void gradeDeletesTestJvmFilesOnSigterm() throws Exception {
        writeAdder(createInfiniteLoopWithMarker(root.resolve("looping")));
        new SubmissionBuilder().withFile(ADDER, readFile(ADDER)).writeDirectory(root.resolveSibling("ann"));
        Process process = startProcess(
                "grade " + root.resolveSibling("ann") + " --only 1.1 --output " + root.resolveSibling("grades"));
        await().atMost(Duration.ofMinutes(1)).until(root.resolve("looping").toFile()::exists);
        process.toHandle().destroy();
        process.waitFor();
        assertThat(process.getErrorStream()).isEmpty();
        assertThat(root.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void terminatesChildProcessesAfterSigkill() throws Exception {
        Process process = startProcess("run parent" + JOB_ARGUMENTS);
        killAndAwaitChildExit(process, awaitChildProcesses(process));
    }

    @Test
    void terminatesLoopingTestJvmAfterSigkill() throws Exception {
        writeAdder(createInfiniteLoopWithMarker(root.resolve("looping")));
        Process process = startProcess("check 1.1");
        await().atMost(Duration.ofMinutes(1)).until(root.resolve("looping").toFile()::exists);
        killAndAwaitChildExit(process, process.children().toList());
    }

    private static void killAndAwaitChildExit(Process process, List<ProcessHandle> children) {
        assertThat(children).hasSize(1);
        process.destroyForcibly();
        // An exited orphan is reported as alive until it is reaped, but has no command.
        await().atMost(Duration.ofMinutes(1))
                .until(() -> children.get(0).info().command().isEmpty());
    }

    private static List<ProcessHandle> awaitChildProcesses(Process process) {
        assertThat(process.inputReader().lines().anyMatch("waiting"::equals)).isTrue();
        return process.children().toList();
    }

    private CommandResult runProcessToCompletion(String line) throws IOException, InterruptedException {
        Process process = startProcess(line);
        return new CommandResult(
                process.waitFor(), readStream(process.getInputStream()), readStream(process.getErrorStream()));
    }

    private static String readStream(InputStream stream) throws IOException {
        return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
    }
}
