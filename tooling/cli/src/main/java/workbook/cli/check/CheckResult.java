package workbook.cli.check;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import workbook.cli.build.CompileError;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.testjvm.TestFailure;
import workbook.cli.testjvm.TestResult;

/** The result of a check: either compile errors, or the test results in execution order. */
public record CheckResult(ExerciseSpec exercise, long seed, List<CompileError> compileErrors, List<TestResult> tests) {
    public record FailedTest(int step, String test, TestFailure failure) {}

    public boolean hasPassed() {
        return !tests.isEmpty() && findFirstFailure().isEmpty();
    }

    /** Returns whether correct code could also produce this result. An inconclusive result must not be cached. */
    public boolean isInconclusive() {
        return tests.stream().anyMatch(TestResult::isInconclusive);
    }

    public boolean isStarved() {
        return getFailures().stream().anyMatch(failed -> failed.failure().kind() == TestFailure.Kind.STARVED);
    }

    public Optional<FailedTest> findFirstFailure() {
        return getFailures().stream().findFirst();
    }

    public List<FailedTest> getFailures() {
        return tests.stream()
                .filter(test -> !test.hasPassed())
                .map(test -> new FailedTest(test.step(), test.name(), Objects.requireNonNull(test.failure())))
                .toList();
    }

    /** Returns the id of another exercise whose {@code Todo} caused the first failure. */
    public Optional<String> findBlockingExerciseId() {
        return findFirstFailure()
                .map(FailedTest::failure)
                .filter(failure -> failure.kind() == TestFailure.Kind.BLOCKED)
                .map(TestFailure::exercise);
    }
}
