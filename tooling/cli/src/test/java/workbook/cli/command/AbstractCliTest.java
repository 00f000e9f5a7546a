package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.files.FileOperations;
import workbook.cli.testjvm.TestJvmPool;

/** Gives each test a new copy of the workbook in {@code src/test/resources/tiny}, and helpers to run commands on it. */
abstract class AbstractCliTest {
    static final String ADDER = "01-sums/src/main/java/workbook/sums/Adder.java";
    static final String DOUBLER = "01-sums/src/main/java/workbook/sums/Doubler.java";
    static final String REPEATER = "01-sums/src/main/java/workbook/sums/Repeater.java";
    static final String CATALOGUE = "01-sums/exercises.toml";

    /** Shared, because starting a JVM takes longer than most tests. The test JVMs exit with this JVM. */
    static final TestJvmPool JVM_POOL = new TestJvmPool();

    record CommandResult(int exitCode, String stdout, String stderr) {
        /** Returns the output with line wrapping removed. */
        String getNormalizedOutput() {
            return stdout.replaceAll("\\s+", " ");
        }

        JsonNode parseJson() {
            return new JsonMapper().readTree(stdout);
        }

        void assertOutput(int expectedExitCode, String... expectedFragments) {
            assertThat(getNormalizedOutput()).as(stderr).contains(expectedFragments);
            assertThat(exitCode).as(stdout + stderr).isEqualTo(expectedExitCode);
        }

        void assertError(int expectedExitCode, String expectedMessage) {
            assertThat(stderr).hasLineCount(1).startsWith("workbook: ").contains(expectedMessage);
            assertThat(stderr.strip()).doesNotEndWith(".");
            assertThat(exitCode).isEqualTo(expectedExitCode);
        }
    }

    private final List<ProcessHandle> startedProcesses = new ArrayList<>();
    Path root;

    @BeforeEach
    void copySampleWorkbook(@TempDir Path directory) throws IOException {
        Path original = Path.of("src/test/resources/tiny");
        root = directory.resolve("my workbook");
        for (Path file : FileOperations.findFiles(original, "")) {
            FileOperations.writeAtomically(root.resolve(original.relativize(file)), Files.readAllBytes(file));
        }
    }

    @AfterEach
    void destroyProcesses() {
        startedProcesses.forEach(ProcessHandle::destroyForcibly);
        startedProcesses.forEach(process -> process.onExit().join());
    }

    CommandResult runCommand(String commandLine) {
        return runCommandWithInput("", commandLine);
    }

    CommandResult runCommandWithInput(String input, String commandLine) {
        return executeCommand(input, commandLine.isEmpty() ? new String[0] : commandLine.split(" "));
    }

    /** Runs a command whose arguments may contain spaces. */
    CommandResult runCommand(String commandLine, Object... extraArguments) {
        return executeCommand(
                "",
                Stream.concat(
                                Stream.of(commandLine.split(" ")),
                                Stream.of(extraArguments).map(String::valueOf))
                        .toArray(String[]::new));
    }

    private CommandResult executeCommand(String input, String[] arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        ProcessEnvironment environment = new ProcessEnvironment(
                root,
                new BufferedReader(new StringReader(input)),
                new ConsolePrinter(new PrintWriter(out, true), false),
                new ConsolePrinter(new PrintWriter(err, true), false),
                false,
                JVM_POOL);
        int exitCode = new WorkbookCommand(environment).run(arguments);
        return new CommandResult(exitCode, out.toString(), err.toString());
    }

    /** Starts the command in a child process, for tests that would affect the current JVM. */
    Process startProcess(String commandLine) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx96m",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + Files.createDirectories(root.resolve("tmp")),
                "-Dworkbook.root=" + root,
                "-cp",
                System.getProperty("java.class.path"),
                WorkbookCommand.class.getName()));
        command.addAll(List.of(commandLine.split(" ")));
        Process process = new ProcessBuilder(command).start();
        startedProcesses.add(process.toHandle());
        return process;
    }

    Map<String, String> getExerciseStatuses() {
        return runCommand("list --json")
                .parseJson()
                .valueStream()
                .collect(Collectors.toMap(
                        entry -> entry.path("id").asString(),
                        entry -> entry.path("status").asString()));
    }

    String readFile(String file) {
        return FileOperations.readText(root.resolve(file));
    }

    void writeFile(String file, String text) {
        FileOperations.writeAtomically(root.resolve(file), text);
    }

    void replaceInFile(String file, String from, String to) {
        assertThat(readFile(file)).contains(from);
        writeFile(file, readFile(file).replace(from, to));
    }

    /** Adds a provided class, which may use forbidden APIs. */
    void writeProvidedClass(String name, String body) {
        writeFile(
                "01-sums/src/provided/java/workbook/sums/" + name + ".java",
                "package workbook.sums; class " + name + " { " + body + " }");
    }

    /** Returns a method body that loops forever. It first creates a directory, so that a test can wait for the loop. */
    String createInfiniteLoopWithMarker(Path directory) {
        String name = directory.toString().replace("\\", "/");
        writeProvidedClass("Flag", "static void raise() { new java.io.File(\"" + name + "\").mkdir(); }");
        return "Flag.raise(); while (true) {}";
    }

    /** Adds tests such as a user writes, in the package of the official ones. Returns their paths. */
    List<String> writeUserTests() {
        String directory = "01-sums/src/test/java/workbook/sums/";
        String official = readFile(directory + "AdderTest.java");
        Map<String, String> tests = Map.of(
                "AaTest.java", official.replace("AdderTest", "AaTest").replace("isEqualTo(6)", "isEqualTo(7)"),
                "AdderTest copy.java", official,
                "BrokenTest.java", "package workbook.sums;\n@Tag(\"1.1\")\nclass BrokenTest {",
                "Scratch.java", "package workbook.sums;\nclass Scratch {}\nclass Wiring {}\n",
                "Test.java", "package workbook.sums;\nclass Test {",
                "Doubling.java", "package workbook.sums;\nclass Doubling {",
                "Utf16Test.java", "p\0a\0c\0k\0a\0g\0e\0");
        tests.forEach((name, text) -> writeFile(directory + name, text));
        return tests.keySet().stream().map(name -> directory + name).toList();
    }

    void writeAdder(String addBody) {
        writeFile(ADDER, readFile("solutions/" + ADDER).replace("return a + b;", addBody));
    }

    void writeDoubler(String body) {
        writeFile(DOUBLER, readFile("solutions/" + DOUBLER).replace("return 2 * n;", body));
    }
}
