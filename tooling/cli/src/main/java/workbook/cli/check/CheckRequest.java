package workbook.cli.check;

import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.ExerciseSpec;

/** A request to run the tests of {@code exercise} on {@code sources}, from step 1 to {@code lastStep}. */
public record CheckRequest(ExerciseSpec exercise, SourceSelection sources, long seed, Mode mode, int lastStep) {
    /** The default seed, which Maven and IDEs also use. */
    public static final long DEFAULT_SEED = 1;

    /** Which tests run after a failure. */
    public enum Mode {
        FIRST_FAILURE,
        FIRST_FAILURE_OF_EACH_STEP,
        /** Runs every test, except the rest of a step in which a test hangs or terminates the JVM. */
        ALL_TESTS
    }

    public CheckRequest(ExerciseSpec exercise, SourceSelection sources, long seed, Mode mode) {
        this(exercise, sources, seed, mode, exercise.steps().size());
    }
}
