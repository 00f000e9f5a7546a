package workbook.cli.student;

import java.nio.file.Path;
import java.util.List;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;

/** Reveals a step's hints one at a time. Each revealed hint is recorded as an empty marker file. */
public final class HintStore {
    private final Workbook workbook;

    public HintStore(Workbook workbook) {
        this.workbook = workbook;
    }

    /** Returns the hints of {@code step} that were already revealed, plus the next one if it exists. */
    public List<String> revealNextHint(ExerciseSpec exercise, int step) {
        List<String> hints = exercise.getStep(step).hints();
        Path revealedDirectory = workbook.resolveStatePath("hints").resolve(exercise.id() + "-" + step);
        int count = Math.min(FileOperations.listDirectory(revealedDirectory).size() + 1, hints.size());
        FileOperations.writeAtomically(revealedDirectory.resolve(Integer.toString(count)), "");
        return hints.subList(0, count);
    }
}
