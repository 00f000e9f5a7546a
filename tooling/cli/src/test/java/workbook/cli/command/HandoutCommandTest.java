package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.cli.files.FileOperations;
import workbook.cli.upgrade.RenameTable;

/** The launchers and the scripts are tested on the real archive, by .ci/archive. */
class HandoutCommandTest extends AbstractCliTest {
    private static final String CLI_JAR = ".workbook/tool/abc/cli.jar";

    private Path instructorRoot;
    private Path studentRoot;

    @BeforeEach
    void prepareInstructorCopy() throws IOException {
        instructorRoot = root;
        studentRoot = root.resolveSibling("student's copy");
        writeFile("pom.xml", "<modules>\n<module>01-sums</module>\n<module>02-races</module>\n</modules>\n");
        writeFile(".workbook/tool/current", "abc\n");
        new SubmissionBuilder().withFile("workbook/cli/Main.class", "").writeZip(root.resolve(CLI_JAR));
    }

    @Test
    void supportsCheckAndResetAndRejectsInstructorCommands() {
        String starter = readFile(DOUBLER);
        writeDoubler("return n + n; // the instructor's own attempt");
        createAndEnterHandout("");

        assertThat(root.resolve("solutions")).doesNotExist();
        assertThat(root.resolve(".run/Check 1.2.run.xml")).content().contains("-Dgroups=1.2", "-Pintellij");
        assertThat(getExerciseStatuses()).isEqualTo(Map.of("1.1", "todo", "1.2", "todo", "1.3", "todo", "2.1", "todo"));
        replaceInFile(DOUBLER, "throw new Todo(\"1.2\", \"double it\");", "return n << 1;");
        runCommand("check 1.2").assertOutput(0, "1 passed");
        runCommand("reset 1.2");
        assertThat(readFile(DOUBLER)).isEqualTo(starter);
        assertThat(runCommand("check 1.3").getNormalizedOutput())
                .contains("Blocked by exercise 1.2")
                .doesNotContain("skip");
        runCommand("skip 1.2").assertError(2, "has not released");
        for (String command : new String[] {"selfcheck", "handout x", "grade . --output x"}) {
            runCommand(command).assertError(2, "the instructor's copy");
        }
    }

    @Test
    void userTestsAreOmittedFromHandoutAndAutograder() throws IOException {
        List<String> userTests = writeUserTests();
        runCommand("handout --gradescope", root.resolve("auto.zip")).assertOutput(0, "to grade");
        Path autograder = extractZip(root.resolve("auto.zip"), root.resolveSibling("autograder"));
        createAndEnterHandout("");

        for (Path copy : List.of(studentRoot, autograder)) {
            assertThat(FileOperations.listDirectory(copy.resolve("01-sums/src/test/java/workbook/sums")))
                    .map(FileOperations::getFileName)
                    .containsExactly("AdderTest.java", "DoublerTest.java", "RepeaterTest.java");
        }
        assertThat(readFile("tooling/handout/01-sums/contents.toml")).doesNotContain(userTests);
    }

    @Test
    void reportsRequiredModuleMissingFromHandout() {
        createAndEnterHandout("--modules 01");

        runCommand("run word-count in --output out --on dispatcher").assertError(2, "this command needs module 02");
        for (String command : new String[] {"master", "worker 127.0.0.1:1", "bench"}) {
            runCommand(command).assertError(2, "this command needs module 05");
        }
    }

    @Test
    void updatesStartersAndPreservesStudentEdits() throws IOException {
        writeProvidedClass("Obsolete", "");
        createAndEnterHandout("--modules 01");
        assertThat(readFile("pom.xml")).contains("01-sums").doesNotContain("02-races");
        assertThat(getExerciseStatuses()).doesNotContainKey("2.1");
        writeFile(ADDER, "my work");

        root = instructorRoot;
        FileOperations.deleteTree(root.resolve("01-sums/src/provided/java/workbook/sums/Obsolete.java"));
        replaceInFile("solutions/" + DOUBLER, "double it", "multiply it");
        replaceInFile("solutions/" + ADDER, "add the two", "add both");
        runCommand("handout --release 01", root.resolve("week 2.zip")).assertOutput(0, "to solve: 4");
        extractZip(root.resolve("week 2.zip"), studentRoot);
        root = studentRoot;

        assertThat(runCommand("skip 1.3").stderr().replaceAll("\\s+", " "))
                .contains("The starter of " + ADDER + " has changed", "Obsolete.java is no longer handed out");
        assertThat(readFile(ADDER)).isEqualTo("my work");
        assertThat(readFile(DOUBLER)).contains("multiply it");
        assertThat(readFile(REPEATER)).contains("step.applyAsInt(step.applyAsInt(n))");
        assertThat(runCommand("reset 1.3").stderr()).isEmpty();
        assertThat(readFile(REPEATER)).contains("return step.applyAsInt(n);");
        runCommand("skip 2.1").assertError(2, "has not released");
    }

