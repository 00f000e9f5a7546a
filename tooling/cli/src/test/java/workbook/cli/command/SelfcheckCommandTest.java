package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import workbook.cli.files.FileOperations;

class SelfcheckCommandTest extends AbstractCliTest {
    private static final String ANSWERS_FILE = "solutions/01-sums/answers/1.1.toml";
    private static final String ADDER_TEST = "01-sums/src/test/java/workbook/sums/AdderTest.java";
    private static final String LESSON = "01-sums/README.md";

    @Test
    void passesValidModuleDespiteOtherInvalidModule() {
        writeFile("02-races/exercises.toml", "title = ");
        runCommand("selfcheck 01").assertOutput(0, "43 passed, 0 failed");
    }

    @Test
    void detectsStaleStarterAndRegeneratesItWithBackup() {
        String starter = readFile(ADDER);
        replaceInFile(ADDER, "One operator", "My own note");
        runCommand("selfcheck 1.1").assertOutput(1, "check 1", "Adder.java:10 differs from", "1 failed");
        runCommand("selfcheck --write-starters").assertOutput(0, "Wrote " + ADDER);
        assertThat(readFile(ADDER)).isEqualTo(starter);
        runCommand("restore 1.1");
        assertThat(readFile(ADDER)).contains("My own note");
    }

    @Test
    void requiresEachMutantToBeKilledOrListedAsEquivalent() {
        replaceInFile(
                "solutions/" + ADDER,
                "return a + b;",
                "int sum = 0;\nsum *= 2;\nsum += a;\nsynchronized (this) { return sum + b; }");
        String survivor = "drop-lock-add-e5ae";
        runCommand("selfcheck --mutate 1.1")
                .assertOutput(1, "the tests kill " + survivor, "Adder.java:15", "+ { return sum + b; }", "1 failed");

        String answers = readFile(ANSWERS_FILE);
        String entry = "\n[[equivalent]]\nid = '%s'\nreason = 'No state is shared.'\n";
        writeFile(ANSWERS_FILE, answers + entry.formatted(survivor));
        runCommand("selfcheck --mutate 1.1").assertOutput(0, "3 passed, 0 failed");

        writeFile(ANSWERS_FILE, answers + entry.formatted("swap-add-f1c3") + entry.formatted("swap-add-0000"));
        runCommand("selfcheck --mutate 1.1 --mutant swap")
                .assertOutput(1, "accept the equivalent mutant swap-add-f1c3", "swap-add-0000 exists", "2 failed");
    }

    @Test
    void detectsStepThatStarterPasses() {
        replaceInFile("solutions/" + DOUBLER, "@todo double 1 double it", "@part double");
        runCommand("selfcheck 1.2").assertOutput(1, "check 2", "step 1 passes");
    }

    @Test
    void detectsStepsOutOfOrder() {
        replaceInFile("solutions/" + ADDER, "@todo add 1", "@todo add 2");
        runCommand("selfcheck 1.1").assertOutput(1, "check 2, not true: solved up to step 1", "step 1 fails");
    }

    @Test
    void detectsDependencyOnLaterExercise() {
        replaceInFile("solutions/" + ADDER, "return a + b;", "return Wiring.doubler().applyAsInt(a) - a + b;");
        runCommand("selfcheck 1.1")
                .assertOutput(1, "check 3, not true: the tests pass with this and all earlier", "1.2 is not");
    }

    @Test
    void detectsMissingAndUnnecessaryPrerequisites() {
        replaceInFile(CATALOGUE, "needs = [\"1.2\"]", "needs = [\"1.1\"]");
        runCommand("selfcheck 1.3")
                .assertOutput(1, "only the prerequisites solved", "require the prerequisite 1.1", "2 failed");
    }

    @Test
    void detectsWrongAnswersThatDoNotFailAsExpected() {
        replaceInFile(ANSWERS_FILE, "a - b", "b + a");
        replaceInFile(ANSWERS_FILE, "int start = 1;", "int start = one;");
        replaceInFile(ANSWERS_FILE, "adds a list", "something else");
        runCommand("selfcheck 1.1")
                .assertOutput(
                        1, "check 4", "every test passes", "does not compile", "fails in 'adds a list'", "3 failed");
    }

    @Test
    void detectsTooFewAnswersAndUnknownRegion() {
        writeFile("solutions/01-sums/answers/1.2.toml", "[[wrong]]\nname = 'x'\nsays = 'y'\nregions.triple = ''");
        runCommand("selfcheck 1.2")
                .assertOutput(1, "at least 3 wrong", "the regions are [double]", "check 5", "one-design");
    }

    @Test
    void detectsWrongAnswerThatPassesWithOneSeed() {
        replaceInFile("solutions/01-sums/answers/1.2.toml", "return 0;", "return n * n;");
        runCommand("selfcheck 1.2 --repeat 2").assertOutput(1, "every test passes (seed 2)", "1 failed");
    }

    @Test
    void detectsFailingRightAnswer() {
        replaceInFile(ANSWERS_FILE, "total.intValue()", "total.intValue() + 1");
        runCommand("selfcheck 1.1").assertOutput(1, "check 5, not true: the tests accept", "1 failed");
    }

    @Test
    void detectsInconsistentCatalogueFilesAndTests() {
        writeFile("solutions/" + ADDER.replace("Adder", "Unlisted"), "package workbook.sums; class Unlisted {}");
        writeFile(ADDER_TEST.replace("Adder", "Untagged"), "class UntaggedTest { @Test void runs() {} }");
        replaceInFile(ADDER_TEST, "Add many", "Add several");
        replaceInFile(CATALOGUE, "\"Twice what?\", ", "");
        replaceInFile(CATALOGUE, "Count the calls.", "words ".repeat(30));
        replaceInFile(LESSON, " and 1.3", " and 1.30");
        runCommand("selfcheck 01")
                .assertOutput(
                        1,
                        "Unlisted.java belongs to no exercise",
                        "UntaggedTest.java must have the @Tag",
                        "the test class has [1 Add two, 2 Add several]",
                        "step 1 must have 3 hints",
                        "more than two lines",
                        "does not mention 1.3",
                        "6 failed");
    }

    @Test
    void detectsStaleSnippetsLinksAndCommands() {
        FileOperations.writeAtomically(
                root.resolve("docs/page.md"), readFile(LESSON).replace("doubler()", "tripler()") + """
                [missing](missing.md), [moved](../01-sums/README.md#try-it), [external](https://example.org/)
                `./workbook chek`, `./workbook check 1.9`, `./workbook demo 07`, `./workbook list [--xml]`, `./workbook run`
                ```
                $ ./workbook run word-count a.txt --on calls
                mvn test -Dtest=AdderTest
                mvn test -Dtest=MissingTest
                ```
                """);
        CommandResult result = runCommand("selfcheck docs");
        result.assertOutput(
                1,
                "page.md:5: the snippet is not in",
                "missing.md is broken",
                "#try-it is broken",
                "no command 'chek'",
                "no exercise '1.9'",
                "no module '07'",
                "no option --xml",
                "Missing required option",
                "MissingTest does not exist");
        assertThat(result.stdout().lines().filter(line -> line.contains("page.md:")))
                .hasSize(9);
    }
}
