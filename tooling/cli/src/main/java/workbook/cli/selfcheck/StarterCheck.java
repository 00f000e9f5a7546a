package workbook.cli.selfcheck;

import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;
import workbook.cli.student.StudentWorkspace;

/** Check 1: the committed starters equal those generated from the reference solution. Also regenerates them. */
public final class StarterCheck {
    private final Workbook workbook;
    private final SourceVariants variants;

    public StarterCheck(Workbook workbook) {
        this.workbook = workbook;
        this.variants = new SourceVariants(workbook);
    }

    /** Regenerates a stale starter, after a backup of the existing files. Returns whether it was stale. */
    public boolean writeStarter(ExerciseSpec exercise) {
        variants.requireReference(exercise.module());
        boolean stale = !variants.matchesStudentFiles(variants.getStarter(exercise));
        if (stale) {
            new StudentWorkspace(workbook).resetExercise(exercise);
        }
        return stale;
    }

    void checkStarter(ExerciseSpec exercise, Findings findings) {
        String advice = ". Run ./workbook selfcheck --write-starters "
                + exercise.module().getNumber();
        findings.runCheck(1, "the starter is up to date", problems -> {
            for (SourceFile starter : variants.getStarter(exercise)) {
                if (!Files.exists(workbook.getRoot().resolve(starter.path()))) {
                    problems.add(starter.path() + " is missing" + advice);
                } else if (!variants.matchesStudentFiles(List.of(starter))) {
                    problems.add(starter.path() + ":" + findFirstDifferingLine(starter)
                            + " differs from the generated starter" + advice);
                }
            }
        });
    }

    private long findFirstDifferingLine(SourceFile starter) {
        String actual = FileOperations.readText(workbook.getRoot().resolve(starter.path()));
        int mismatchIndex = Arrays.mismatch(actual.toCharArray(), starter.text().toCharArray());
        return 1 + actual.chars().limit(mismatchIndex).filter(c -> c == '\n').count();
    }
}
