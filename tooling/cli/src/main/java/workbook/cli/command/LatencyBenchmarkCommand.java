package workbook.cli.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRunner;
import workbook.cli.console.ConsolePrinter.Style;
import workbook.cli.files.FileOperations;
import workbook.cli.files.ShutdownGuard;
import workbook.cli.student.StudentWorkspace;
import workbook.cli.watch.LatencyBenchmark;
import workbook.kit.InvalidInputException;
import workbook.kit.storage.TempDirectory;

@Command(name = "stopwatch", description = "For authors: compare the latency of watch and mvn -o test.")
final class LatencyBenchmarkCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID|NN|all", description = "What to time (all).")
    private String selector = "all";

    @Option(names = "--no-maven", description = "Time only the watch loop.")
    private boolean noMaven;

    @Override
    public Integer call() {
        if (getWorkbook().selectExercises(selector).isEmpty()) {
            throw new InvalidInputException("there is no exercise in " + selector);
        }
        // On Ctrl-C, the shutdown hooks stop the tests and wait until the copy is deleted.
        return ShutdownGuard.runGuarded(this::runOnTemporaryCopy);
    }

    private int runOnTemporaryCopy() throws IOException {
        try (TempDirectory directory = TempDirectory.create()) {
            copySources(getWorkbook().getRoot(), directory.getPath());
            Workbook copy = new Workbook(directory.getPath());
            copy.getExercises(error -> {}).forEach(new StudentWorkspace(copy)::skipExercise);
            measureExercises(
                    new LatencyBenchmark(
                            copy, new CheckRunner(copy, getEnvironment().testJvmPool())),
                    copy.selectExercises(selector));
            return WorkbookCommand.SUCCESS;
        } catch (InterruptedException e) {
            throw new CancellationException();
        }
    }

    private void measureExercises(LatencyBenchmark benchmark, List<ExerciseSpec> exercises)
            throws IOException, InterruptedException {
        List<Double> watchLatencies = new ArrayList<>();
        List<Double> mavenLatencies = new ArrayList<>();
        getConsole().printRow(Style.BOLD, "From save to result", noMaven ? "watch" : "watch      maven   ratio");
        if (!noMaven) {
            benchmark.prepareMaven(exercises.get(0));
        }
        for (ExerciseSpec exercise : exercises) {
            double watchSeconds = benchmark.measureWatchSeconds(exercise);
            double mavenSeconds = noMaven ? 0 : benchmark.measureMavenSeconds(exercise);
            getConsole().printRow(Style.PLAIN, exercise.formatLabel(), formatTimings(watchSeconds, mavenSeconds));
            watchLatencies.add(watchSeconds);
            mavenLatencies.add(mavenSeconds);
        }
        getConsole()
                .printRow(
                        Style.BOLD,
                        "Median",
                        formatTimings(
                                LatencyBenchmark.computeMedian(watchLatencies),
                                LatencyBenchmark.computeMedian(mavenLatencies)));
    }

    private String formatTimings(double watch, double maven) {
        return String.format(Locale.ROOT, "%.2f s", watch)
                + (noMaven ? "" : String.format(Locale.ROOT, " %8.2f s %7.1f", maven, maven / watch));
    }

    private static void copySources(Path from, Path to) throws IOException {
        for (Path entry : FileOperations.listDirectory(from)) {
            Path target = to.resolve(FileOperations.getFileName(entry));
            if (!Files.isDirectory(entry)) {
                Files.copy(entry, target);
            } else if (!List.of(".git", ".workbook", "target").contains(FileOperations.getFileName(entry))) {
                copySources(entry, Files.createDirectory(target));
            }
        }
    }
}
