package workbook.cli.grade;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckResult;
import workbook.cli.source.IdentifierScanner;
import workbook.cli.source.SourceFile;
import workbook.cli.testjvm.TestJvmPool;
import workbook.kit.RunFailedException;

/**
 * Scores the exercises of one submission. Each is checked against the reference solutions of the earlier exercises.
 * Later exercises remain starters, because student code could otherwise delegate to their reference solutions. Not
 * thread-safe.
 */
final class ExerciseScorer {
    private final Workbook workbook;
    private final GradingBaseline baseline;
    private final CheckResultCache resultCache;
    private final TestJvmPool jvmPool;
    private final List<SourceFile> submittedFiles;
    private final Set<String> ambiguousPaths;
    private final Map<String, SourceFile> filesByPath = new HashMap<>();

    ExerciseScorer(
            Workbook workbook,
            GradingBaseline baseline,
            CheckResultCache resultCache,
            TestJvmPool jvmPool,
            SubmissionFileLocator.Selection selection) {
        this.workbook = workbook;
        this.baseline = baseline;
        this.resultCache = resultCache;
        this.jvmPool = jvmPool;
        this.submittedFiles = selection.files();
        this.ambiguousPaths = selection.ambiguousPaths();
        submittedFiles.forEach(file -> filesByPath.put(file.path(), file));
    }

    ExerciseScore scoreExercise(ExerciseSpec exercise) {
        if (exercise.files().stream().anyMatch(ambiguousPaths::contains)) {
            return ExerciseScore.ofUntested(exercise, "different files declare the same class");
        }
        if (exercise.files().stream().noneMatch(filesByPath::containsKey)) {
            return ExerciseScore.ofUntested(exercise, "no accepted file declares the exercise's class");
        }
        // Selfcheck verifies that a starter fails every step, so no check is needed.
        if (getExerciseFiles(exercise).equals(baseline.getStarter(exercise))) {
            return ExerciseScore.ofUntested(exercise, "the starter is unchanged");
        }
        CheckResult isolatedResult =
                checkAgainstReference(exercise, collectReferencedFiles(exercise, baseline::isAddedByStudent));
        if (isolatedResult.hasPassed()) {
            return ExerciseScore.of(isolatedResult);
        }
        requireReferencePasses(exercise);
        ExerciseScore score = ExerciseScore.of(isolatedResult);
        return checkWithStudentPrerequisites(exercise, isolatedResult)
                .map(ExerciseScore::of)
                .filter(other -> other.countPassedSteps() > score.countPassedSteps())
                .orElse(score);
    }

    /** Returns the classes that are missing from an exercise whose other files were submitted. */
    List<String> findMissingClasses(ExerciseSpec exercise) {
        List<String> missing = baseline.getStarter(exercise).stream()
                .filter(file -> !filesByPath.containsKey(file.path()) && !ambiguousPaths.contains(file.path()))
                .map(SourceFile::getClassName)
                .toList();
        return missing.size() == exercise.files().size() ? List.of() : missing;
    }

    boolean matchesReference(ExerciseSpec exercise) {
        return baseline.isReference(exercise, getExerciseFiles(exercise));
    }

    private CheckResult checkAgainstReference(ExerciseSpec exercise, List<SourceFile> files) {
        List<SourceSelection.Patch> patches = new ArrayList<>(
                SourceSelection.createPatches(baseline.getEarlierExercises(exercise), baseline::getSolution));
        patches.add(new SourceSelection.Patch(exercise.module(), files));
        return resultCache.getResult(exercise, patches, jvmPool);
    }

    /**
     * Checks {@code exercise} against the student's own prerequisites, as {@code check} does, because the answer may
     * depend on them. Returns empty if the result cannot differ from {@code isolatedResult}.
     */
    private Optional<CheckResult> checkWithStudentPrerequisites(ExerciseSpec exercise, CheckResult isolatedResult) {
        Function<ExerciseSpec, List<SourceFile>> studentFiles = spec -> collectReferencedFiles(spec, _ -> true);
        List<ExerciseSpec> includedExercises = new ArrayList<>(workbook.getWithPrerequisites(exercise));
        boolean isSelfContained =
                studentFiles.apply(exercise).equals(collectReferencedFiles(exercise, baseline::isAddedByStudent));
        boolean prerequisitesMatchReference = includedExercises.stream()
                .allMatch(prerequisite -> prerequisite.equals(exercise) || matchesReference(prerequisite));
        if (isSelfContained
                && prerequisitesMatchReference
                && findBlockingExercise(isolatedResult, includedExercises).isEmpty()) {
            return Optional.empty();
        }
        while (true) {
            CheckResult result = resultCache.getResult(
                    exercise, SourceSelection.createPatches(includedExercises, studentFiles), jvmPool);
            Optional<ExerciseSpec> blockingExercise = findBlockingExercise(result, includedExercises);
            if (blockingExercise.isEmpty()) {
                return Optional.of(result);
            }
            includedExercises.add(blockingExercise.get());
        }
    }

    private Optional<ExerciseSpec> findBlockingExercise(CheckResult result, List<ExerciseSpec> includedExercises) {
        List<CourseModule> visibleModules =
                workbook.getModulesWithDependencies(result.exercise().module());
        return result.findBlockingExerciseId()
                .flatMap(workbook::findExercise)
                .filter(other -> visibleModules.contains(other.module()) && !includedExercises.contains(other));
    }

    /** Aborts grading if the reference solution of {@code exercise} fails on this machine with this seed. */
    private void requireReferencePasses(ExerciseSpec exercise) {
        CheckResult result = checkAgainstReference(exercise, baseline.getSolution(exercise));
        if (!result.hasPassed()) {
            throw new RunFailedException(
                    "grading was aborted because the reference solution fails. Run ./workbook check " + exercise.id()
                            + " --solutions --seed " + result.seed());
        }
    }

    /** Returns the submitted files of {@code exercise}, with the starter substituted for each missing file. */
    private List<SourceFile> getExerciseFiles(ExerciseSpec exercise) {
        return baseline.getStarter(exercise).stream()
                .map(starter -> filesByPath.getOrDefault(starter.path(), starter))
                .toList();
    }

    private List<SourceFile> collectReferencedFiles(ExerciseSpec exercise, Predicate<SourceFile> filter) {
        List<CourseModule> visibleModules = workbook.getModulesWithDependencies(exercise.module());
        return IdentifierScanner.collectReferencedFiles(
                getExerciseFiles(exercise),
                submittedFiles.stream()
                        .filter(file -> visibleModules.stream()
                                .anyMatch(module -> file.path().startsWith(module.name() + "/")))
                        .filter(filter)
                        .toList());
    }
}
