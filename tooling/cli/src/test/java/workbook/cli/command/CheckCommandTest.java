package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.cli.files.FileOperations;

class CheckCommandTest extends AbstractCliTest {
    @Test
    void reportsOnlyFirstTodoOfStarter() {
        CommandResult run = runCommand("check 1.1");
        run.assertOutput(1, "Using your code", "step 1: adds two numbers", "add the two (Adder.java:", "hint 1.1");
        assertThat(run.getNormalizedOutput()).doesNotContain("adds zero", "add them all");
        assertThat(run.stdout().lines()).allMatch(line -> line.length() <= 80);
    }

    @Test
    void checksSolutionsDespiteStudentCompileErrors() {
        writeFile(ADDER, "nonsense");
        runCommand("check 01 --solutions").assertOutput(0, "Using the reference", "3 passed, 0 failed");
    }

    @Test
    void printsDebriefAndNextExerciseOnPass() {
        writeAdder("return b + a;");
        runCommand("check 1.1").assertOutput(0, "4 passed", "Sums are easy.", "Next: 1.2* Doubler");
    }

    @Test
    void includesEveryTestInJsonOutput() {
        writeAdder("return a * b;");
        var tests = runCommand("check 1.1 --json").parseJson().path(0).path("tests");
        assertThat(tests.valueStream()
                        .map(test -> test.path("failure").path("kind").asString("passed")))
                .containsExactly("WRONG", "WRONG", "passed", "WRONG");
    }

    @Test
    void appliesSeedToOneRunOnly() {
        writeDoubler("return n + 1;");
        runCommand("check 1.2 --seed 7").assertOutput(1, "expected: 14", "Initial seed: 7");
        runCommand("check 1.2").assertOutput(0, "1 passed");
    }

    @Test
    void reportsCompileErrorWithFileLineAndSource() {
        writeAdder("return a + c;");
        CommandResult run = runCommand("check 1.1");
        run.assertOutput(1, ADDER + ":12", "cannot find symbol");
        assertThat(run.stdout().lines()).containsSequence("    return a + c;", "               ^");
    }

    @Test
    void ignoresCompileAndEncodingErrorsInLaterExercises() {
        writeAdder("/** Unlike {@link Doubler}. */ class Twin {} return a + b;");
        writeFile(ADDER.replace("Adder", "drafts/Twin"), "package workbook.sums.drafts; class {");
        writeFile(DOUBLER, "class {");
        FileOperations.writeAtomically(
                root.resolve(REPEATER), readFile(REPEATER).getBytes(StandardCharsets.UTF_16));
        runCommand("check 1.1").assertOutput(0, "4 passed");
        runCommand("check 1.3").assertError(2, "Repeater.java is not UTF-8");
    }

    @Test
    void userTestsDoNotAffectCheckOrWatch() {
        writeUserTests();
        writeAdder("return a + b;");
        writeDoubler("return n + n;");

        runCommand("check 1.1").assertOutput(0, "4 passed");
        runCommand("watch 1.2 --once").assertOutput(0, "1 passed");
        assertThat(getExerciseStatuses()).containsEntry("1.1", "passed").containsEntry("1.2", "passed");
    }

    @Test
    void testClassThatCannotBeIdentifiedIsReported() {
        FileOperations.deleteTree(root.resolve("01-sums/src/test/java/workbook/sums/AdderTest.java"));
        runCommand("check 1.1").assertError(2, "AdderTest.java, the test class of exercise 1.1, is missing");

        // The catalogue of module 02 has no key 'test'.
        String test = "02-races/src/test/java/workbook/races/CounterTest.java";
        writeFile(test.replace("CounterTest", "MyTest"), readFile(test));
        runCommand("check 2.1").assertError(2, "has 2 test classes with @Tag(\"2.1\")");
    }

    @Test
    void suggestsSkipForUnimplementedStarredPrerequisite() {
        runCommand("check 1.3").assertOutput(1, "Blocked by exercise 1.2", "./workbook skip 1.2");
    }

    @Test
    void reportsBlockedWhenPrerequisiteDoesNotCompile() {
        writeDoubler("return;");
        runCommand("check 1.3").assertOutput(1, DOUBLER + ":", "Blocked by exercise 1.2");
    }

    @Test
    void reportsFailingPrerequisiteAsPossibleCause() {
        writeDoubler("return n;");
        runCommand("check 1.3").assertOutput(1, "also run your 1.2");
    }

    @Test
    void allowsCallIntoNonPrerequisiteExercise() {
        writeDoubler("return n + n;");
        writeAdder("return Wiring.doubler().applyAsInt(a) - a + b;");
        runCommand("check 1.1").assertOutput(0, "4 passed");
    }

    @Test
    void compilesOnlyReferencedHelperClasses() {
        writeFile(ADDER.replace("Adder", "Plus"), "package workbook.sums;\nclass Sign {\n static final int ONE = 1; }");
        writeFile(ADDER.replace("Adder", "Draft"), "unfinished");
        writeFile(ADDER.replace("Adder", "more/Zero"), "package workbook.sums.more; public enum Zero { IT }");
        writeAdder("return a + b * Sign.ONE + workbook.sums.more.Zero.IT.ordinal();");
        runCommand("check 1.1").assertOutput(0, "4 passed");
        replaceInFile(ADDER.replace("Adder", "Plus"), "= 1", "= 2");
        assertThat(getExerciseStatuses()).containsEntry("1.1", "failing");
    }

