package workbook.cli.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.check.CheckRequest;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.files.FileOperations;
import workbook.cli.handout.Autograder;
import workbook.cli.handout.HandoutSelection;
import workbook.cli.handout.HandoutWriter;
import workbook.cli.source.HandoutModule;
import workbook.cli.source.SourceVariants;
import workbook.kit.InvalidInputException;

@Command(name = "handout", description = "For instructors: create a student hand-out or a Gradescope autograder.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class HandoutCommand extends Subcommand {
    private static final int MAX_HINTS = 3;

    @Parameters(paramLabel = "DIR", description = "The output directory, or a file that ends in .zip.")
    private Path target;

    @Option(names = "--modules", split = ",", paramLabel = "NN", description = "The modules to hand out (all).")
    private List<String> modules = new ArrayList<>();

    @Option(names = "--solved", split = ",", paramLabel = "NN", description = "Modules to hand out solved.")
    private List<String> solved = new ArrayList<>();

    @Option(names = "--release", split = ",", paramLabel = "NN", description = "Modules whose reference is included.")
    private List<String> released = new ArrayList<>();

    @Option(names = "--core", description = "Hand out the starred exercises solved.")
    private boolean coreOnly;

    @Option(names = "--hints", paramLabel = "N", description = "How many of each step's hints to keep, 0 to 3 (3).")
    private int hintCount = MAX_HINTS;

    @Option(names = "--gradescope", description = "Create the autograder for this hand-out instead.")
    private boolean gradescope;

    @Option(names = "--only", split = ",", paramLabel = "ID|NN", description = "What the autograder grades.")
    private List<String> selectors = new ArrayList<>();

    @Option(names = "--seed", paramLabel = "N", description = "The autograder's initial seed.")
    private @Nullable Long seed;

    @Override
    public Integer call() {
        SourceVariants variants = new SourceVariants(getWorkbook());
        variants.requireInstructorCopy();
        getWorkbook().getModules().forEach(variants::requireReference);
        if (hintCount < 0 || hintCount > MAX_HINTS) {
            throw new InvalidInputException("--hints must be from 0 to " + MAX_HINTS);
        }
        FileOperations.requireCreatable(target);
        List<String> moduleNumbers =
                Stream.of(modules, solved, released).flatMap(List::stream).toList();
        HandoutSelection selection = new HandoutSelection(
                modules.isEmpty() ? getWorkbook().getModules() : resolveModules(moduleNumbers),
                resolveModules(solved),
                resolveModules(released),
                coreOnly,
                hintCount);
        if (gradescope) {
            writeAutograder(selection);
        } else if (seed != null || !selectors.isEmpty()) {
            throw new InvalidInputException("--only and --seed are for --gradescope");
        } else {
            writeHandout(selection);
        }
        return WorkbookCommand.SUCCESS;
    }

    private void writeHandout(HandoutSelection selection) {
        selection.requireModuleDependencies(getWorkbook());
        boolean overwritesHandout = HandoutModule.isHandout(target);
        new HandoutWriter(getWorkbook(), selection).writeHandout(target, getConsole()::printWrapped);
        printSummary(selection.getAssignedExercises(getWorkbook()), "to solve");
        getConsole().printWrapped("Leak check passed: it contains only the solutions that you selected.");
        List<String> needed = selection.findRequiredStarredExercises(getWorkbook()).stream()
                .map(ExerciseSpec::id)
                .toList();
        if (!needed.isEmpty()) {
            getConsole()
                    .printWrapped(
                            ConsolePrinter.Style.WARNING,
                            "Core exercises need the starred " + String.join(", ", needed)
                                    + ", which students must also solve. --core hands out starred exercises solved.");
        }
        if (overwritesHandout) {
            getConsole()
                    .printWrapped("The directory already had a hand-out. Its other files were kept and not checked.");
        }
    }

    private void writeAutograder(HandoutSelection selection) {
        List<ExerciseSpec> graded = new ArrayList<>(selection.getAssignedExercises(getWorkbook()));
        graded.retainAll(getWorkbook().selectAllMatching(selectors));
        if (graded.isEmpty()) {
            throw new InvalidInputException("these options leave no exercise to grade");
        }
        Autograder.writeZip(getWorkbook(), graded, seed == null ? CheckRequest.DEFAULT_SEED : seed, target);
        printSummary(graded, "to grade");
        if (!selectors.isEmpty()) {
            graded.forEach(exercise -> getConsole().printWrapped("  " + exercise.formatLabel()));
        }
        getConsole().printWrapped("It contains the reference solutions. Upload it to Gradescope only.");
    }

    private void printSummary(List<ExerciseSpec> exercises, String purpose) {
        int points = exercises.stream().mapToInt(ExerciseSpec::points).sum();
        getConsole().printVerbatim(ConsolePrinter.Style.SUCCESS, "Wrote " + target);
        getConsole().printWrapped("Exercises " + purpose + ": " + exercises.size() + ", for " + points + " points.");
    }

    /** Returns the distinct modules with the given {@code numbers}, in course order. */
    private List<CourseModule> resolveModules(List<String> numbers) {
        List<CourseModule> resolved =
                numbers.stream().map(getWorkbook()::getModule).toList();
        return getWorkbook().getModules().stream().filter(resolved::contains).toList();
    }
}
