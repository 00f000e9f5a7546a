package workbook.cli.selfcheck;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.TestFiles;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.files.FileOperations;
import workbook.cli.source.MarkedRegion;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;

/** Check 6 for code: the catalogue, the source files and the tests are consistent. Thread-safe. */
final class CatalogueConsistencyCheck {
    private static final int HINTS_PER_STEP = 3;
    private static final Pattern STEP_ANNOTATION =
            Pattern.compile("@Step\\(\\s*number = (\\d+),\\s*title =\\s*\"((?:[^\"\\\\]|\\\\.)*)\"");
    private static final String TEST_ANNOTATION = "@(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\\b";

    private final Workbook workbook;
    private final SourceVariants variants;

    CatalogueConsistencyCheck(Workbook workbook) {
        this.workbook = workbook;
        this.variants = new SourceVariants(workbook);
    }

    void checkConsistency(ExerciseSpec exercise, Findings findings) {
        findings.runCheck(
                6, "the test class matches the catalogue entry", problems -> checkTestClass(exercise, problems));
        findings.runCheck(6, "the regions match the steps", problems -> checkRegions(exercise, problems));
        findings.runCheck(6, "the hints are complete and the debrief is short", problems -> {
            exercise.steps().stream()
                    .filter(step -> step.hints().size() != HINTS_PER_STEP
                            || step.hints().stream().anyMatch(String::isBlank))
                    .forEach(step -> problems.add("step " + step.number() + " must have " + HINTS_PER_STEP + " hints"));
            if (ConsolePrinter.wrapText(exercise.debrief()).size() > 2) {
                problems.add("the debrief has more than two lines of " + ConsolePrinter.COLUMNS + " columns");
            }
        });
    }

    void checkConsistency(CourseModule module, Findings findings) {
        findings.runCheck(6, "every file belongs to an exercise", problems -> {
            List<ExerciseSpec> exercises = workbook.getExercises(module);
            Stream.concat(variants.readReference(module).stream(), variants.readStudentFiles(module).stream())
                    .map(SourceFile::path)
                    .filter(path -> exercises.stream()
                            .noneMatch(exercise -> exercise.files().contains(path.replaceFirst("^solutions/", ""))))
                    .forEach(path -> problems.add(path + " belongs to no exercise"));
            for (Path file : FileOperations.findFiles(AnswerVariants.getDirectory(module), "")) {
                if (exercises.stream()
                        .noneMatch(exercise -> FileOperations.getFileName(file).equals(exercise.id() + ".toml"))) {
                    problems.add(FileOperations.toRelativePath(workbook.getRoot(), file) + " belongs to no exercise");
                }
            }
        });
        findings.runCheck(6, "every test belongs to an exercise", problems -> {
            List<String> ids =
                    workbook.getExercises(module).stream().map(ExerciseSpec::id).toList();
            for (SourceFile file : SourceFile.readAll(workbook.getRoot(), module.getTestSourceDirectory())) {
                if (containsPattern(file, TEST_ANNOTATION)
                        && TestFiles.findTags(file).stream()
                                        .filter(ids::contains)
                                        .count()
                                != 1) {
                    problems.add(file.path() + " must have the @Tag of one exercise in this module");
                }
            }
        });
        findings.runCheck(6, "the lesson mentions every exercise", problems -> {
            if (!Files.exists(module.getLessonFile())) {
                problems.add(module.name() + "/README.md is missing");
                return;
            }
            List<String> words =
                    List.of(FileOperations.readText(module.getLessonFile()).split("(?:[^\\d.]|\\.(?!\\d))++", -1));
            workbook.getExercises(module).stream()
                    .filter(exercise -> !words.contains(exercise.id()))
                    .forEach(exercise -> problems.add("the lesson does not mention " + exercise.id()));
        });
    }

    private void checkTestClass(ExerciseSpec exercise, List<String> problems) {
        SourceFile test = TestFiles.of(workbook, exercise).getTestClass();
        if (!containsPattern(test, "@Exercise\\b")
                || !TestFiles.findTags(test)
                        .containsAll(List.of(exercise.module().getNumber(), exercise.id()))) {
            problems.add(test.path() + " must have @Exercise and @Tag(\""
                    + exercise.module().getNumber() + "\") and @Tag(\"" + exercise.id() + "\")");
        }
        if (!test.path().endsWith("Test.java")) {
            problems.add(test.path() + " must end in Test.java, or Maven will not run it");
        }
        // The formatter indents a step class, or a test outside any step, by four spaces.
        long nestedClassCount = Pattern.compile("(?m)^ {4}@Nested")
                .matcher(test.text())
                .results()
                .count();
        if (containsPattern(test, "(?m)^ {4}" + TEST_ANNOTATION)
                || nestedClassCount > exercise.steps().size()) {
            problems.add(test.path() + " has a test outside its steps");
        }
        List<String> testSteps = STEP_ANNOTATION
                .matcher(test.text())
                .results()
                .map(step -> step.group(1) + " " + step.group(2).translateEscapes())
                .toList();
        List<String> catalogueSteps = exercise.steps().stream()
                .map(step -> step.number() + " " + step.title())
                .toList();
        if (!testSteps.equals(catalogueSteps)) {
            problems.add("the catalogue has the steps " + catalogueSteps + ", but the test class has " + testSteps);
        }
    }

    private void checkRegions(ExerciseSpec exercise, List<String> problems) {
        Set<String> names = new HashSet<>();
        for (MarkedRegion region : variants.readReference(exercise).stream()
                .flatMap(file -> file.getRegions().stream())
                .toList()) {
            if (!names.add(region.name())) {
                problems.add("two regions are named " + region.name());
            }
            if (region.step() > exercise.steps().size()) {
                problems.add("region " + region.name() + " is for step " + region.step() + ", which does not exist");
            }
        }
    }

    private static boolean containsPattern(SourceFile file, String pattern) {
        return Pattern.compile(pattern).matcher(file.text()).find();
    }
}
