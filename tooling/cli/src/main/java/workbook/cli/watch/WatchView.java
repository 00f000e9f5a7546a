package workbook.cli.watch;

import java.util.List;
import java.util.Optional;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRequest;
import workbook.cli.check.CheckResult;
import workbook.cli.console.CheckResultView;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.console.CourseView;
import workbook.cli.student.CourseProgress;
import workbook.cli.student.ExerciseProgress;
import workbook.cli.student.StudentChecker;
import workbook.kit.InvalidInputException;

/**
 * The data that the watch loop displays for one check.
 *
 * @param result empty if the files could not be read; {@code errorMessage} then has the cause
 */
public record WatchView(
        ExerciseProgress exerciseProgress,
        Optional<CheckResult> result,
        String errorMessage,
        Optional<ExerciseSpec> blocker,
        List<ExerciseSpec> unmetPrerequisites) {
    private static final int PROGRESS_BAR_ROWS = 2;

    public static WatchView fromCheck(StudentChecker checker, ExerciseSpec exercise) {
        try {
            CheckResult result =
                    checker.checkExercise(exercise, CheckRequest.DEFAULT_SEED, CheckRequest.Mode.FIRST_FAILURE);
            return new WatchView(
                    checker.getProgress(result),
                    Optional.of(result),
                    "",
                    checker.findBlocker(result),
                    result.hasPassed() ? List.of() : checker.findUnmetPrerequisites(exercise));
        } catch (InvalidInputException inputError) {
            return fromError(exercise, String.valueOf(inputError.getMessage()));
        }
    }

    static WatchView fromError(ExerciseSpec exercise, String errorMessage) {
        ExerciseProgress broken = new ExerciseProgress(exercise, ExerciseProgress.Status.BROKEN, 1);
        return new WatchView(broken, Optional.empty(), errorMessage, Optional.empty(), List.of());
    }

    public void render(ConsolePrinter console, Workbook workbook, CourseProgress progress) {
        render(console, workbook, progress, Integer.MAX_VALUE);
    }

    /** If the failure exceeds {@code maxRows}, its first line is repeated below it so that it stays visible. */
    void render(ConsolePrinter console, Workbook workbook, CourseProgress progress, int maxRows) {
        ExerciseSpec exercise = exerciseProgress.exercise();
        new CourseView(console, workbook).printExerciseHeader(exercise);
        console.printBlankLine();
        CheckResultView view = new CheckResultView(console);
        result.ifPresentOrElse(
                checkResult -> {
                    view.printSteps(checkResult);
                    int start = console.getPrintedLineCount();
                    view.printFirstFailure(checkResult);
                    if (console.getPrintedLineCount() - start + PROGRESS_BAR_ROWS > maxRows) {
                        view.printFailureReminder(checkResult);
                    }
                },
                () -> console.printWrapped(ConsolePrinter.Style.ERROR, errorMessage));
        view.printAdvice(blocker, unmetPrerequisites);
        if (exerciseProgress.isDone()) {
            view.printDebrief(exercise, progress.findNextExerciseAfter(exercise));
        }
        console.printBlankLine();
        console.printWrapped(progress.formatProgressBars());
    }

    /** Returns the blocking exercise if it is starred. */
    Optional<ExerciseSpec> findSkippableBlocker() {
        return blocker.filter(other -> !other.core());
    }
}