    @Test
    void correctedHandoutUpdatesACloneThatHasNoStateDirectory() throws IOException {
        writeProvidedClass("Obsolete", "");
        writeProvidedClass("Edited", "");
        createAndEnterHandout("--modules 01");
        assertThat(runCommand("init").exitCode()).isZero();
        writeFile(ADDER, "my work");
        String editedFile = "01-sums/src/provided/java/workbook/sums/Edited.java";
        writeFile(editedFile, "// my notes");
        FileOperations.deleteTree(root.resolve(".workbook"));

        root = instructorRoot;
        String obsoleteFile = "01-sums/src/provided/java/workbook/sums/Obsolete.java";
        FileOperations.deleteTree(root.resolve(obsoleteFile));
        FileOperations.deleteTree(root.resolve(editedFile));
        replaceInFile("solutions/" + DOUBLER, "double it", "multiply it");
        replaceInFile("solutions/" + ADDER, "add the two", "add both");
        runCommand("handout --modules 01", root.resolve("week 2.zip")).assertOutput(0, "Leak check passed");
        root = extractZip(root.resolve("week 2.zip"), studentRoot);

        assertThat(runCommand("init").stderr().replaceAll("\\s+", " "))
                .contains("The starter of " + ADDER + " has changed")
                .doesNotContain(DOUBLER, REPEATER);
        assertThat(readFile(DOUBLER)).contains("multiply it");
        assertThat(readFile(ADDER)).isEqualTo("my work");
        assertThat(readFile(editedFile)).isEqualTo("// my notes");
        assertThat(root.resolve(obsoleteFile)).doesNotExist();
        assertThat(getExerciseStatuses()).containsEntry("1.2", "todo");
        assertThat(runCommand("init").stderr()).isEmpty();
    }

    @Test
    void newHandoutWithdrawsWhatAnEarlierReleaseLeftInAClone() {
        writeFile("pom.xml", "<modules>\n<module>tooling/kit</module>\n<module>01-sums</module>\n</modules>\n");
        writeFile("tooling/kit/src/main/java/Current.java", "class Current {}");
        writeFile(RenameTable.FILE, "workbook.sums.SummerTest workbook.sums.AdderTest\n");
        createAndEnterHandout("--modules 01");
        String editedFile = ADDER.replace("Adder", "Edited");
        String uneditedFile = ADDER.replace("Adder", "Unedited");
        List<String> withdrawnFiles = List.of(
                "tooling/kit/src/main/java/Old.java",
                "tooling/peers/pom.xml",
                "01-sums/src/provided/java/workbook/sums/Old.java",
                "01-sums/src/test/java/workbook/sums/SummerTest.java",
                "tooling/handout/" + editedFile + ".starter",
                "tooling/handout/" + uneditedFile + ".starter",
                "solutions/" + editedFile,
                uneditedFile);
        List<String> keptFiles = List.of(editedFile, "01-sums/src/test/java/workbook/sums/MyTest.java");
        withdrawnFiles.forEach(file -> writeFile(file, "old"));
        keptFiles.forEach(file -> writeFile(file, "my work"));

        assertThat(runCommand("init").stderr().replaceAll("\\s+", " ")).contains("7 other files are no longer");

        Path backup = FileOperations.listDirectory(root.resolve(".workbook/backups/v1/withdrawn"))
                .getFirst();
        assertThat(withdrawnFiles).allSatisfy(file -> {
            assertThat(root.resolve(file)).doesNotExist();
            assertThat(backup.resolve(file)).hasContent("old");
        });
        assertThat(keptFiles).map(this::readFile).containsOnly("my work");
        assertThat(root.resolve("tooling/kit/src/main/java/Current.java")).exists();
        assertThat(runCommand("init").stderr()).isEmpty();
    }

    @Test
    void replaysRecordedDemoUntilItsExercisesPass() {
        replaceInFile(
                "01-sums/src/provided/java/workbook/sums/TestJobs.java",
                "Files.readAllLines(input).get(0)",
                "\"got \" + Wiring.doubler().applyAsInt(21)");
        String solution = readFile("solutions/" + DOUBLER);
        createAndEnterHandout("");
        runCommand("demo 01").assertOutput(0, "A recording", "these pass: 1.2.", "got 42");

        writeFile(DOUBLER, solution.replace("2 * n", "n"));
        runCommand("demo 01").assertOutput(0, "A recording", "got 42");
        runCommand("demo 01 --mine").assertOutput(0, "Using your code", "got 21");

        writeFile(DOUBLER, solution);
        runCommand("demo 01").assertOutput(0, "Using your code", "got 42");
        writeFile(ADDER, "class {");
        runCommand("demo 01").assertOutput(0, "A recording");
    }

