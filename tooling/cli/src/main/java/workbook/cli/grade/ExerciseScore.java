package workbook.cli.grade;

import java.util.List;
import java.util.Optional;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.check.CheckResult;
import workbook.cli.testjvm.TestResult;

/**
 * The score of one submission for one exercise.
 *
 * @param result the check result, or empty if the tests were not run
 * @param zeroReason the explanation to report if the score is 0
 */
public record ExerciseScore(ExerciseSpec exercise, Optional<CheckResult> result, String zeroReason) {
    static ExerciseScore of(CheckResult checkResult) {
        String reason = checkResult.compileErrors().isEmpty()
                ? checkResult
                        .findBlockingExerciseId()
                        .map(id -> "blocked by exercise " + id)
                        .orElse("tests fail")
                : "compile error";
        return new ExerciseScore(checkResult.exercise(), Optional.of(checkResult), reason);
    }

    static ExerciseScore ofUntested(ExerciseSpec exercise, String reason) {
        return new ExerciseScore(exercise, Optional.empty(), reason);
    }

    boolean hasPassedStep(ExerciseSpec.Step step) {
        List<TestResult> tests = result.stream()
                .flatMap(checkResult -> checkResult.tests().stream())
                .filter(test -> test.step() == step.number())
                .toList();
        return !tests.isEmpty() && tests.stream().allMatch(TestResult::hasPassed);
    }

    int countPassedSteps() {
        return (int) exercise.steps().stream().filter(this::hasPassedStep).count();
    }

    boolean isFullScore() {
        return countPassedSteps() == exercise.steps().size();
    }

    /** Returns the points for the passed steps, rounded down so that full points require every step. */
    int computePoints() {
        return exercise.points() * countPassedSteps() / exercise.steps().size();
    }
}
