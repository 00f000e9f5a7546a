package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import workbook.cli.files.FileOperations;

/** Tests {@code run FILE.java}. A program reports through a file, because the tests share {@code System.out}. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RunProgramTest extends AbstractCliTest {
    @Test
    void passesArgumentsUnchangedToStaticMain() {
        String program = """
                package demo;
                public class App {
                    public static void main(String[] args) throws Exception { REPORT(String.join("|", args)); }
                }""";
        assertThat(runAndReadReport(program, "--", "--mine", "", ",", "a b", "*.csv", "@file"))
                .isEqualTo("--mine||,|a b|*.csv|@file");
    }

    @Test
    void runsCompactSourceFileOnReferenceOrStudentCodeOfEveryModule() {
        writeDoubler("return 3 * n;");
        String program = """
                void main() throws Exception {
                    REPORT(workbook.sums.Wiring.doubler().applyAsInt(21) + " " + new workbook.races.Counter().count());
                }""";
        assertThat(runAndReadReport(program)).isEqualTo("42 0");
        assertThat(runAndReadReport(program, "--mine")).isEqualTo("63 0");
    }

    @Test
    void runsInCopyWithoutLastModuleOrReference() {
        Stream.of("02-races", "solutions/02-races").map(root::resolve).forEach(FileOperations::deleteTree);
        writeDoubler("return 3 * n;");
        FileOperations.deleteTree(root.resolve("solutions"));
        assertThat(runAndReadReport(
                        "void main() throws Exception { REPORT(new workbook.sums.Doubler().applyAsInt(1)); }"))
                .isEqualTo("3");
    }

    @Test
    void selectsMainAsJavaLauncherDoes() {
        assertThat(runAndReadReport("""
                class Aaa { static void main() throws Exception { REPORT("other class"); } }
                class Base { void main(String[] args) throws Exception { REPORT(getClass().getName()); } }
                class App extends Base { static void main() throws Exception { REPORT("no parameters"); } }""")).isEqualTo("App");
        assertThat(runAndReadReport("class Other { void main() throws Exception { REPORT(1); } }"))
                .isEqualTo("1");
    }

    @Test
    void waitsForNonDaemonThreads() {
        assertThat(runAndReadReport("""
                void main() {
                    Thread mainThread = Thread.currentThread();
                    new Thread(new FutureTask<>(() -> {
                        while (mainThread.getState() != Thread.State.WAITING) {
                            if (!mainThread.isAlive()) { return null; }
                        }
                        return REPORT("joined");
                    })).start();
                }""")).isEqualTo("joined");
    }

    @Test
    void programClassReplacesModuleClassOfSameName() {
        assertThat(runAndReadReport("""
                package workbook.sums;
                class Doubler { void main() throws Exception { REPORT("the program's"); } }""")).isEqualTo("the program's");
    }

    @Test
    void reportsCompileErrorWithFileAndLine() {
        CommandResult result = runProgram("void main() {\n    int count = \"one\";\n}");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.stderr()).contains("int count = \"one\";");
        assertThat(result.stderr().lines().toList().getLast())
                .startsWith("workbook: the code does not compile: " + root.resolve("App.java") + ":2: incompatible");
    }

    @Test
    void rejectsInvalidProgramOrOption() throws IOException {
        runProgram("class App { private static void main() {} }").assertError(2, "has no top-level class with a");
        runProgram("class A { void main() {} } class B { void main() {} }").assertError(2, "several classes");
        runProgram("void main() {}", "--output", "out").assertError(2, "--output is for the built-in jobs");
        runProgram("void main() {}", "--on", "actors").assertError(2, "runs on machines, cluster or spark");
        runProgram("void main() {}", "--on", "cluster").assertError(2, "needs module 05");
        runProgram("void main() {}", "--on", "spark").assertError(2, "has no integrations/spark");
        runProgram("void main() {}", "--on", "spark", "--mine").assertError(2, "omit --mine");
        runCommand("run Missing.java").assertError(2, "Missing.java does not exist");
        Path file = Files.writeString(root.resolve("App.java"), "void main() {}", StandardCharsets.UTF_16);
        runCommand("run", file).assertError(2, "Save it as UTF-8");
    }

    @Test
    void builtInJobRequiresInputOutputAndDesign() {
        runCommand("run echo --output out --on calls").assertError(2, "missing required parameter: 'INPUT'");
        runCommand("run echo in --on calls").assertError(2, "missing required option: '--output=DIR'");
        runCommand("run echo in --output out").assertError(2, "missing required option: '--on=DESIGN'");
    }

    @Test
    void reportsExceptionWithProgramLineAndStackTrace() throws Exception {
        CommandResult result = runInChildProcess("void main() {\n    IO.println(1);\n    Integer.parseInt(\"x\");\n}");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.stdout()).isEqualToIgnoringNewLines("1");
        assertThat(result.stderr().lines())
                .endsWith(
                        "    at App.main(App.java:3)",
                        "workbook: App.java:3: java.lang.NumberFormatException: For input string: \"x\"");
    }

    @Test
    void exitsWithCodeOfSystemExit() throws Exception {
        CommandResult result = runInChildProcess("void main() { System.exit(7); }");
        assertThat(result.exitCode()).isEqualTo(7);
        assertThat(result.stderr()).doesNotContain("workbook:");
        assertThat(root.resolve("tmp")).isEmptyDirectory();
    }

    private String runAndReadReport(String program, String... arguments) {
        String reportPath = root.resolve("report.txt").toString().replace("\\", "/");
        String report = "java.nio.file.Files.writeString(java.nio.file.Path.of(\"" + reportPath + "\"), \"\" + ";
        CommandResult result = runProgram(program.replace("REPORT(", report), arguments);
        result.assertOutput(0, "");
        assertThat(result.stdout()).isEmpty();
        return readFile("report.txt");
    }

    private CommandResult runProgram(String program, String... arguments) {
        writeFile("App.java", program);
        return runCommand(
                "run",
                Stream.concat(Stream.of(root.resolve("App.java")), Stream.of(arguments))
                        .toArray());
    }

    private CommandResult runInChildProcess(String program) throws IOException, InterruptedException {
        // The root's name has a space, at which startProcess splits its argument.
        Path file = Files.writeString(root.resolveSibling("App.java"), program);
        Process process = startProcess("run " + file);
        return new CommandResult(
                process.waitFor(),
                process.inputReader().readAllAsString(),
                process.errorReader().readAllAsString());
    }
}