    @Test
    void treatsPresolvedExercisesAsSkipped() {
        createAndEnterHandout("--core");
        assertThat(getExerciseStatuses()).containsEntry("1.2", "borrowed").containsEntry("1.1", "todo");
        runCommand("check 1.3").assertOutput(1, "expected: 12");

        root = instructorRoot;
        runCommand("handout --modules 02", studentRoot).assertError(2, "--solved 01");
        createAndEnterHandout("--modules 02 --solved 01");
        runCommand("list").assertOutput(0, "Adder borrowed", "Next: 2.1");
    }

    @Test
    void omitsWithheldHints() {
        createAndEnterHandout("--hints 1");
        assertThat(readFile(CATALOGUE)).contains("Which operator?").doesNotContain("Use plus", "Nearly");
        runCommand("hint 1.1").assertOutput(0, "Hint 1 of 1", "No more hints");
    }

    @Test
    void rejectsHandoutThatLeaksAnswerOrHint() throws IOException {
        String patch = readFile("solutions/" + DOUBLER).replaceAll("(?m)^ *", "+");
        writeFile("docs/fix.patch", patch);
        assertLeakDetected("docs/fix.patch contains an answer to 1.2");
        runCommand("handout --core", root.resolve("core.zip")).assertOutput(0, "Leak check passed");

        new SubmissionBuilder().withFile("notes.md", patch).writeZip(root.resolve("docs/notes.zip"));
        assertLeakDetected("docs/notes.zip!/notes.md contains an answer to 1.2");

        replaceInFile(CATALOGUE, "Use plus.", "The operator that you want is plus.");
        writeFile("docs/faq.md", "> The operator that you\n> want is plus.");
        assertLeakDetected("docs/faq.md contains a withheld hint for 1.1");

        new SubmissionBuilder().withFile("workbook/sums/Adder$1.class", "").writeZip(root.resolve(CLI_JAR));
        assertLeakDetected("cli.jar!/workbook/sums/Adder$1.class contains a compiled exercise");
    }

    @Test
    void overwritesOnlyExistingHandouts() {
        writeFile("mine/thesis.txt", "mine");
        writeFile("mine.zip", "mine");
        runCommand("handout", root.resolve("mine")).assertError(2, "is not a hand-out");
        runCommand("handout", root.resolve("mine.zip")).assertError(2, "is not a hand-out");
        runCommand("handout", root).assertError(2, "is not a hand-out");
    }

    @Test
    void createsSelfContainedAutograder() throws IOException {
        runCommand("handout --gradescope --core --only 01 --seed 5", root.resolve("auto.zip"))
                .assertOutput(0, "15 points");
        Path submission = new SubmissionBuilder()
                .withFile("Adder.java", readFile("solutions/" + ADDER).replace("int start = ZERO", "int start = 1"))
                .writeDirectory(root.resolveSibling("submission"));
        root = extractZip(root.resolve("auto.zip"), root.resolveSibling("source"));
        assertThat(readFile("run_autograder")).contains("--only=\"1.1,1.3\" --seed=\"5\"");

        runCommand("grade --gradescope --only=1.1,1.3", submission, "--output", root.resolve("out"));

        JsonNode results = new JsonMapper().readTree(readFile("out/results.json"));
        assertThat(results.path("score").intValue()).isEqualTo(5);
        assertThat(results.at("/tests/0/number").stringValue()).isEqualTo("1.1");
        assertThat(results.at("/tests/0/output").stringValue()).contains("The sum of nothing");
        assertThat(results.at("/tests/1/max_score").intValue()).isEqualTo(5);
    }

    /** Later commands run in the student's copy. */
    private void createAndEnterHandout(String options) {
        runCommand(("handout " + options).strip(), studentRoot).assertOutput(0, "Leak check passed");
        root = studentRoot;
    }

    private void assertLeakDetected(String expectedMessage) {
        for (String name : new String[] {"directory", "file.zip"}) {
            runCommand("handout --hints 1", root.resolve("out").resolve(name)).assertError(1, expectedMessage);
        }
        assertThat(root.resolve("out")).isEmptyDirectory();
        FileOperations.deleteTree(root.resolve("docs"));
    }

    private static Path extractZip(Path zip, Path directory) throws IOException {
        try (FileSystem entries = FileSystems.newFileSystem(zip);
                Stream<Path> paths = Files.walk(entries.getPath("/"))) {
            for (Path entry : paths.filter(Files::isRegularFile).toList()) {
                Path file = directory.resolve(entry.toString().substring(1));
                Files.createDirectories(file.getParent());
                Files.copy(entry, file, StandardCopyOption.REPLACE_EXISTING);
            }
        }
        return directory;
    }
}
