package workbook.cli.selfcheck;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRequest;
import workbook.cli.check.CheckRequest.Mode;
import workbook.cli.check.CheckResult;
import workbook.cli.check.CheckRunner;
import workbook.cli.source.AnnotatedSolution;
import workbook.cli.source.MarkedRegion;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;
import workbook.cli.testjvm.TestFailure;
import workbook.kit.InvalidInputException;

/** Checks 2 to 5, which run the tests of one exercise. Not thread-safe. */
final class ExerciseTestCheck {
    private static final int MIN_WRONG_ANSWERS = 3;
    private static final int MAX_MESSAGE_LINES = 12;

    private final Workbook workbook;
    private final SourceVariants variants;
    private final CheckRunner checkRunner;
    private final ExerciseSpec exercise;
    private final Findings findings;
    private final Selfcheck.SeedRange seeds;

    ExerciseTestCheck(
            Workbook workbook,
            CheckRunner checkRunner,
            ExerciseSpec exercise,
            Findings findings,
            Selfcheck.SeedRange seeds) {
        this.workbook = workbook;
        this.variants = new SourceVariants(workbook);
        this.checkRunner = checkRunner;
        this.exercise = exercise;
        this.findings = findings;
        this.seeds = seeds;
    }

    void runChecks() {
        int previousFailureCount = findings.getFailedChecks().size();
        findings.runCheck(3, "the tests pass with this and all earlier exercises solved", problems -> {
            List<ExerciseSpec> course = workbook.getExercises(_ -> {});
            expectPass(patchStarters(course.subList(0, course.indexOf(exercise) + 1)), seeds.first(), problems);
        });
        // If the reference solution fails, the remaining checks would only repeat that failure.
        if (findings.getFailedChecks().size() == previousFailureCount) {
            checkPrerequisites();
            checkStepOrder();
            checkAnswerVariants();
        }
    }

    private void checkPrerequisites() {
        findings.runCheck(3, "the tests pass with only the prerequisites solved", problems -> {
            expectPass(patchStarters(workbook.getWithPrerequisites(exercise)), seeds.first(), problems);
        });
        for (String id : exercise.prerequisites()) {
            findings.runCheck(3, "the tests require the prerequisite " + id, problems -> {
                ExerciseSpec prerequisite = workbook.getExercise(id);
                SourceSelection selection = SourceSelection.of(
                        variants::readReference,
                        new SourceSelection.Patch(prerequisite.module(), variants.getStarter(prerequisite)));
                CheckResult result = runCheck(selection, seeds.first());
                if (result.findFirstFailure().isEmpty()) {
                    problems.add("with the starter of " + id + ", " + formatOutcome(result));
                }
            });
        }
    }

    private void checkStepOrder() {
        findings.runCheck(2, "the starter fails every step, and no other exercise blocks it", problems -> {
            SourceSelection selection = patchReference(variants.getStarter(exercise));
            CheckResult result = checkRunner.runCheck(
                    new CheckRequest(exercise, selection, seeds.first(), Mode.FIRST_FAILURE_OF_EACH_STEP));
            if (!result.compileErrors().isEmpty()) {
                problems.add(formatOutcome(result));
                return;
            }
            for (ExerciseSpec.Step step : exercise.steps()) {
                Optional<CheckResult.FailedTest> failed = result.getFailures().stream()
                        .filter(failure -> failure.step() == step.number())
                        .findFirst();
                if (failed.filter(ExerciseTestCheck::isOwnFailure).isEmpty()) {
                    problems.add(
                            failed.map(ExerciseTestCheck::formatOutcome).orElse("step " + step.number() + " passes"));
                }
            }
        });
        for (ExerciseSpec.Step step :
                exercise.steps().subList(1, exercise.steps().size())) {
            int solvedStepCount = step.number() - 1;
            findings.runCheck(
                    2,
                    "solved up to step " + solvedStepCount + ", the tests first fail at step " + step.number(),
                    problems -> {
                        SourceSelection selection =
                                patchReference(variants.renderSolvedUpTo(solvedStepCount, exercise));
                        CheckResult result = checkRunner.runCheck(new CheckRequest(
                                exercise, selection, seeds.first(), Mode.FIRST_FAILURE, step.number()));
                        if (result.findFirstFailure()
                                .filter(failed -> failed.step() == step.number() && isOwnFailure(failed))
                                .isEmpty()) {
                            problems.add(formatOutcome(result));
                        }
                    });
        }
    }

