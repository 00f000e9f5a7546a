package workbook.cli.student;

import java.util.Locale;
import workbook.cli.catalogue.ExerciseSpec;

/**
 * A student's progress in one exercise.
 *
 * @param step the first step that does not pass, or the last step if all pass
 */
public record ExerciseProgress(ExerciseSpec exercise, Status status, int step) {
    public enum Status {
        /** The files are the unmodified starter. */
        TODO,
        FAILING,
        /** The files cannot be read or compiled. */
        BROKEN,
        /** A prerequisite is not implemented or does not compile. */
        BLOCKED,
        PASSED,
        /** The tests pass with the reference solution, applied by {@code skip} or by the hand-out. */
        BORROWED;

        public String toLabel() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public boolean isDone() {
        return status == Status.PASSED || status == Status.BORROWED;
    }
}
