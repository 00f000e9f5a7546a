package workbook.cli.student;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRequest;
import workbook.cli.check.CheckResult;
import workbook.cli.check.CheckRunner;
import workbook.cli.source.HandoutModule;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;
import workbook.cli.student.ExerciseProgress.Status;
import workbook.kit.InvalidInputException;

/**
 * Checks the student's files. Only the exercise and its prerequisites use them; all other exercises use starters, so
 * their errors cannot affect the result. Thread-safe.
 */
public final class StudentChecker {
    private final Workbook workbook;
    private final CheckRunner checkRunner;
    private final SourceVariants variants;
    private final StudentWorkspace workspace;

    public StudentChecker(Workbook workbook, CheckRunner checkRunner) {
        this.workbook = workbook;
        this.checkRunner = checkRunner;
        this.variants = new SourceVariants(workbook);
        this.workspace = new StudentWorkspace(workbook);
    }

    /** Runs the tests of {@code exercise}, even if a result is cached. */
    public CheckResult checkExercise(ExerciseSpec exercise, long seed, CheckRequest.Mode mode) {
        return checkExercise(exercise, seed, mode, new ProgressCache(workbook));
    }

    public CourseProgress getCourseProgress() {
        return new CourseProgress(getProgressList(workbook.getExercises(inputError -> {})));
    }

    public ExerciseProgress getProgress(ExerciseSpec exercise) {
        return getProgressList(List.of(exercise)).get(0);
    }

    /** Returns the progress of {@code exercises}, and runs tests only for those without a valid cached result. */
    public List<ExerciseProgress> getProgressList(List<ExerciseSpec> exercises) {
        ProgressCache cache = new ProgressCache(workbook);
        return exercises.stream().map(exercise -> getProgress(exercise, cache)).toList();
    }

    public ExerciseProgress getProgress(CheckResult result) {
        ExerciseSpec exercise = result.exercise();
        if (result.hasPassed()) {
            return createPassedProgress(exercise);
        }
        Status status = findBlocker(result).isPresent()
                ? Status.BLOCKED
                : result.compileErrors().isEmpty() ? Status.FAILING : Status.BROKEN;
        // A compile error has no step, so hints use the step of the last cached result.
        int step = result.findFirstFailure()
                .map(CheckResult.FailedTest::step)
                .orElseGet(() -> new ProgressCache(workbook).getLastStep(exercise));
        return new ExerciseProgress(exercise, status, step);
    }

    /** Returns the other exercise whose {@code Todo} or compile error caused {@code result}. */
    public Optional<ExerciseSpec> findBlocker(CheckResult result) {
        return result.findBlockingExerciseId()
                .flatMap(workbook::findExercise)
                .or(() -> result.compileErrors().stream()
                        .findFirst()
                        .flatMap(error -> workbook.getWithPrerequisites(result.exercise()).stream()
                                .filter(owner -> owner.files().contains(error.path()))
                                .findFirst()))
                .filter(other -> !other.equals(result.exercise()));
    }

    /** Returns the prerequisites of {@code exercise} that do not pass. */
    public List<ExerciseSpec> findUnmetPrerequisites(ExerciseSpec exercise) {
        List<ExerciseSpec> withPrerequisites = workbook.getWithPrerequisites(exercise);
        return getProgressList(withPrerequisites.subList(0, withPrerequisites.size() - 1)).stream()
                .filter(progress -> !progress.isDone())
                .map(ExerciseProgress::exercise)
                .toList();
    }

    private CheckResult checkExercise(ExerciseSpec exercise, long seed, CheckRequest.Mode mode, ProgressCache cache) {
        List<ExerciseSpec> used = new ArrayList<>(workbook.getWithPrerequisites(exercise));
        List<SourceSelection.Patch> studentPatches = createPatches(used);
        String key = cache.computeKey(exercise, studentPatches);
        CheckResult result = checkRunner.runCheck(
                new CheckRequest(exercise, new SourceSelection(variants::getStarters, studentPatches), seed, mode));
        // The student's solution may call an exercise that the reference does not call.
        for (Optional<ExerciseSpec> nextBlocker = findBlocker(result);
                nextBlocker.isPresent() && !used.contains(nextBlocker.get());
                nextBlocker = findBlocker(result)) {
            used.add(nextBlocker.get());
            result = checkRunner.runCheck(new CheckRequest(
                    exercise, new SourceSelection(variants::getStarters, createPatches(used)), seed, mode));
        }
        if (result.compileErrors().isEmpty()) {
            workbook.getModulesWithDependencies(exercise.module()).forEach(variants::saveAsStarters);
        }
        boolean cacheable = seed == CheckRequest.DEFAULT_SEED
                && used.size() == studentPatches.size()
                && variants.canReset(exercise.module());
        if (cacheable && !result.isInconclusive()) {
            cache.storeProgress(getProgress(result), key);
        }
        return result;
    }

    private ExerciseProgress getProgress(ExerciseSpec exercise, ProgressCache cache) {
        try {
            if (isUnmodifiedStarter(exercise)) {
                workspace.clearSkipMarker(exercise);
                boolean presolved = HandoutModule.findForModule(exercise.module())
                        .filter(handoutModule ->
                                handoutModule.readManifest().presolvedIds().contains(exercise.id()))
                        .isPresent();
                return new ExerciseProgress(exercise, presolved ? Status.BORROWED : Status.TODO, 1);
            }
            ExerciseProgress progress = cache.findProgress(
                            exercise,
                            cache.computeKey(exercise, createPatches(workbook.getWithPrerequisites(exercise))))
                    .orElseGet(() -> getProgress(checkExercise(
                            exercise, CheckRequest.DEFAULT_SEED, CheckRequest.Mode.FIRST_FAILURE, cache)));
            return progress.isDone() ? createPassedProgress(exercise) : progress;
        } catch (InvalidInputException unreadable) {
            return new ExerciseProgress(exercise, Status.BROKEN, 1);
        }
    }

    /** An unmodified starter needs no test run, because {@code selfcheck} verifies that it fails every step. */
    private boolean isUnmodifiedStarter(ExerciseSpec exercise) {
        List<SourceFile> starter = variants.getStarter(exercise);
        boolean isKnownStarter = variants.hasOriginalStarters(exercise.module())
                || starter.stream().anyMatch(file -> file.text().contains("// TODO " + exercise.id() + ", step 1:"));
        return isKnownStarter && variants.matchesStudentFiles(starter);
    }

    private ExerciseProgress createPassedProgress(ExerciseSpec exercise) {
        return new ExerciseProgress(
                exercise,
                workspace.isSkipped(exercise) ? Status.BORROWED : Status.PASSED,
                exercise.steps().size());
    }

    private List<SourceSelection.Patch> createPatches(List<ExerciseSpec> exercises) {
        return SourceSelection.createPatches(exercises, variants::readStudentFiles);
    }
}