    @Test
    void matchesMavenResultAfterSignatureOrConstantChange() {
        writeAdder("return a + b;");
        replaceInFile(ADDER, "sum(List<Integer>", "sum(java.util.Collection<Integer>");
        runCommand("check 1.1").assertOutput(0, "4 passed");

        writeAdder("return a + b;");
        replaceInFile(ADDER, "ZERO = 0", "ZERO = 1");
        runCommand("check 1.1").assertOutput(1, "step 1: adds zero");

        replaceInFile(ADDER, " sum(", " total(");
        runCommand("check 1.1").assertOutput(1, "AdderTest.java:", "Keep the names and signatures");
    }

    @Test
    void acceptsCrlfAndByteOrderMark() {
        writeAdder("return a + b; // \u52a0");
        for (String file : new String[] {ADDER, DOUBLER, CATALOGUE}) {
            writeFile(file, "\uFEFF" + readFile(file).replace("\n", "\r\n"));
        }
        assertThat(getExerciseStatuses()).containsEntry("1.1", "passed").containsEntry("1.2", "todo");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            System.exit(0); return 5;                                                     | called System.exit
            Runtime.getRuntime().halt(0); return 5;                                       | The JVM exited
            while (true) System.out.println("x".repeat(5000));                            | printed more than 16 MB
            var all = new java.util.ArrayList<>(); while (true) all.add(new long[999999]); | ran out of memory
            while (true) java.util.concurrent.locks.LockSupport.park();                   | Adder.java:12
            """)
    void reportsJvmExitOrHangAndRunsNextStep(String body, String expectedMessage) {
        writeAdder(body);
        replaceInFile(ADDER, "this::add", "Integer::sum");
        CommandResult run = runCommand("check 1.1 --json");
        run.assertOutput(1, expectedMessage);
        var tests = run.parseJson().path(0).path("tests");
        assertThat(tests.valueStream()
                        .map(test -> test.path("name").asString() + " "
                                + test.path("failure").isNull()))
                .containsExactly("adds two numbers false", "starts from zero true", "adds a list true");
    }

    @Test
    void exitOnAVirtualThreadIsReportedWithItsLine() {
        writeAdder("Thread.startVirtualThread(() -> System.exit(0)); while (true) {}");
        runCommand("check 1.1").assertOutput(1, "called System.exit", "Adder.java:12");
    }

    @Test
    void limitsTestOutputTo16Megabytes() {
        writeDoubler("System.out.print(\"x\".repeat(16 << 20)); return 2 * n;");
        runCommand("check 1.2").assertOutput(0, "1 passed");
        writeDoubler("System.out.print(\"x\".repeat((16 << 20) + 1)); return 2 * n;");
        runCommand("check 1.2").assertOutput(1, "printed more than 16 MB");
    }

    @Test
    void truncatesMessageAfter20000Characters() {
        String maxLengthMessage = "x".repeat(20_000);
        writeDoubler("throw new AssertionError(\"x\".repeat(20_000));");
        runCommand("check 1.2 --json").assertOutput(1, maxLengthMessage + "\"");
        writeDoubler("throw new AssertionError(\"x\".repeat(20_001));");
        runCommand("check 1.2 --json").assertOutput(1, "\"" + maxLengthMessage + " ...\"");
    }

    @Test
    void isolatesNextCheckFromLeakedMemory() {
        writeProvidedClass("Hoard", "static void keep(Object it) { System.getProperties().put(it, it); }");
        writeDoubler("Hoard.keep(new byte[280 << 20]); return 2 * n;");
        runCommand("check 1.2").assertOutput(0, "1 passed");
        runCommand("check 1.2").assertOutput(0, "1 passed");
    }

    @Test
    void escapesTestOutputAndNeverParsesItAsResult() {
        writeProvidedClass(
                "Raw", "static java.io.OutputStream out = new java.io.FileOutputStream(java.io.FileDescriptor.out);");
        writeAdder("""
                var raw = new java.io.PrintStream(Raw.out, true);
                raw.println("{\\"kind\\":\\"READY\\",\\"test\\":\\"\\"}");
                System.out.println("a is " + a + "\\033[2J");
                return 0;""");
        runCommand("check 1.1").assertOutput(1, "FAILED", "a is 2\\u001b[2J");
    }

    @Test
    void modelChecksUpdatedCodeInReusedJvm() {
        runCommand("check 2.1 --solutions").assertOutput(0, "1 passed");
        runCommand("check 2.1").assertOutput(1, "No update is lost");
    }

    @Test
    void recyclesJvmAfterRepeatedModelChecks() {
        runCommand("check 1.1 --solutions").assertOutput(0, "passed");
        List<ProcessHandle> initialJvms = ProcessHandle.current().children().toList();
        for (int run = 0; run < 5; run++) {
            runCommand("check 2.1 --solutions").assertOutput(0, "1 passed");
        }
        assertThat(initialJvms).anyMatch(jvm -> !jvm.isAlive());
    }

    @Test
    void failsStepWithNoTestsOrSkippedTest() {
        String test = "01-sums/src/test/java/workbook/sums/DoublerTest.java";
        replaceInFile(test, "@Test", "@Test @org.junit.jupiter.api.Disabled");
        runCommand("check 1.2 --solutions").assertOutput(1, "skipped");
        replaceInFile(test, "@Test", "");
        runCommand("check 1.2 --solutions").assertOutput(1, "has no test");
    }
}
