package workbook.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.build.CompileError;
import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.check.CheckRequest;
import workbook.cli.check.CheckResult;
import workbook.cli.console.CheckResultView;
import workbook.cli.source.SourceVariants;
import workbook.cli.testjvm.TestResult;

@Command(name = "check", description = "Run the tests of an exercise, a module or all.")
final class CheckCommand extends Subcommand {
    record JsonEntry(
            String id,
            String code,
            long seed,
            boolean passed,
            List<CompileError> compileErrors,
            List<TestResult> tests) {}

    @Parameters(arity = "0..1", paramLabel = "ID|NN|all", description = "What to check (your next exercise).")
    private @Nullable String selector;

    @Option(names = "--solutions", description = "Use the reference instead of your code.")
    private boolean solutions;

    @Option(names = "--seed", paramLabel = "N", description = "The initial seed of every randomized test.")
    private long seed = CheckRequest.DEFAULT_SEED;

    @Option(names = "--json", description = "Print every test's result as JSON.")
    private boolean json;

    @Override
    public Integer call() {
        List<ExerciseSpec> exercises = selector == null && !solutions
                ? findNextExerciseOrAll()
                : getWorkbook().selectExercises(Objects.requireNonNullElse(selector, "all"));
        List<CheckResult> results = json ? runAndPrintJson(exercises) : runAndPrintResults(exercises);
        return !results.isEmpty() && results.stream().allMatch(CheckResult::hasPassed)
                ? WorkbookCommand.SUCCESS
                : WorkbookCommand.FAILURE;
    }

    private List<ExerciseSpec> findNextExerciseOrAll() {
        Optional<ExerciseSpec> next = createStudentChecker().getCourseProgress().findNextExercise();
        return next.map(List::of).orElseGet(() -> getWorkbook().selectExercises("all"));
    }

    private List<CheckResult> runAndPrintJson(List<ExerciseSpec> exercises) {
        List<CheckResult> results = exercises.stream()
                .map(exercise -> runCheck(exercise, CheckRequest.Mode.ALL_TESTS))
                .toList();
        printJson(results.stream()
                .map(result -> new JsonEntry(
                        result.exercise().id(),
                        solutions ? "reference" : "student",
                        seed,
                        result.hasPassed(),
                        result.compileErrors(),
                        result.tests()))
                .toList());
        return results;
    }

    private List<CheckResult> runAndPrintResults(List<ExerciseSpec> exercises) {
        printCodeSource(!solutions);
        CheckResultView view = new CheckResultView(getConsole());
        boolean singleExercise = exercises.size() == 1;
        List<CheckResult> results = new ArrayList<>();
        for (ExerciseSpec exercise : exercises) {
            CheckResult result = runCheck(exercise, CheckRequest.Mode.FIRST_FAILURE);
            results.add(result);
            view.printSummary(result);
            if (singleExercise) {
                view.printSteps(result);
            }
        }
        List<CheckResult> failed =
                results.stream().filter(result -> !result.hasPassed()).toList();
        if (!failed.isEmpty()) {
            printFailure(view, failed.get(0));
        } else if (singleExercise && !solutions) {
            view.printDebrief(
                    exercises.get(0),
                    createStudentChecker().getCourseProgress().findNextExerciseAfter(exercises.get(0)));
        }
        if (!singleExercise) {
            getConsole().printBlankLine();
            getConsole().printWrapped((results.size() - failed.size()) + " passed, " + failed.size() + " failed");
        }
        return results;
    }

    private void printFailure(CheckResultView view, CheckResult result) {
        view.printFirstFailure(result);
        if (!solutions) {
            Optional<ExerciseSpec> blocker = createStudentChecker().findBlocker(result);
            view.printAdvice(blocker, createStudentChecker().findUnmetPrerequisites(result.exercise()));
            if (blocker.isEmpty() && result.compileErrors().isEmpty()) {
                getConsole().printBlankLine();
                getConsole()
                        .printWrapped(
                                "Hint: ./workbook hint " + result.exercise().id());
            }
        }
    }

    private CheckResult runCheck(ExerciseSpec exercise, CheckRequest.Mode mode) {
        return solutions
                ? createCheckRunner()
                        .runCheck(new CheckRequest(
                                exercise,
                                SourceSelection.of(new SourceVariants(getWorkbook())::readReference),
                                seed,
                                mode))
                : createStudentChecker().checkExercise(exercise, seed, mode);
    }
}
