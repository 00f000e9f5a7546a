package workbook.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.console.CourseView;
import workbook.cli.student.ExerciseProgress;
import workbook.cli.student.HintStore;
import workbook.kit.InvalidInputException;

@Command(name = "hint", description = "Show the next hint for your current step.")
final class HintCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "An exercise (your next).")
    private @Nullable String id;

    @Option(names = "--step", paramLabel = "N", description = "The step number (the first failing step).")
    private @Nullable Integer requestedStep;

    @Override
    public Integer call() {
        ExerciseSpec exercise = getExerciseOrNext(id);
        if (requestedStep != null) {
            if (requestedStep < 1 || requestedStep > exercise.steps().size()) {
                throw new InvalidInputException(
                        exercise.id() + " has steps 1 to " + exercise.steps().size());
            }
            return printNextHint(exercise, requestedStep);
        }
        ExerciseProgress progress = createStudentChecker().getProgress(exercise);
        if (progress.isDone()) {
            getConsole().printWrapped(exercise.id() + " passes. To see its hints anyway, add --step 1.");
            return WorkbookCommand.SUCCESS;
        }
        return printNextHint(exercise, progress.step());
    }

    private int printNextHint(ExerciseSpec exercise, int step) {
        new CourseView(getConsole(), getWorkbook())
                .printHints(exercise, step, new HintStore(getWorkbook()).revealNextHint(exercise, step));
        return WorkbookCommand.SUCCESS;
    }
}
