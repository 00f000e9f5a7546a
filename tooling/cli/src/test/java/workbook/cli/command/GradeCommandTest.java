package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.cli.files.FileOperations;

/** Each uncached check starts a JVM, so one submission often covers several edge cases. */
class GradeCommandTest extends AbstractCliTest {
    private static final String PROVIDED_FILE = "01-sums/src/provided/java/workbook/sums/Wiring.java";

    @Test
    void gradesEverySubmissionLayoutEquallyWithOneCheck() throws IOException {
        String adder = createAdderSource("return a + b * Sign.ONE;");
        String sign = ADDER.replace("Adder", "Sign");
        SubmissionBuilder submission = new SubmissionBuilder()
                .withFile(ADDER, adder)
                .withFile(sign, "package workbook.sums;\nclass Sign { static final int ONE = 1; }\n");
        submission.writeZip(resolveSubmissionPath("course site/upload.zip"));
        Path[] layouts = {
            submission.writeDirectory(resolveSubmissionPath("plain")),
            submission
                    .mapPaths(path -> "my work/" + path)
                    .withMacOsMetadata()
                    .writeZip(resolveSubmissionPath("mac.zip")),
            submission
                    .mapPaths(path -> ("\u4f5c\u4e1a/" + path).replace('/', '\\'))
                    .writeZip(resolveSubmissionPath("gbk.zip"), Charset.forName("GBK")),
            submission
                    .mapPaths(path -> path)
                    .withByteOrderMarkAndCrlf()
                    .writeDirectory(resolveSubmissionPath("notepad")),
            submission.mapPaths(path -> path.replaceFirst(".*/", "")).writeDirectory(resolveSubmissionPath("flat")),
            submission
                    .mapPaths(path -> path)
                    .withFile("solutions/" + DOUBLER, readFile("solutions/" + DOUBLER))
                    .withFile("01-sums/target/backup/" + ADDER, "older")
                    .withFile(ADDER.replace("Adder", "Adder - Copy"), adder)
                    .writeDirectory(resolveSubmissionPath("checkout")),
            resolveSubmissionPath("course site")
        };

        runGradeCommand("01", layouts).assertOutput(0, "[7/7]", "Checks run: 1.");

        assertThat(readGradeRows()).hasSize(7).allMatch(row -> row.contains(",10,0,0,10,"));
        assertThat(readGradeRows())
                .filteredOn(row -> row.contains("ignored"))
                .singleElement()
                .asString()
                .contains("checkout", "01-sums/target/backup/" + ADDER, "solutions/" + DOUBLER);
        runGradeCommand("01", layouts).assertOutput(0, "Checks run: 0.");
    }

    @Test
    void fileIsGradedByItsDeclaredClassWhateverItsName() throws IOException {
        String adder = createAdderSource("return b + a;");
        FileOperations.writeAtomically(resolveSubmissionPath("ann.java"), adder);
        Path[] submissions = {
            resolveSubmissionPath("ann.java"),
            new SubmissionBuilder().withFile("Adder (1).java", adder).writeDirectory(resolveSubmissionPath("browser")),
            new SubmissionBuilder()
                    .withFile("solutions/bo_12_Adder-1.JAVA", adder)
                    .writeZip(resolveSubmissionPath("canvas.zip")),
            new SubmissionBuilder().withFile(DOUBLER, adder).writeDirectory(resolveSubmissionPath("wrong file")),
            new SubmissionBuilder()
                    .withFile(ADDER, readFile(ADDER))
                    .withFile(ADDER.replace("Adder", "Adder (1)"), adder)
                    .writeDirectory(resolveSubmissionPath("next to starter"))
        };

        CommandResult result = runGradeCommand("1.1", submissions);

        result.assertOutput(0, "Checks run: 1.");
        assertThat(readGradeRows()).hasSize(5).allMatch(row -> row.contains(",10,10,"));
        assertThat(readGradeRows().getFirst()).isEqualTo("\"ann.java\",\"ann\",10,10,\"\"");
        assertThat(result.stderr()).hasLineCount(1).contains("is taken from", "Adder (1).java: " + ADDER);
    }