    private void checkAnswerVariants() {
        AnswerVariants answers;
        try {
            answers = AnswerVariants.load(exercise);
        } catch (InvalidInputException inputError) {
            findings.runCheck(
                    4, "the answers file is valid", problems -> problems.add(String.valueOf(inputError.getMessage())));
            return;
        }
        findings.runCheck(4, "there are at least " + MIN_WRONG_ANSWERS + " wrong answers", problems -> {
            long distinctCount = answers.wrong().stream()
                    .map(AnswerVariants.Answer::regions)
                    .distinct()
                    .count();
            if (distinctCount < MIN_WRONG_ANSWERS) {
                problems.add("distinct wrong answers: " + distinctCount);
            }
        });
        for (AnswerVariants.Answer wrong : answers.wrong()) {
            findings.runCheck(
                    4,
                    "the tests reject '" + wrong.name() + "' with a message containing '" + wrong.expectedMessage()
                            + "'",
                    problems -> {
                        SourceSelection selection = patchReference(renderAnswer(wrong));
                        streamSeeds()
                                .mapToObj(seed -> runCheck(selection, seed))
                                .filter(result -> !isDetected(result, wrong))
                                .findFirst()
                                .ifPresent(result -> problems.add(formatOutcome(result)));
                    });
        }
        findings.runCheck(5, "there is an alternative right answer, or a reason for having none", problems -> {
            if (answers.right().isEmpty() && !answers.singleDesign()) {
                problems.add("add a [[right]] answer, or one-design = \"REASON\"");
            }
        });
        for (AnswerVariants.Answer right : answers.right()) {
            findings.runCheck(5, "the tests accept '" + right.name() + "'", problems -> {
                SourceSelection selection = patchReference(renderAnswer(right));
                streamSeeds()
                        .takeWhile(seed -> problems.isEmpty())
                        .forEach(seed -> expectPass(selection, seed, problems));
            });
        }
    }

    private List<SourceFile> renderAnswer(AnswerVariants.Answer answer) {
        List<AnnotatedSolution> references = variants.readReference(exercise);
        List<String> names = references.stream()
                .flatMap(file -> file.getRegions().stream())
                .map(MarkedRegion::name)
                .toList();
        if (answer.regions().isEmpty() || !names.containsAll(answer.regions().keySet())) {
            throw new InvalidInputException(
                    "the answer replaces " + answer.regions().keySet() + ", but the regions are " + names);
        }
        return references.stream()
                .map(file -> file.renderAnswer(answer.regions(), answer.imports()))
                .toList();
    }

    private LongStream streamSeeds() {
        return LongStream.range(0, seeds.count()).map(offset -> seeds.first() + offset);
    }

    private SourceSelection patchReference(List<SourceFile> files) {
        return SourceSelection.of(variants::readReference, new SourceSelection.Patch(exercise.module(), files));
    }

    /** Selects the reference solution for {@code solvedExercises} and the starter for every other exercise. */
    private SourceSelection patchStarters(List<ExerciseSpec> solvedExercises) {
        List<CourseModule> visibleModules = workbook.getModulesWithDependencies(exercise.module());
        List<ExerciseSpec> visible = solvedExercises.stream()
                .filter(spec -> visibleModules.contains(spec.module()))
                .toList();
        return new SourceSelection(
                variants::getStarters, SourceSelection.createPatches(visible, variants::renderSolution));
    }

    private CheckResult runCheck(SourceSelection selection, long seed) {
        return checkRunner.runCheck(new CheckRequest(exercise, selection, seed, Mode.FIRST_FAILURE));
    }

    private void expectPass(SourceSelection selection, long seed, List<String> problems) {
        CheckResult result = runCheck(selection, seed);
        if (!result.hasPassed()) {
            problems.add(formatOutcome(result));
        }
    }

    private static boolean isOwnFailure(CheckResult.FailedTest failed) {
        return failed.failure().kind() != TestFailure.Kind.BLOCKED;
    }

    private static boolean isDetected(CheckResult result, AnswerVariants.Answer wrong) {
        return result.findFirstFailure()
                .filter(failed -> normalizeText(
                                failed.test() + " " + failed.failure().message())
                        .contains(normalizeText(wrong.expectedMessage())))
                .isPresent();
    }

    private static String normalizeText(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    }

    static String formatOutcome(CheckResult result) {
        if (!result.compileErrors().isEmpty()) {
            var error = result.compileErrors().get(0);
            return "the code does not compile: " + error.formatSummary() + "\n  "
                    + error.source().strip();
        }
        return result.findFirstFailure().map(ExerciseTestCheck::formatOutcome).orElse("every test passes")
                + (result.seed() == CheckRequest.DEFAULT_SEED ? "" : "\n(seed " + result.seed() + ")");
    }

    private static String formatOutcome(CheckResult.FailedTest failed) {
        return "step " + failed.step() + " fails in '" + failed.test() + "':\n"
                + failed.failure().message().lines().limit(MAX_MESSAGE_LINES).collect(Collectors.joining("\n"));
    }
}
