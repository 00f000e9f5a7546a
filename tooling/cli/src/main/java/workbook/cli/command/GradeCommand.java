package workbook.cli.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.check.CheckRequest;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.console.ProgressBar;
import workbook.cli.files.FileOperations;
import workbook.cli.grade.GradeOutputDirectory;
import workbook.cli.grade.Grader;
import workbook.cli.grade.SubmissionGrade;
import workbook.cli.grade.SubmissionSource;
import workbook.cli.source.SourceVariants;
import workbook.kit.ErrorLine;
import workbook.kit.InvalidInputException;

@Command(name = "grade", description = "For instructors: grade directories, zips and Java files.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class GradeCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "SUBMISSION", description = "A directory, zip or .java file per student.")
    private List<Path> submissions;

    @Option(names = "--output", required = true, paramLabel = "DIR", description = "The output directory.")
    private Path output;

    @Option(names = "--only", split = ",", paramLabel = "ID|NN", description = "What to grade (everything).")
    private List<String> selectors = new ArrayList<>();

    @Option(names = "--core", description = "Exclude the starred exercises.")
    private boolean coreOnly;

    @Option(names = "--seed", paramLabel = "N", description = "The initial seed of every randomized test.")
    private long seed = CheckRequest.DEFAULT_SEED;

    @Option(names = "--gradescope", hidden = true, description = "Also write results.json for the first submission.")
    private boolean gradescope;

    @Override
    public Integer call() {
        new SourceVariants(getWorkbook()).requireInstructorCopy();
        List<ExerciseSpec> exercises = getWorkbook().selectAllMatching(selectors).stream()
                .filter(exercise -> exercise.core() || !coreOnly)
                .toList();
        if (exercises.isEmpty()) {
            throw new InvalidInputException("these options leave no exercise to grade");
        }
        List<SubmissionSource> sources = SubmissionSource.fromPaths(submissions);
        FileOperations.requireCreatable(output.resolve("grades.csv"));
        Grader grader = new Grader(getWorkbook(), exercises, seed);
        GradeOutputDirectory outputDirectory = new GradeOutputDirectory(output, exercises, seed);

        if (!selectors.isEmpty()) {
            // PowerShell passes an unquoted 3.10 in a list as 3.1, so show what the ids resolved to.
            exercises.forEach(exercise -> getConsole().printWrapped("Grading " + exercise.formatLabel()));
        }
        ProgressBar bar = new ProgressBar(getConsole(), getEnvironment().interactive(), sources.size());
        List<SubmissionGrade> allGrades =
                grader.gradeSubmissions(sources, grades -> bar.reportCompleted(grades.name(), grades.formatScore()));
        getWorkbook().runWithLock(() -> {
            outputDirectory.writeReports(allGrades, gradescope);
            return outputDirectory;
        });

        allGrades.stream()
                .flatMap(grades ->
                        grades.getWarnings().stream().map(warning -> ErrorLine.PREFIX + grades.name() + ": " + warning))
                .forEach(line -> getEnvironment().err().printVerbatim(ConsolePrinter.Style.PLAIN, line));
        getConsole().printWrapped("Checks run: " + grader.getCheckCount() + ". All other results were cached.");
        getConsole()
                .printVerbatim(
                        ConsolePrinter.Style.SUCCESS, "Wrote grades.csv, report.html and feedback/ in " + output);
        return WorkbookCommand.SUCCESS;
    }
}