    @Test
    void zipAndJavaFileInOneDirectoryBothCount() throws IOException {
        new SubmissionBuilder()
                .withFile(ADDER, readFile("solutions/" + ADDER))
                .withFile(DOUBLER, readFile(DOUBLER))
                .withFile("submission.toml", "format = 1\nstudent = \"s12\"\n")
                .writeZip(resolveSubmissionPath("ann/pack.zip"));
        SubmissionBuilder doubler = new SubmissionBuilder().withFile("Doubler.java", readFile("solutions/" + DOUBLER));
        doubler.writeDirectory(resolveSubmissionPath("ann"));
        doubler.withFile("corrupt.zip", "PK").writeDirectory(resolveSubmissionPath("bo"));

        CommandResult result = runGradeCommand("1.1,1.2", resolveSubmissionPath("ann"), resolveSubmissionPath("bo"));

        result.assertOutput(0, "ann 15/15", "bo 5/15");
        assertThat(readGradeRows().getFirst()).startsWith("\"ann\",\"s12\",10,5,15,");
        assertThat(result.stderr().lines())
                .satisfiesExactly(
                        line -> assertThat(line).endsWith("is taken from Doubler.java: pack.zip!/" + DOUBLER),
                        line -> assertThat(line).contains("bo: ignored", "cannot be read as a zip", "corrupt.zip"));
    }

    @Test
    void conflictingFilesAreReportedEverywhereAndAffectOnlyTheirExercise() {
        Path submission = new SubmissionBuilder()
                .withFile("Adder.java", createAdderSource("return a + b;"))
                .withFile("Adder-1.java", createAdderSource("return b + a;"))
                .withFile("Doubler.java", readFile("solutions/" + DOUBLER))
                .writeDirectory(resolveSubmissionPath("ann"));

        CommandResult result = runGradeCommand("1.1,1.2 --gradescope", submission);

        result.assertOutput(0, "ann 5/15");
        assertReportedEverywhere(
                result,
                "ann",
                "different files declare workbook.sums.Adder (submit only one): Adder-1.java, Adder.java");
        assertThat(readFile("grades/feedback/ann.txt")).contains("Not tested: different files declare the same class");
    }

    @Test
    void everyIgnoredFileIsReportedWithItsReason() {
        SubmissionBuilder submission = new SubmissionBuilder()
                .withFile("NoPackage.java", readFile("solutions/" + ADDER).replace("package workbook.sums;", ""))
                .withFile("Elsewhere.java", "package homework; class Adder {}")
                .withFile("Doubler.java", "package workbook.sums; class Dubler { class Doubler {} }")
                .withFile("Repeater.java.txt", readFile(REPEATER))
                .withFile(".old/Adder.java", readFile(ADDER))
                .withFile("Empty.java", "")
                .withFile("work.rar", "");
        List.of("A", "B", "C", "D").forEach(name -> submission.withFile("01-sums/src/test/java/" + name + ".java", ""));

        CommandResult result =
                runGradeCommand("01 --gradescope", submission.writeDirectory(resolveSubmissionPath("ann")));

        assertReportedEverywhere(
                result,
                "ann",
                "no package declaration: NoPackage.java",
                "no exercise is in its package homework: Elsewhere.java",
                "no exercise has or uses the class workbook.sums.Dubler: Doubler.java",
                "ends in .java is read: Repeater.java.txt",
                "it is empty: Empty.java",
                "hidden files are not read: .old/Adder.java",
                "pass each to grade): work.rar",
                "01-sums/src/test/ (4 files)",
                "0 points for 1.1, 1.2, 1.3: no accepted file declares");
    }

    @Test
    void zipOfMultipleStudentsIsReported() throws IOException {
        Path packs = new SubmissionBuilder()
                .withFile("ann.zip", "PK")
                .withFile("bo.zip", "PK")
                .writeZip(resolveSubmissionPath("packs.zip"));
        assertReportedEverywhere(
                runGradeCommand("01 --gradescope", packs),
                "packs.zip",
                "rejected",
                "pass each to grade): ann.zip, bo.zip");

        Path files = new SubmissionBuilder()
                .withFile("ann_1_Adder.java", createAdderSource("return a + b;"))
                .withFile("bo_2_Adder.java", createAdderSource("return b + a;"))
                .writeZip(resolveSubmissionPath("files.zip"));
        assertReportedEverywhere(
                runGradeCommand("01 --gradescope", files), "files.zip", "ann_1_Adder.java, bo_2_Adder.java");
    }

    @Test
    void commentWithGbkOrNulPassesInCheckAndGrade() {
        String adder = createAdderSource("return a + b; // \u6ce8\u91ca\0");
        FileOperations.writeAtomically(root.resolve(ADDER), adder.getBytes(Charset.forName("GBK")));

        runCommand("check 1.1").assertOutput(0, "4 passed");
        runCommand("solution 1.1").assertOutput(0, "return a + b;");
        runGradeCommand("1.1", root.resolve(ADDER)).assertOutput(0, "Adder.java 10/10");
    }

