package workbook.cli.console;

import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import workbook.cli.build.CompileError;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.check.CheckRequest;
import workbook.cli.check.CheckResult;
import workbook.cli.console.ConsolePrinter.Style;
import workbook.cli.testjvm.TestFailure;
import workbook.cli.testjvm.TestResult;

/** Prints a {@link CheckResult}. Shows only the first failure, because later ones often have the same cause. */
public final class CheckResultView {
    private static final int MAX_COMPILE_ERRORS = 3;
    private static final int MAX_OUTPUT_LINES = 8;

    private final ConsolePrinter console;

    public CheckResultView(ConsolePrinter console) {
        this.console = console;
    }

    public void printSummary(CheckResult result) {
        String outcome = result.compileErrors().isEmpty()
                ? result.findBlockingExerciseId()
                        .map(id -> "blocked by " + id)
                        .orElseGet(() -> formatOutcome(result.tests()))
                : "does not compile";
        console.printRow(
                result.hasPassed() ? Style.SUCCESS : Style.ERROR,
                result.exercise().formatLabel(),
                outcome);
    }

    public void printSteps(CheckResult result) {
        for (ExerciseSpec.Step step : result.exercise().steps()) {
            List<TestResult> tests = result.tests().stream()
                    .filter(test -> test.step() == step.number())
                    .toList();
            Style style = tests.stream().allMatch(TestResult::hasPassed) ? Style.SUCCESS : Style.ERROR;
            console.printRow(
                    tests.isEmpty() ? Style.DIM : style,
                    "  step " + step.number() + ": " + step.title(),
                    tests.isEmpty() ? "not run" : formatOutcome(tests));
        }
    }

    public void printFirstFailure(CheckResult result) {
        List<CompileError> errors = result.compileErrors();
        printCompileErrors(errors);
        if (errors.stream().anyMatch(error -> error.path().matches(".*/src/(test|provided)/.*"))) {
            console.printWrapped("Do not edit that file. Keep the names and signatures of the starter.");
        }
        result.findFirstFailure().ifPresent(failed -> printFailure(result, failed));
    }

    public void printCompileErrors(List<CompileError> errors) {
        errors.stream().limit(MAX_COMPILE_ERRORS).forEach(this::printCompileError);
        if (errors.size() > MAX_COMPILE_ERRORS) {
            console.printWrapped("... and " + (errors.size() - MAX_COMPILE_ERRORS) + " more.");
        }
    }

    /** Repeats the heading and first line of the first failure, for output that is taller than the terminal. */
    public void printFailureReminder(CheckResult result) {
        console.printBlankLine();
        result.findFirstFailure().ifPresent(failed -> {
            printHeading(result, failed);
            failed.failure().message().lines().findFirst().ifPresent(console::printWrapped);
        });
        console.printWrapped(Style.DIM, "Scroll up for the full message.");
    }

    /** Prints advice for a failure that {@code blocker} or one of {@code unmetPrerequisites} may have caused. */
    public void printAdvice(Optional<ExerciseSpec> blocker, List<ExerciseSpec> unmetPrerequisites) {
        if (blocker.isPresent()) {
            String id = blocker.get().id();
            console.printBlankLine();
            console.printWrapped(
                    Style.WARNING, "Blocked by exercise " + blocker.get().formatLabel() + ".");
            console.printWrapped("Solve that first: ./workbook watch " + id);
            if (!blocker.get().core()
                    && Files.isDirectory(blocker.get().module().getSolutionDirectory())) {
                console.printWrapped("It is starred, so you can skip it instead: ./workbook skip " + id);
            }
        } else if (!unmetPrerequisites.isEmpty()) {
            console.printBlankLine();
            String ids = unmetPrerequisites.stream().map(ExerciseSpec::id).collect(Collectors.joining(", "));
            console.printWrapped(
                    Style.WARNING,
                    "These tests also run your " + ids + ", which does not pass yet. The bug may be there.");
        }
    }

    public void printDebrief(ExerciseSpec exercise, Optional<ExerciseSpec> next) {
        console.printBlankLine();
        console.printWrapped(exercise.debrief());
        console.printBlankLine();
        console.printWrapped(
                Style.BOLD,
                next.map(after -> "Next: " + after.formatLabel() + " (about " + after.minutes() + " minutes)")
                        .orElse("Every exercise passes. See your own cluster run: ./workbook demo --mine"));
    }

    private void printHeading(CheckResult result, CheckResult.FailedTest failed) {
        console.printWrapped(Style.ERROR, result.exercise().id() + ", step " + failed.step() + ": " + failed.test());
    }

    private void printFailure(CheckResult result, CheckResult.FailedTest failed) {
        TestFailure failure = failed.failure();
        console.printBlankLine();
        printHeading(result, failed);
        console.printWrapped(failure.message());
        boolean unimplemented = failure.kind() == TestFailure.Kind.TODO || failure.kind() == TestFailure.Kind.BLOCKED;
        if (!unimplemented && !failure.location().isEmpty()) {
            console.printWrapped(Style.DIM, "  at " + failure.location());
        }
        List<String> printed = failure.output().lines().toList();
        if (!printed.isEmpty()) {
            console.printWrapped(Style.DIM, "Last lines of output:");
            printed.stream()
                    .skip(Math.max(0, printed.size() - MAX_OUTPUT_LINES))
                    .forEach(line -> console.printWrapped("  " + line));
        }
        if (result.seed() != CheckRequest.DEFAULT_SEED) {
            console.printWrapped(Style.DIM, "Initial seed: " + result.seed() + ".");
        }
    }

    private void printCompileError(CompileError error) {
        console.printBlankLine();
        console.printVerbatim(Style.ERROR, error.formatLocation());
        console.printWrapped(error.message());
        if (!error.source().isBlank()) {
            String before = error.source()
                    .substring(0, Math.min(error.column() - 1, error.source().length()));
            console.printVerbatim(Style.PLAIN, "    " + error.source().strip());
            console.printVerbatim(Style.ERROR, "    " + before.stripLeading().replaceAll("[^\t]", " ") + "^");
        }
    }

    private static String formatOutcome(List<TestResult> tests) {
        long passed = tests.stream().filter(TestResult::hasPassed).count();
        return passed == tests.size() ? passed + " passed" : "FAILED";
    }
}
