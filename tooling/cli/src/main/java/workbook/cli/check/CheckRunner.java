package workbook.cli.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import workbook.cli.build.ClassPathBuilder;
import workbook.cli.build.CompilationException;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.cli.testjvm.TestFailure;
import workbook.cli.testjvm.TestJvmPool;
import workbook.cli.testjvm.TestResult;
import workbook.cli.testjvm.TestRunRequest;
import workbook.kit.RunFailedException;
import workbook.testkit.Seeds;
import workbook.testkit.WorkbookRoot;

/** Compiles the sources of a {@link CheckRequest} and runs its tests in a child JVM. Thread-safe. */
public final class CheckRunner {
    private static final long MIN_FREE_MEGABYTES = 10;
    private static final AtomicLong RUN_COUNTER = new AtomicLong();

    private final Workbook workbook;
    private final ClassPathBuilder builder;
    private final TestJvmPool jvmPool;

    public CheckRunner(Workbook workbook, TestJvmPool jvmPool) {
        this.workbook = workbook;
        this.builder = new ClassPathBuilder(workbook);
        this.jvmPool = jvmPool;
    }

    /** Runs the check. Throws {@code CancellationException} if {@link #cancelChecks} is called meanwhile. */
    public CheckResult runCheck(CheckRequest request) {
        ExerciseSpec exercise = request.exercise();
        // Acquire the lease first, so that JVM startup overlaps with compilation.
        try (TestJvmPool.Lease jvm = jvmPool.acquireLease()) {
            TestFiles tests = TestFiles.of(workbook, exercise);
            List<Path> classPath = builder.buildClassPath(exercise.module(), request.sources(), tests.sources());
            CheckResult result =
                    new CheckResult(exercise, request.seed(), List.of(), runSteps(request, tests, classPath, jvm));
            if (!result.hasPassed()) {
                requireFreeSpace(Path.of(System.getProperty("java.io.tmpdir")));
            }
            return result;
        } catch (CompilationException failure) {
            return new CheckResult(exercise, request.seed(), failure.getErrors(), List.of());
        }
    }

    public void cancelChecks() {
        jvmPool.cancelLeases();
    }

    /** Mockito and Lincheck write temporary jars, so a full disk also fails correct code. */
    private static void requireFreeSpace(Path directory) {
        if (FileOperations.hasInsufficientSpace(directory, MIN_FREE_MEGABYTES << 20)) {
            throw new RunFailedException("the tests need " + MIN_FREE_MEGABYTES + " MB free in " + directory
                    + ", but its disk is full, so the result is inconclusive");
        }
    }

    private List<TestResult> runSteps(
            CheckRequest request, TestFiles tests, List<Path> classPath, TestJvmPool.Lease jvm) {
        long runId = RUN_COUNTER.incrementAndGet();
        List<TestResult> results = new ArrayList<>();
        for (int step = 1; step <= request.lastStep(); step++) {
            List<TestResult> stepResults = jvm.runStep(new TestRunRequest(
                    runId,
                    classPath.stream().map(Path::toString).toList(),
                    tests.getTestClass().getClassName(),
                    tests.usesLincheck(),
                    Map.of(
                            Seeds.PROPERTY,
                            Long.toString(request.seed()),
                            WorkbookRoot.PROPERTY,
                            workbook.getRoot().toString()),
                    step,
                    request.mode() != CheckRequest.Mode.ALL_TESTS));
            results.addAll(stepResults);
            if (stepResults.isEmpty()) {
                String message =
                        tests.getTestClass().path() + " has no test in a @Nested @Step(number = " + step + ").";
                results.add(new TestResult(step, "has tests", TestFailure.of(TestFailure.Kind.CRASH, message)));
            }
            if (request.mode() == CheckRequest.Mode.FIRST_FAILURE
                    && !results.stream().allMatch(TestResult::hasPassed)) {
                break;
            }
        }
        return results;
    }
}
