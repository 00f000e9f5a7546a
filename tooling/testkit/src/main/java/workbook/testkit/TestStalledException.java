package workbook.testkit;

/** Reports that a {@link Watchdog} timeout expired. */
final class TestStalledException extends Exception {
    private static final long serialVersionUID = 1L;

    private final ExerciseFailedError.Kind kind;

    TestStalledException(ExerciseFailedError.Kind kind, String report) {
        super(report, null, false, false);
        this.kind = kind;
    }

    ExerciseFailedError.Kind getKind() {
        return kind;
    }
}