    @Test
    void userTestsDoNotAffectGrading() {
        writeAdder("return b + a;");
        writeUserTests();
        writeFile(ADDER.replace("Adder", "MyTest"), "package workbook.sums; class MyTest {");

        CommandResult pack = runCommand("pack --student ann --output", resolveSubmissionPath("ann.zip"));

        assertThat(pack.getNormalizedOutput()).contains("Wrote").doesNotContain("will not compile");
        runGradeCommand("1.1", root, resolveSubmissionPath("ann.zip"))
                .assertOutput(0, "my workbook 10/10", "ann.zip 10/10");
    }

    @Test
    void packWarnsOfUtf16File() {
        FileOperations.writeAtomically(root.resolve(ADDER), readFile(ADDER).getBytes(StandardCharsets.UTF_16));

        runCommand("pack --student ann --output", resolveSubmissionPath("ann.zip"))
                .assertOutput(0, "Adder.java is not UTF-8");
    }

    @Test
    void missingFileOfStartedExerciseIsReported() {
        replaceInFile(
                CATALOGUE, "sums/Adder.java\"]", "sums/Adder.java\", \"src/main/java/workbook/sums/Carry.java\"]");
        writeFile("solutions/" + ADDER.replace("Adder", "Carry"), "package workbook.sums;\n\nclass Carry {}\n");

        CommandResult result = runGradeCommand(
                "1.1",
                new SubmissionBuilder()
                        .withFile(ADDER, createAdderSource("return b + a;"))
                        .writeDirectory(resolveSubmissionPath("ann")));

        assertThat(result.stderr()).contains("missing, so the starter is used: workbook.sums.Carry");
    }

    @Test
    void onlyPrintsTheTitlesOfTheSelectedExercises() {
        CommandResult result = runGradeCommand(
                "1.3,1.1",
                new SubmissionBuilder().withFile(ADDER, readFile(ADDER)).writeDirectory(resolveSubmissionPath("ann")));

        assertThat(result.stdout().lines().filter(line -> line.startsWith("Grading")))
                .containsExactly("Grading 1.1 Adder", "Grading 1.3 Repeater");
    }

    /** A directory in place of a file makes its replacement fail, as a file that is open in Excel does on Windows. */
    @ParameterizedTest
    @ValueSource(strings = {"grades.csv", "feedback/ann.txt", "report.html"})
    void outputIsUnchangedIfOneFileCannotBeReplaced(String lockedFile) {
        SubmissionBuilder starter = new SubmissionBuilder().withFile(ADDER, readFile(ADDER));
        Path ann = starter.writeDirectory(resolveSubmissionPath("ann"));
        runGradeCommand("1.1 --gradescope", ann, starter.writeDirectory(resolveSubmissionPath("bo")));
        FileOperations.deleteTree(root.resolve("grades/" + lockedFile));
        writeFile("grades/" + lockedFile + "/lock", "");
        Map<Path, String> before = readOutputFiles();
        Path cy = starter.writeDirectory(resolveSubmissionPath("cy"));

        runGradeCommand("01", cy, ann).assertError(1, Path.of(lockedFile).toString());
        assertThat(readOutputFiles()).isEqualTo(before);

        FileOperations.deleteTree(root.resolve("grades/" + lockedFile));
        runGradeCommand("01", cy, ann).assertOutput(0, "Wrote");
        assertThat(readOutputFiles().keySet())
                .map(FileOperations::getFileName)
                .containsExactlyInAnyOrder(".gradebook-v1", "grades.csv", "report.html", "ann.txt", "cy.txt");
    }

    @Test
    void awardsPointsPerStepAndIsolatesExercises() {
        SubmissionBuilder submission = new SubmissionBuilder()
                .withFile(ADDER, createAdderSource("return a + b;").replace("int start = ZERO", "int start = 1"))
                .withFile(DOUBLER, "class {")
                .withFile(REPEATER, readFile("solutions/" + REPEATER))
                .withFile("01-sums/src/test/java/workbook/sums/AdderTest.java", "class AdderTest {}")
                .withFile(
                        PROVIDED_FILE.replace("provided", "main"),
                        readFile(PROVIDED_FILE).replace("new Doubler()", "n -> 0"));

        runGradeCommand("01", submission.writeDirectory(resolveSubmissionPath("ann")))
                .assertOutput(0, "ann 10/20");

        assertThat(readFile("grades/grades.csv"))
                .startsWith("submission,student,1.1,1.2,1.3,total,notes\n\"ann\",\"ann\",5,0,5,10,")
                .contains("identical to the reference solution: 1.3;", "0 points for 1.2: compile error")
                .contains("official version is used: " + PROVIDED_FILE.replace("provided", "main"));
        assertThat(readFile("grades/feedback/ann.txt")).contains("The sum of nothing", DOUBLER + ":1");
        assertThat(readFile("grades/report.html")).contains("2. Add many", "1 of 1", "starts from zero (1)");
    }

