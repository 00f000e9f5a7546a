package workbook.cli.command;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import tools.jackson.databind.json.JsonMapper;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRunner;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.student.StudentChecker;
import workbook.cli.upgrade.WorkspaceUpgrade;
import workbook.kit.InvalidInputException;

/** Base class of all subcommands. {@link #call} returns the exit code. */
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    @SuppressWarnings("NullAway.Init") // picocli sets it
    private WorkbookCommand parent;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private boolean upgradeChecked;

    final ProcessEnvironment getEnvironment() {
        return parent.getEnvironment();
    }

    final Workbook getWorkbook() {
        return parent.getWorkbook();
    }

    final ConsolePrinter getConsole() {
        return getEnvironment().out();
    }

    final CheckRunner createCheckRunner() {
        return new CheckRunner(getWorkbook(), getEnvironment().testJvmPool());
    }

    final StudentChecker createStudentChecker() {
        requireUpgradedFiles();
        return new StudentChecker(getWorkbook(), createCheckRunner());
    }

    /**
     * Returns the exercise {@code id}. If {@code id} is null, returns the next unsolved exercise, or else the last one.
     */
    final ExerciseSpec getExerciseOrNext(@Nullable String id) {
        if (id != null) {
            return getWorkbook().getExercise(id);
        }
        return createStudentChecker()
                .getCourseProgress()
                .findNextExercise()
                .or(() ->
                        getWorkbook().selectExercises("all").reversed().stream().findFirst())
                .orElseThrow(() -> new InvalidInputException("no exercises.toml in this workbook lists an exercise"));
    }

    /**
     * Throws if the student's files need {@code upgrade}. Call it before using them; only the first call reads them.
     */
    final void requireUpgradedFiles() {
        if (!upgradeChecked) {
            new WorkspaceUpgrade(getWorkbook()).requireUpgradedFiles();
            upgradeChecked = true;
        }
    }

    final void printCodeSource(boolean useStudentCode) {
        printCodeSource(getConsole(), useStudentCode);
    }

    static void printCodeSource(ConsolePrinter console, boolean useStudentCode) {
        console.printWrapped(
                ConsolePrinter.Style.DIM, useStudentCode ? "Using your code." : "Using the reference solutions.");
    }

    final void printJson(Object value) {
        getConsole()
                .getWriter()
                .println(new JsonMapper().writerWithDefaultPrettyPrinter().writeValueAsString(value));
        getConsole().getWriter().flush();
    }
}
