package workbook.cli.command;

import java.io.IOException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.student.CourseProgress;
import workbook.cli.watch.PlainDisplay;
import workbook.cli.watch.TerminalDisplay;
import workbook.cli.watch.WatchDisplay;
import workbook.cli.watch.WatchLoop;
import workbook.cli.watch.WatchView;

@Command(name = "watch", description = "Check an exercise on every save.")
final class WatchCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "An exercise (your next).")
    private @Nullable String id;

    @Option(names = "--once", description = "Check once and exit.")
    private boolean once;

    @Override
    public Integer call() throws IOException, InterruptedException {
        ExerciseSpec exercise = getExerciseOrNext(id);
        CourseProgress progress = createStudentChecker().getCourseProgress();
        if (once) {
            WatchView view = WatchView.fromCheck(createStudentChecker(), exercise);
            view.render(getConsole(), getWorkbook(), progress.withEntry(view.exerciseProgress()));
            getConsole().printWrapped("On every save: ./workbook watch    Hint: ./workbook hint " + exercise.id());
        } else if (getEnvironment().interactive()) {
            try (Terminal terminal = TerminalBuilder.builder().dumb(true).build();
                    TerminalDisplay display = new TerminalDisplay(terminal, ConsolePrinter.isColorAllowed())) {
                runWatchLoop(display, exercise, progress);
            }
        } else {
            runWatchLoop(new PlainDisplay(getConsole(), getEnvironment().in()), exercise, progress);
        }
        return WorkbookCommand.SUCCESS;
    }

    private void runWatchLoop(WatchDisplay display, ExerciseSpec initialExercise, CourseProgress progress)
            throws IOException, InterruptedException {
        new WatchLoop(getWorkbook(), createCheckRunner(), display, initialExercise, progress).run();
    }
}