    @Test
    void usesStudentCodeNotReferenceForLaterExercises() {
        SubmissionBuilder dependentSubmission = new SubmissionBuilder()
                .withFile(ADDER, createAdderSource("return Wiring.doubler().applyAsInt(a) - a + b;"));
        Path withoutDoubler = dependentSubmission.writeDirectory(resolveSubmissionPath("without"));
        Path withDoubler = dependentSubmission
                .withFile(DOUBLER, readFile("solutions/" + DOUBLER))
                .writeDirectory(resolveSubmissionPath("with"));

        runGradeCommand("1.1", withoutDoubler, withDoubler).assertOutput(0, "without 0/10", "with 10/10");
    }

    @Test
    void awardsNoPointsForJvmExitOrForgedResult() {
        String forged = "System.out.println(\"{\\\"kind\\\":\\\"READY\\\"}\"); System.exit(0); return 0;";
        SubmissionBuilder submission = new SubmissionBuilder()
                .withFile(DOUBLER, readFile("solutions/" + DOUBLER).replace("return 2 * n;", forged))
                .withFile(REPEATER, readFile("solutions/" + REPEATER));

        runGradeCommand("1.2,1.3", submission.writeDirectory(resolveSubmissionPath("eve")))
                .assertOutput(0, "eve 5/10");

        assertThat(readFile("grades/feedback/eve.txt")).contains("called System.exit");
    }

    @Test
    void appliesSeedAndAbortsWhenReferenceFails() {
        Path hardCodedSubmission = new SubmissionBuilder()
                .withFile(DOUBLER, readFile("solutions/" + DOUBLER).replace("2 * n", "2"))
                .writeDirectory(resolveSubmissionPath("hard-coded"));
        runGradeCommand("1.2 --seed 7", hardCodedSubmission).assertOutput(0, "hard-coded 0/5");

        replaceInFile("solutions/" + DOUBLER, "2 * n", "n + 1");
        runGradeCommand("1.2 --seed 7", hardCodedSubmission)
                .assertError(1, "./workbook check 1.2 --solutions --seed 7");
    }

    @Test
    void reportsRejectedSubmissionsAndGradesTheRest() throws IOException {
        Path zipBomb = new SubmissionBuilder()
                .withFile(ADDER, " ".repeat(2 << 20))
                .writeZip(resolveSubmissionPath("bomb.zip"));
        falsifyEntrySize(zipBomb, 2 << 20);
        FileOperations.writeAtomically(resolveSubmissionPath("corrupt.zip"), "PK");

        CommandResult result = runGradeCommand(
                "01",
                new SubmissionBuilder().withFile("a/../../Evil.java", "").writeZip(resolveSubmissionPath("slip.zip")),
                zipBomb,
                resolveSubmissionPath("corrupt.zip"),
                new SubmissionBuilder()
                        .withFile("ann/" + ADDER, "")
                        .withFile("bo/" + ADDER, "")
                        .writeDirectory(resolveSubmissionPath("class")),
                new SubmissionBuilder()
                        .withFile(ADDER, readFile(ADDER))
                        .writeDirectory(resolveSubmissionPath("valid")));

        result.assertOutput(0, "valid 0/20");
        assertThat(result.stderr().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("slip.zip: rejected", "a/../../Evil.java"),
                        line -> assertThat(line).contains("bomb.zip: rejected", "larger than 1 MB"),
                        line -> assertThat(line).contains("corrupt.zip: rejected", "cannot be read as a zip"),
                        line -> assertThat(line).contains("class: rejected", "both ann/ and bo/"),
                        line -> assertThat(line).endsWith("valid: 0 points for 1.1: the starter is unchanged"),
                        line -> assertThat(line).contains("valid: 0 points for 1.2, 1.3: no accepted file declares"));
        assertThat(readGradeRows()).hasSize(5);
    }

