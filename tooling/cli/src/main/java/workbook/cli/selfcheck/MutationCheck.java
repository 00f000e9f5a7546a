package workbook.cli.selfcheck;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import workbook.cli.build.ClassPathBuilder;
import workbook.cli.build.CompilationException;
import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRequest;
import workbook.cli.check.CheckResult;
import workbook.cli.check.CheckRunner;
import workbook.cli.mutation.Mutant;
import workbook.cli.mutation.Mutator;
import workbook.cli.source.AnnotatedSolution;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;

/** Check 7: the tests of one exercise kill every mutant that is not listed as equivalent. Not thread-safe. */
final class MutationCheck {
    private static final int CHECK_NUMBER = 7;

    private final Workbook workbook;
    private final SourceVariants variants;
    private final CheckRunner checkRunner;
    private final ExerciseSpec exercise;
    private final long seed;

    MutationCheck(Workbook workbook, CheckRunner checkRunner, ExerciseSpec exercise, long seed) {
        this.workbook = workbook;
        this.variants = new SourceVariants(workbook);
        this.checkRunner = checkRunner;
        this.exercise = exercise;
        this.seed = seed;
    }

    /** Runs the mutants whose ids start with {@code idPrefix}. */
    void runChecks(String idPrefix, Findings findings) {
        Set<String> equivalentIds = new TreeSet<>();
        List<Mutant> mutants = new ArrayList<>();
        findings.runCheck(CHECK_NUMBER, "the answers file is valid, and the reference solution passes", problems -> {
            AnswerVariants.load(exercise).equivalent().forEach(entry -> equivalentIds.add(entry.id()));
            CheckResult result = runTests(readReference());
            if (result.hasPassed()) {
                mutants.addAll(createMutants());
            } else {
                problems.add(ExerciseTestCheck.formatOutcome(result));
            }
        });
        if (!findings.getFailedChecks().isEmpty()) {
            return;
        }
        mutants.removeIf(mutant -> !mutant.id().startsWith(idPrefix));
        equivalentIds.removeIf(id -> !id.startsWith(idPrefix));
        if (mutants.isEmpty() && !idPrefix.isEmpty()) {
            findings.runCheck(CHECK_NUMBER, "a mutant matches --mutant", problems -> problems.add(idPrefix));
        }
        for (Mutant mutant : mutants) {
            CheckResult result = runTests(readReference().stream()
                    .map(file -> file.equals(mutant.original()) ? mutant.mutated() : file)
                    .toList());
            if (result.compileErrors().isEmpty()) {
                checkResult(mutant, equivalentIds.remove(mutant.id()), result, findings);
            }
        }
        for (String id : equivalentIds) {
            findings.runCheck(
                    CHECK_NUMBER,
                    "the equivalent mutant " + id + " exists",
                    problems -> problems.add("remove its [[equivalent]] entry from " + exercise.id() + ".toml"));
        }
    }

    private static void checkResult(Mutant mutant, boolean isEquivalent, CheckResult result, Findings findings) {
        String description =
                (isEquivalent ? "the tests accept the equivalent mutant " : "the tests kill ") + mutant.id();
        findings.runCheck(CHECK_NUMBER, description, problems -> {
            if (result.isStarved() || result.hasPassed() != isEquivalent) {
                problems.add(mutant.formatDiff());
                problems.add(ExerciseTestCheck.formatOutcome(result));
            }
        });
    }

    private List<Mutant> createMutants() {
        List<SourceFile> files = readReference();
        List<AnnotatedSolution> solutions = variants.readReference(exercise);
        try {
            return new ClassPathBuilder(workbook)
                    .analyze(exercise.module(), SourceSelection.of(variants::readReference), files, (task, units) -> {
                        List<Mutant> mutants = new ArrayList<>();
                        for (int index = 0; index < files.size(); index++) {
                            IntPredicate isMutableLine =
                                    exercise.debugging() ? _ -> true : solutions.get(index)::isAnswerLine;
                            mutants.addAll(
                                    Mutator.createMutants(task, units.get(index), files.get(index), isMutableLine));
                        }
                        return mutants;
                    });
        } catch (CompilationException e) {
            throw new IllegalStateException("The reference solution passed its tests, but does not compile", e);
        }
    }

    /** Returns the files with their markers, so that a mutant's line numbers match the files on disk. */
    private List<SourceFile> readReference() {
        return exercise.files().stream()
                .map(path -> new SourceFile(
                        path,
                        SourceFile.readFile(
                                        workbook.getRoot(), workbook.getRoot().resolve("solutions/" + path))
                                .text()))
                .toList();
    }

    private CheckResult runTests(List<SourceFile> files) {
        SourceSelection selection =
                SourceSelection.of(variants::readReference, new SourceSelection.Patch(exercise.module(), files));
        return checkRunner.runCheck(new CheckRequest(exercise, selection, seed, CheckRequest.Mode.FIRST_FAILURE));
    }
}
