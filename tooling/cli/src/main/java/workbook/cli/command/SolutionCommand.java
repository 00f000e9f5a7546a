package workbook.cli.command;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.console.ConsolePrinter.Style;
import workbook.cli.files.FileOperations;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;

@Command(name = "solution", description = "Show how the reference differs from your files.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class SolutionCommand extends Subcommand {
    private static final int CONTEXT_LINES = 3;

    @Parameters(paramLabel = "ID", description = "An exercise.")
    private String id;

    @Option(names = "--yes", description = "Do not ask for confirmation if the exercise is unsolved.")
    private boolean skipConfirmation;

    @Override
    public Integer call() throws IOException {
        ExerciseSpec exercise = getWorkbook().getExercise(id);
        List<SourceFile> solution = new SourceVariants(getWorkbook()).renderSolution(exercise);
        if (!skipConfirmation && !createStudentChecker().getProgress(exercise).isDone()) {
            getConsole().printWrapped(exercise.id() + " does not pass yet. Show the solution anyway? [y/N]");
            String reply = getEnvironment().in().readLine();
            if (reply == null || !reply.strip().matches("(?i)y(es)?")) {
                getConsole().printWrapped("Not shown. Try a hint: ./workbook hint " + exercise.id());
                return WorkbookCommand.FAILURE;
            }
        }
        solution.forEach(this::printDiff);
        return WorkbookCommand.SUCCESS;
    }

    private void printDiff(SourceFile reference) {
        Path file = getWorkbook().getRoot().resolve(reference.path());
        List<String> studentLines = Files.exists(file)
                ? SourceFile.decode(FileOperations.readBytes(file)).lines().toList()
                : List.of();
        List<String> diff = UnifiedDiffUtils.generateUnifiedDiff(
                "yours/" + reference.path(),
                "reference/" + reference.path(),
                studentLines,
                DiffUtils.diff(studentLines, reference.text().lines().toList()),
                CONTEXT_LINES);
        if (diff.isEmpty()) {
            getConsole().printWrapped(reference.path() + " is the same as the reference.");
        }
        for (String line : diff) {
            getConsole()
                    .printVerbatim(
                            line.startsWith("+") ? Style.SUCCESS : line.startsWith("-") ? Style.ERROR : Style.PLAIN,
                            line);
        }
    }
}