    @Test
    void explainsIgnoredFilesInFeedback() {
        FileOperations.writeAtomically(
                resolveSubmissionPath("utf16").resolve("Adder.java"),
                readFile(ADDER).getBytes(StandardCharsets.UTF_16));
        Path renamed = new SubmissionBuilder()
                .withFile(ADDER + ".txt", readFile(ADDER))
                .writeDirectory(resolveSubmissionPath("renamed"));

        runGradeCommand("01", resolveSubmissionPath("utf16"), renamed).assertOutput(0, "utf16 0/20", "renamed 0/20");

        assertThat(readFile("grades/feedback/utf16.txt")).contains("save again as UTF-8: Adder.java");
        assertThat(readFile("grades/feedback/renamed.txt")).contains("ends in .java");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows forbids these file names and restricts symbolic links")
    void escapesNamesAndIgnoresSymbolicLinks() throws IOException {
        Path unsafeNamePath = resolveSubmissionPath("=1+1;@A1,\"<b>\n");
        Files.createDirectories(unsafeNamePath.resolve(ADDER).getParent());
        Files.createSymbolicLink(unsafeNamePath.resolve(ADDER), root.resolve("solutions/" + ADDER));

        runGradeCommand("1.1", unsafeNamePath).assertOutput(0, "0/10");

        assertThat(readGradeRows()).singleElement().asString().startsWith("\"'=1+1;'@A1,\"\"<b>\\n\",");
        assertThat(readFile("grades/report.html")).contains("&lt;b&gt;").doesNotContain("<b>");
    }

    @Test
    void reportsDuplicateStudentIdOnlyToInstructor() {
        runCommand("pack --student \u5f20\u4e09 --output", resolveSubmissionPath("first.zip"))
                .assertOutput(0, "4 Java files");
        runCommand("pack --student \u5f20\u4e09 --output", resolveSubmissionPath("second.zip"));

        CommandResult result =
                runGradeCommand("01 --core", resolveSubmissionPath("first.zip"), resolveSubmissionPath("second.zip"));

        result.assertOutput(0, "first.zip 0/15");
        assertThat(result.stderr()).contains("first.zip: duplicate student id \u5f20\u4e09, also in: second.zip");
        assertThat(readFile("grades/feedback/first.zip.txt")).doesNotContain("second");
        assertThat(FileOperations.readBytes(root.resolve("grades/grades.csv"))).startsWith(0xEF, 0xBB, 0xBF);
    }

    @Test
    void rejectsUsageErrorsBeforeWritingOutput() {
        runGradeCommand("01", resolveSubmissionPath("nobody")).assertError(2, "does not exist");
        runGradeCommand("1.9", root).assertError(2, "no exercise '1.9'");
        assertThat(root.resolve("grades")).doesNotExist();
        writeFile("grades/thesis.txt", "user data");
        runGradeCommand("01", root).assertError(2, "is not an earlier output of grade");
        runCommand("pack --student ../ann").assertError(2, "a student id");
        writeFile("notes.zip", "user data");
        runCommand("pack --student ann --output", root.resolve("notes.zip")).assertError(2, "not an earlier pack");
    }

    private void assertReportedEverywhere(CommandResult result, String submission, String... notes) {
        List<String> reports = List.of(
                result.stderr(),
                readFile("grades/grades.csv"),
                readFile("grades/report.html"),
                readFile("grades/feedback/" + submission + ".txt"),
                readFile("grades/results.json"));
        assertThat(reports)
                .allSatisfy(report -> assertThat(report.replaceAll("\\s+", " ")).contains(notes));
    }

    private Map<Path, String> readOutputFiles() {
        return FileOperations.runUnchecked(() -> {
            try (Stream<Path> files = Files.walk(root.resolve("grades"))) {
                return files.filter(Files::isRegularFile)
                        .collect(Collectors.toMap(file -> file, FileOperations::readText));
            }
        });
    }

    /** Overwrites each {@code size} field in {@code zip}, so that its large entry declares a size of 100 bytes. */
    private static void falsifyEntrySize(Path zip, int size) {
        ByteBuffer bytes = ByteBuffer.wrap(FileOperations.readBytes(zip)).order(ByteOrder.LITTLE_ENDIAN);
        for (int offset = 0; offset + Integer.BYTES <= bytes.limit(); offset++) {
            if (bytes.getInt(offset) == size) {
                bytes.putInt(offset, 100);
            }
        }
        FileOperations.writeAtomically(zip, bytes.array());
    }

    private String createAdderSource(String addBody) {
        return readFile("solutions/" + ADDER).replace("return a + b;", addBody);
    }

    private Path resolveSubmissionPath(String name) {
        return root.resolveSibling(name);
    }

    private CommandResult runGradeCommand(String selector, Path... submissions) {
        return runCommand(
                "grade --only " + selector + " --output",
                Stream.concat(Stream.of(root.resolve("grades")), Stream.of(submissions))
                        .toArray());
    }

    private List<String> readGradeRows() {
        return readFile("grades/grades.csv").lines().skip(1).toList();
    }
}
