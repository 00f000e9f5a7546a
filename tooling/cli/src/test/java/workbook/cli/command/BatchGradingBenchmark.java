package workbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.files.FileOperations;
import workbook.cli.files.InMemoryFileTree;
import workbook.cli.source.AnnotatedSolution;
import workbook.cli.source.MarkedRegion;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;
import workbook.cli.testjvm.TestJvmPool;
import workbook.testkit.WorkbookRoot;

/** Grades thirty mixed submissions on the real course, with empty caches. See docs/instructors.md. */
class BatchGradingBenchmark {
    /** The number of most recent exercises per student whose text is unique, and so needs its own check. */
    private static final int UNIQUE_ANSWER_COUNT = Integer.getInteger("own", 2);

    private final Workbook course = new Workbook(WorkbookRoot.findDirectory());
    private final SourceVariants variants = new SourceVariants(course);
    private final List<ExerciseSpec> exercises = course.selectExercises("all");
    private final Map<Path, List<Integer>> expectedPoints = new LinkedHashMap<>();
    private Path submissionDirectory;

    /** One student's files and expected points. */
    private final class SampleSubmission {
        final List<Integer> points = new ArrayList<>();
        SubmissionBuilder files = new SubmissionBuilder();

        /** Solves every exercise before {@code currentExerciseIndex}, and that exercise except for its last step. */
        SampleSubmission(int currentExerciseIndex) {
            for (int i = 0; i < exercises.size(); i++) {
                ExerciseSpec exercise = exercises.get(i);
                int steps = exercise.steps().size();
                int solved = i < currentExerciseIndex ? steps : i == currentExerciseIndex ? steps - 1 : 0;
                String uniqueComment = i <= currentExerciseIndex && i > currentExerciseIndex - UNIQUE_ANSWER_COUNT
                        ? "// Student " + expectedPoints.size() + "\n"
                        : "";
                (solved == steps ? variants.renderSolution(exercise) : variants.renderSolvedUpTo(solved, exercise))
                        .forEach(file -> files.withFile(file.path(), file.text() + uniqueComment));
                points.add(exercise.points() * solved / steps);
            }
        }

        /** Replaces the answer to the last step of the first exercise. */
        SampleSubmission withLastStepBody(String code) {
            ExerciseSpec first = exercises.get(0);
            int steps = first.steps().size();
            AnnotatedSolution reference = variants.readReference(first).get(0);
            SourceFile file = reference.renderAnswer(
                    reference.getRegions().stream()
                            .filter(region -> region.step() == steps)
                            .collect(Collectors.toMap(MarkedRegion::name, region -> code)),
                    List.of());
            files.withFile(file.path(), file.text());
            points.set(0, first.points() * (steps - 1) / steps);
            return this;
        }

        SampleSubmission withInvalidAnswer(int index, String text) {
            files.withFile(exercises.get(index).files().get(0), text);
            points.set(index, 0);
            return this;
        }

        SampleSubmission withFile(String path, String text) {
            files.withFile(path, text);
            return this;
        }

        SampleSubmission expectRejection() {
            points.replaceAll(_ -> 0);
            return this;
        }

        SampleSubmission withPathPrefix(String prefix) {
            files = files.mapPaths(path -> prefix + path);
            return this;
        }

        void writeSubmission(String name) throws IOException {
            Path path = submissionDirectory.resolve(name);
            expectedPoints.put(
                    InMemoryFileTree.isZipName(path) ? files.writeZip(path) : files.writeDirectory(path), points);
        }
    }

