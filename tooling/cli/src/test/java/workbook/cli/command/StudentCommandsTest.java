package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;
import workbook.cli.files.FileOperations;

class StudentCommandsTest extends AbstractCliTest {
    @Test
    void listDoesNotCompileUnmodifiedStarters() {
        assertThat(runCommand("list --json").parseJson().path(1).toString()).isEqualTo("""
                {"id":"1.2","module":"01-sums","title":"Doubler","files":["%s"],"core":false,"points":5,"status":"todo"}\
                """.formatted(DOUBLER));
        assertThat(root.resolve(".workbook/classes")).doesNotExist();
    }

    @Test
    void updatesStatusWhenFilesChange() {
        writeAdder("return a + b;");
        writeFile(REPEATER, readFile("solutions/" + REPEATER));
        assertThat(getExerciseStatuses())
                .isEqualTo(Map.of("1.1", "passed", "1.2", "todo", "1.3", "blocked", "2.1", "todo"));

        writeDoubler("return n + n;");
        replaceInFile("01-sums/src/test/java/workbook/sums/AdderTest.java", "isEqualTo(6)", "isEqualTo(7)");
        runCommand("list").assertOutput(0, "Adder failing at step 2", "Repeater passed", "] 1/3 Starred", "] 1/1");
    }

    @Test
    void reusesCachedResultOfUnchangedExercise() {
        writeAdder("return a + b;");
        getExerciseStatuses();
        FileOperations.deleteTree(root.resolve(".workbook/classes"));
        assertThat(getExerciseStatuses()).containsEntry("1.1", "passed");
        assertThat(root.resolve(".workbook/classes")).doesNotExist();
    }

    @Test
    void printsNextExerciseOnceWithoutCommandOrTerminal() {
        writeAdder("return a + b;");
        runCommand("").assertOutput(0, "1.2* Doubler", "Edit " + DOUBLER, "double it");
    }

    @Test
    void omitsUnstartedStarredExerciseFromNextAfterLaterEdit() {
        writeAdder("return a + b;");
        replaceInFile(REPEATER, "(n)", "(n + 0)");
        runCommand("list").assertOutput(0, "Next: 1.3");
    }

    @Test
    void hintRevealsNextHintOfFailingStep() {
        assertThat(runCommand("hint 1.1").getNormalizedOutput())
                .contains("Which operator?")
                .doesNotContain("Use plus.");
        assertThat(runCommand("hint").getNormalizedOutput())
                .contains("Use plus.")
                .doesNotContain("Nearly");
        replaceInFile(ADDER, "throw new Todo(\"1.1\", \"add the two\");", "return a + b;");
        assertThat(runCommand("hint 1.1").getNormalizedOutput())
                .contains("How many are there?")
                .doesNotContain("Use a loop.");
        replaceInFile(ADDER, "a + b;", "a + b");
        runCommand("hint 1.1").assertOutput(0, "Use a loop.");
        runCommand("hint 1.1 --step 1").assertOutput(0, "Nearly a + b.", "No more hints");
        runCommand("hint 1.1 --step 1").assertOutput(0, "Hint 3 of 3");
        runCommand("hint 1.1 --step 3").assertError(2, "steps 1 to 2");
    }

    @Test
    void solutionRequiresConfirmationForUnsolvedExercise() {
        assertThat(runCommand("solution 1.1").getNormalizedOutput())
                .contains("[y/N]")
                .doesNotContain("a + b");
        assertThat(runCommandWithInput("y\n", "solution 1.1").getNormalizedOutput())
                .contains("+ return a + b;")
                .doesNotContain("// @");
        writeAdder("return b + a;");
        assertThat(runCommand("solution 1.1").getNormalizedOutput())
                .contains("- return b + a;")
                .doesNotContain("[y/N]");
    }

    @Test
    void marksExerciseAsSkippedUntilReset() {
        runCommand("skip 1.2").assertOutput(0, "Applied the reference");
        assertThat(readFile(DOUBLER)).contains("2 * n").doesNotContain("// @");
        runCommand("list").assertOutput(0, "Doubler borrowed", "~] 0/1");
        runCommand("reset 1.2");
        writeDoubler("return n + n;");
        assertThat(getExerciseStatuses()).containsEntry("1.2", "passed");
    }

    @Test
    void restoreRecoversExactBytesAfterRepeatedResets() {
        byte[] originalBytes = "// caf\u00e9\r\n".getBytes(StandardCharsets.ISO_8859_1);
        FileOperations.writeAtomically(root.resolve(ADDER), originalBytes);
        for (String command : new String[] {"reset", "skip", "skip", "reset", "reset", "skip", "restore", "restore"}) {
            assertThat(runCommand(command + " 1.1").exitCode()).isZero();
        }
        assertThat(root.resolve(ADDER)).hasBinaryContent(originalBytes);
    }

    @Test
    void restoreBacksUpOverwrittenFile() {
        writeFile(ADDER, "first");
        runCommand("skip 1.1");
        writeFile(ADDER, "second");
        runCommand("restore 1.1");
        assertThat(readFile(ADDER)).isEqualTo("first");
        runCommand("restore 1.1");
        assertThat(readFile(ADDER)).isEqualTo("second");
    }

    @Test
    void restoreFailsWithoutStudentBackup() {
        runCommand("reset 1.1");
        runCommand("restore 1.1").assertError(2, "no backup of your own version");
    }

    @Test
    void reportsDeletedFileAndRecreatesItOnReset() throws IOException {
        Files.delete(root.resolve(ADDER));
        runCommand("check 1.1").assertError(2, "./workbook reset 1.1");
        runCommand("reset 1.1");
        assertThat(getExerciseStatuses()).containsEntry("1.1", "todo");
    }

    @Test
    void supportsCheckAndResetWithoutSolutionsDirectory() {
        String starter = readFile(DOUBLER);
        String solution = readFile("solutions/" + ADDER);
        FileOperations.deleteTree(root.resolve("solutions"));
        runCommand("reset 1.2").assertError(2, "no starter");
        runCommand("check 1.1").assertOutput(1, "add the two");

        writeFile(ADDER, solution);
        writeFile(DOUBLER, "class {");
        runCommand("check 1.1").assertOutput(0, "4 passed");
        runCommand("reset 1.2");
        assertThat(readFile(DOUBLER)).isEqualTo(starter);
        runCommand("demo 01").assertOutput(0, "Using your code");
        for (String command : new String[] {"skip 1.2", "solution 1.2", "check 1.1 --solutions", "selfcheck"}) {
            runCommand(command).assertError(2, "no solutions/01-sums");
        }
    }
}
