package workbook.cli.command;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.console.CourseView;
import workbook.cli.student.CourseProgress;
import workbook.cli.student.ExerciseProgress;
import workbook.kit.InvalidInputException;

@Command(name = "list", description = "List the exercises and their status.")
final class ListCommand extends Subcommand {
    record JsonEntry(
            String id, String module, String title, List<String> files, boolean core, int points, String status) {
        static JsonEntry of(ExerciseProgress exerciseProgress) {
            ExerciseSpec exercise = exerciseProgress.exercise();
            return new JsonEntry(
                    exercise.id(),
                    exercise.module().name(),
                    exercise.title(),
                    exercise.files(),
                    exercise.core(),
                    exercise.points(),
                    exerciseProgress.status().toLabel());
        }
    }

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() {
        List<InvalidInputException> errors = new ArrayList<>();
        CourseProgress progress = new CourseProgress(
                createStudentChecker().getProgressList(getWorkbook().getExercises(errors::add)));
        if (json) {
            printJson(progress.entries().stream().map(JsonEntry::of).toList());
        } else {
            new CourseView(getConsole(), getWorkbook()).printExerciseList(progress);
            getConsole().printBlankLine();
            getConsole().printWrapped(progress.formatProgressBars());
            progress.findNextExercise()
                    .ifPresent(next ->
                            getConsole().printWrapped("Next: " + next.formatLabel() + ". Open it with ./workbook"));
        }
        if (!errors.isEmpty()) {
            throw errors.get(0);
        }
        return WorkbookCommand.SUCCESS;
    }
}
