package workbook.cli.console;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.console.ConsolePrinter.Style;
import workbook.cli.files.FileOperations;
import workbook.cli.student.CourseProgress;
import workbook.cli.student.ExerciseProgress;

/** Prints the exercise list, exercise headers and hints. */
public final class CourseView {
    private final ConsolePrinter console;
    private final Workbook workbook;

    public CourseView(ConsolePrinter console, Workbook workbook) {
        this.console = console;
        this.workbook = workbook;
    }

    public void printExerciseList(CourseProgress progress) {
        groupByModule(progress).forEach(this::printModule);
    }

    /** If the list exceeds {@code maxRows}, collapses each module except {@code currentModule} to one line. */
    public void printExerciseList(CourseProgress progress, CourseModule currentModule, int maxRows) {
        Map<CourseModule, List<ExerciseProgress>> modules = groupByModule(progress);
        boolean fits = modules.size() + progress.entries().size() <= maxRows;
        modules.forEach((module, entries) -> {
            if (fits || module.equals(currentModule)) {
                printModule(module, entries);
            } else {
                long doneCount =
                        entries.stream().filter(ExerciseProgress::isDone).count();
                console.printRow(Style.BOLD, formatTitle(module), doneCount + " of " + entries.size() + " done");
            }
        });
    }

    public void printExerciseHeader(ExerciseSpec exercise) {
        console.printRow(Style.BOLD, exercise.formatLabel(), "about " + exercise.minutes() + " minutes");
        console.printVerbatim(
                Style.PLAIN,
                "Read "
                        + FileOperations.toRelativePath(
                                workbook.getRoot(), exercise.module().getLessonFile()));
        exercise.files().forEach(file -> console.printVerbatim(Style.PLAIN, "Edit " + file));
    }

    public void printHints(ExerciseSpec exercise, int step, List<String> revealedHints) {
        console.printWrapped(
                Style.BOLD,
                exercise.id() + ", step " + step + ": " + exercise.getStep(step).title());
        int total = exercise.getStep(step).hints().size();
        for (int i = 0; i < revealedHints.size(); i++) {
            console.printWrapped(Style.WARNING, "Hint " + (i + 1) + " of " + total);
            console.printWrapped(revealedHints.get(i).strip().indent(2).stripTrailing());
        }
        String end = total == 0 ? "This hand-out has no hints." : "No more hints for this step.";
        console.printWrapped(Style.DIM, revealedHints.size() < total ? "Repeat the command for the next hint." : end);
    }

    private static Map<CourseModule, List<ExerciseProgress>> groupByModule(CourseProgress progress) {
        return progress.entries().stream()
                .collect(Collectors.groupingBy(
                        entry -> entry.exercise().module(), LinkedHashMap::new, Collectors.toList()));
    }

    private void printModule(CourseModule module, List<ExerciseProgress> entries) {
        console.printWrapped(Style.BOLD, formatTitle(module));
        entries.forEach(this::printExerciseRow);
    }

    private String formatTitle(CourseModule module) {
        return module.getNumber() + " " + workbook.getTitle(module);
    }

    private void printExerciseRow(ExerciseProgress entry) {
        ExerciseSpec exercise = entry.exercise();
        boolean failing = entry.status() == ExerciseProgress.Status.FAILING;
        Style style = switch (entry.status()) {
            case TODO -> Style.PLAIN;
            case PASSED -> Style.SUCCESS;
            case BORROWED, BLOCKED -> Style.WARNING;
            case FAILING, BROKEN -> Style.ERROR;
        };
        console.printRow(
                style,
                "  %-6s%s".formatted(exercise.id() + (exercise.core() ? "" : "*"), exercise.title()),
                entry.status().toLabel() + (failing ? " at step " + entry.step() : ""));
    }
}
