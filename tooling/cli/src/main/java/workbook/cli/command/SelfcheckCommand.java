package workbook.cli.command;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRequest;
import workbook.cli.console.ConsolePrinter.Style;
import workbook.cli.selfcheck.Findings;
import workbook.cli.selfcheck.Selfcheck;
import workbook.cli.selfcheck.StarterCheck;
import workbook.cli.source.SourceVariants;
import workbook.kit.InvalidInputException;

@Command(name = "selfcheck", description = "For authors: verify the exercises and their tests.")
final class SelfcheckCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID|NN|docs", description = "What to check (everything).")
    private String selector = "all";

    @Option(names = "--write-starters", description = "Generate the starters from the reference instead.")
    private boolean writeStarters;

    @Option(names = "--mutate", description = "Check that the tests kill each mutant of the reference instead.")
    private boolean mutate;

    @Option(names = "--mutant", paramLabel = "PREFIX", description = "Run only the mutants whose ids start with this.")
    private String mutantIdPrefix = "";

    @Option(names = "--seed", paramLabel = "N", description = "The initial seed of every randomized test.")
    private long seed = CheckRequest.DEFAULT_SEED;

    @Option(
            names = "--repeat",
            paramLabel = "N",
            converter = OptionConverters.CountConverter.class,
            description = "Runs per wrong or right answer, each with the next seed.")
    private int repeatCount = 1;

    private int passedCount;
    private int failedCount;

    @Override
    public Integer call() {
        new SourceVariants(getWorkbook()).requireInstructorCopy();
        if (mutate && (writeStarters || repeatCount != 1 || selector.equals("docs"))) {
            throw new InvalidInputException(
                    "--mutate takes an exercise or a module, and no --write-starters or --repeat");
        }
        if (!mutantIdPrefix.isEmpty() && !(mutate && Workbook.isExerciseId(selector))) {
            throw new InvalidInputException("--mutant requires --mutate and one exercise");
        }
        if (writeStarters) {
            if (seed != CheckRequest.DEFAULT_SEED || repeatCount != 1 || selector.equals("docs")) {
                throw new InvalidInputException(
                        "--write-starters takes an exercise or a module, and no --seed or --repeat");
            }
            writeStarters();
            return WorkbookCommand.SUCCESS;
        }
        Selfcheck selfcheck = new Selfcheck(
                getWorkbook(),
                createCheckRunner(),
                new Selfcheck.SeedRange(seed, repeatCount),
                () -> new WorkbookCommand(getEnvironment()).createCommandLine());
        if (mutate) {
            for (ExerciseSpec exercise : getWorkbook().selectExercises(selector)) {
                new SourceVariants(getWorkbook()).requireReference(exercise.module());
                selfcheck.addMutationChecks(exercise, mutantIdPrefix);
            }
        } else if (Workbook.isExerciseId(selector)) {
            ExerciseSpec exercise = getWorkbook().getExercise(selector);
            new SourceVariants(getWorkbook()).requireReference(exercise.module());
            selfcheck.addChecks(exercise);
        } else if (!selector.equals("docs")) {
            addModules(
                    selfcheck,
                    selector.equals("all")
                            ? getWorkbook().getModules()
                            : List.of(getWorkbook().getModule(selector)));
        }
        if (!mutate && (selector.equals("all") || selector.equals("docs"))) {
            selfcheck.addDocumentationChecks();
        }
        selfcheck.run(this::printFindings);
        getConsole()
                .printWrapped(
                        failedCount == 0 ? Style.SUCCESS : Style.ERROR,
                        passedCount + " passed, " + failedCount + " failed");
        return failedCount == 0 ? WorkbookCommand.SUCCESS : WorkbookCommand.FAILURE;
    }

    private void addModules(Selfcheck selfcheck, List<CourseModule> modules) {
        // Ignore catalogue errors here, because the module-level checks report them.
        List<ExerciseSpec> validExercises = getWorkbook().getExercises(error -> {});
        for (CourseModule module : modules) {
            new SourceVariants(getWorkbook()).requireReference(module);
            selfcheck.addChecks(module);
            validExercises.stream()
                    .filter(candidate -> candidate.module().equals(module))
                    .forEach(selfcheck::addChecks);
        }
    }

    private void writeStarters() {
        StarterCheck starters = new StarterCheck(getWorkbook());
        int writtenCount = 0;
        for (ExerciseSpec exercise : getWorkbook().selectExercises(selector)) {
            if (starters.writeStarter(exercise)) {
                writtenCount++;
                exercise.files().forEach(file -> getConsole().printVerbatim(Style.PLAIN, "Wrote " + file));
            }
        }
        if (writtenCount == 0) {
            getConsole().printWrapped("The starters are up to date.");
        }
    }

    private void printFindings(Findings findings) {
        passedCount += findings.getPassedCount();
        failedCount += findings.getFailedChecks().size();
        boolean allPassed = findings.getFailedChecks().isEmpty();
        getConsole()
                .printRow(allPassed ? Style.SUCCESS : Style.ERROR, findings.getSubject(), allPassed ? "ok" : "FAILED");
        for (Findings.FailedCheck failedCheck : findings.getFailedChecks()) {
            getConsole()
                    .printWrapped(
                            Style.ERROR,
                            "  check " + failedCheck.checkNumber() + ", not true: " + failedCheck.description());
            failedCheck
                    .problems()
                    .forEach(problem ->
                            getConsole().printWrapped(problem.indent(4).stripTrailing()));
        }
    }
}