    @Test
    void gradesThirtySubmissionsWithExpectedPoints(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
            throws IOException {
        submissionDirectory = directory.resolve("inbox");
        writeEdgeCaseSubmissions();
        for (int remaining = 30 - expectedPoints.size(); remaining > 0; remaining--) {
            new SampleSubmission(exercises.size() * remaining / 12)
                    .writeSubmission("student-" + expectedPoints.size() + ".zip");
        }
        List<String> arguments = new ArrayList<>(List.of("grade", "--output", directory + "/grades"));
        expectedPoints.keySet().forEach(path -> arguments.add(path.toString()));

        long start = System.nanoTime();
        assertThat(runCommand(copyCourse(directory.resolve("course")), arguments))
                .isZero();
        System.out.println("Graded in " + (System.nanoTime() - start) / 1_000_000_000 + " s");

        List<String> rows = FileOperations.readText(directory.resolve("grades/grades.csv"))
                .lines()
                .skip(1)
                .toList();
        assertThat(rows)
                .hasSize(30)
                .zipSatisfy(
                        expectedPoints.values(),
                        (row, points) -> assertThat(row)
                                .contains(points.stream()
                                        .map(String::valueOf)
                                        .collect(Collectors.joining(",", "\",", ","))));
        assertThat(rows).filteredOn(row -> row.contains("duplicate student id")).hasSize(2);
        assertThat(rows).filteredOn(row -> row.contains("rejected")).hasSize(2);
    }

    private void writeEdgeCaseSubmissions() throws IOException {
        new SampleSubmission(exercises.size() + UNIQUE_ANSWER_COUNT).writeSubmission("reference");
        new SampleSubmission(-1).writeSubmission("unmodified");
        new SampleSubmission(2).withLastStepBody("while (true) {}").writeSubmission("endless loop.zip");
        new SampleSubmission(2).withLastStepBody("System.exit(0); return 0;").writeSubmission("exit.zip");
        new SampleSubmission(2)
                .withLastStepBody("for (var all = new java.util.ArrayList<>(); ; ) all.add(new long[99999]);")
                .writeSubmission("out of memory.zip");
        new SampleSubmission(2)
                .withLastStepBody("System.out.println(\"{\\\"kind\\\":\\\"READY\\\"}\"); return -1;")
                .writeSubmission("forged.zip");
        new SampleSubmission(0)
                .withFile("01-function-calls/src/test/java/workbook/calls/WordCountTest.java", "class WordCountTest {}")
                .writeSubmission("edited tests");
        new SampleSubmission(18)
                .withInvalidAnswer(13, "class {")
                .writeSubmission("compile error in a prerequisite.zip");
        new SampleSubmission(3).withFile("../Evil.java", "").expectRejection().writeSubmission("path traversal.zip");
        new SampleSubmission(3)
                .withFile("Huge.java", " ".repeat(20 << 20))
                .expectRejection()
                .writeSubmission("bomb.zip");
        for (String name : List.of("first try.zip", "second try.zip")) {
            new SampleSubmission(5)
                    .withFile("submission.toml", "format = 1\nstudent = \"s1234\"\n")
                    .writeSubmission(name);
        }

        SampleSubmission macSubmission = new SampleSubmission(6).withPathPrefix("My Workbook/");
        macSubmission.files.withMacOsMetadata();
        macSubmission.writeSubmission("mac.zip");

        SampleSubmission notepadSubmission = new SampleSubmission(7);
        notepadSubmission.files.withByteOrderMarkAndCrlf();
        notepadSubmission.writeSubmission("notepad");

        SampleSubmission gbkSubmission = new SampleSubmission(8).withPathPrefix("\u4f5c\u4e1a \u4e00/");
        expectedPoints.put(
                gbkSubmission.files.writeZip(submissionDirectory.resolve("gbk.zip"), Charset.forName("GBK")),
                gbkSubmission.points);

        SampleSubmission checkout =
                new SampleSubmission(4).withFile("01-function-calls/target/classes/Stale.class", "");
        course.getModules().stream()
                .flatMap(module -> variants.readReference(module).stream())
                .forEach(file -> checkout.withFile(file.path(), file.text()));
        checkout.writeSubmission("whole checkout");

        SampleSubmission helperClassSubmission = new SampleSubmission(1)
                .withLastStepBody("return Hash.of(word, reducers);")
                .withFile("01-function-calls/src/main/java/workbook/calls/Hash.java", """
                        package workbook.calls;
                        class Hash { static int of(String word, int n) { return Math.floorMod(word.hashCode(), n); } }
                        """);
        helperClassSubmission.points.set(0, exercises.get(0).points());
        helperClassSubmission.writeSubmission("helper class.zip");

        SampleSubmission singleFileSubmission = new SampleSubmission(-1);
        singleFileSubmission.files = new SubmissionBuilder()
                .withFile(
                        "WordCount.java",
                        variants.renderSolution(exercises.get(0)).get(0).text());
        singleFileSubmission.points.set(0, exercises.get(0).points());
        singleFileSubmission.writeSubmission("single file");
    }

    private Path copyCourse(Path target) {
        InMemoryFileTree copy = new InMemoryFileTree(course.getRoot());
        for (CourseModule module : course.getModules()) {
            module.getGradingPaths().forEach(copy::addFromDisk);
        }
        copy.writeTo(target, _ -> {});
        return target;
    }

    private static int runCommand(Path root, List<String> arguments) {
        ConsolePrinter console = new ConsolePrinter(new PrintWriter(System.out, true, UTF_8), false);
        try (TestJvmPool jvmPool = new TestJvmPool()) {
            return new WorkbookCommand(new ProcessEnvironment(
                            root, new BufferedReader(Reader.nullReader()), console, console, false, jvmPool))
                    .createCommandLine()
                    .execute(arguments.toArray(String[]::new));
        }
    }
}
