package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import workbook.testkit.ExerciseFailedError;
import workbook.testkit.ExerciseFailedError.Kind;

class ExerciseExtensionTest {
    @Test
    void passesCorrectCode() {
        TestExecutionSummary summary = runTests(selectClass(SampleExercise.PassingStep.class));

        assertThat(summary.getFailures())
                .extracting(TestExecutionSummary.Failure::getException)
                .isEmpty();
        assertThat(summary.getTestsSucceededCount()).isEqualTo(3);
    }

    @Test
    void preservesUncaughtExceptionHandlerAfterSkippedTest() {
        Thread.UncaughtExceptionHandler originalHandler = Thread.getDefaultUncaughtExceptionHandler();

        assertThat(runTests(selectMethod(SampleExercise.PassingStep.class, "isSkipped"))
                        .getTestsSkippedCount())
                .isEqualTo(1);
        assertThat(Thread.getDefaultUncaughtExceptionHandler()).isSameAs(originalHandler);
    }

    @Test
    void ordersStepsByNumberAndTestsBySourcePosition() {
        TestPlan plan = LauncherFactory.create().discover(createRequest(selectClass(SampleExercise.class)));
        TestIdentifier exercise =
                getChildren(plan, plan.getRoots().iterator().next()).get(0);
        List<TestIdentifier> steps = getChildren(plan, exercise);

        assertThat(steps)
                .extracting(TestIdentifier::getDisplayName)
                .containsExactly("Step 1: Passing tests", "Step 2: Failing tests");
        assertThat(getChildren(plan, steps.get(0)))
                .extracting(TestIdentifier::getDisplayName)
                .containsExactly("waits for the pool", "is skipped", "uses a mock", "keeps every update");
    }

    @Test
    void reportsTodoWithNextCommands() {
        assertThat(runAndAssertFailure("throwsOwnTodo", Kind.TODO))
                .hasMessageContainingAll(
                        "count the words (SampleExercise.java:", "./workbook check 9.1", "mvn -f solutions verify");
    }

    @Test
    void reportsBlockingExerciseForTodoCaughtByFuture() {
        assertThat(runAndAssertFailure("throwsOtherExerciseTodoInFuture", Kind.BLOCKED)
                        .getExerciseId())
                .isEqualTo("8.2");
    }

    @Test
    void failsTestOnBackgroundThreadException() {
        assertThat(runAndAssertFailure("throwsOnBackgroundThread", Kind.CRASH))
                .hasMessageContainingAll("NumberFormatException", "\"ten\"", "SampleExercise.java:");
    }

    @Test
    void keepsAssertionMessageAndFiltersLibraryFrames() {
        ExerciseFailedError failure = runAndAssertFailure("failsAssertion", Kind.WRONG);

        assertThat(failure).hasMessageContaining("Rule 1: sums");
        assertThat(failure.getStackTrace())
                .extracting(StackTraceElement::getFileName)
                .containsExactly("SampleExercise.java");
    }

    @Test
    void filtersLibraryFramesFromStackTraceInMessage() {
        assertThat(runAndAssertFailure("expectsNoException", Kind.WRONG))
                .hasMessageContainingAll("NumberFormatException", "SampleExercise.java:")
                .hasMessageNotContainingAny("org.junit", "java.base", "RunningTest");
    }

    @Test
    void reportsSourceLocationsOfMockInvocations() {
        assertThat(runAndAssertFailure("failsMockVerification", Kind.WRONG))
                .hasMessageContainingAll("shutdown(); (SampleExercise.java:", "shutdownNow(); (SampleExercise.java:")
                .hasMessageNotContaining("workbook.testkitclient");
    }

    @Test
    void reportsSourceLocationOfAssertionCause() {
        assertThat(runAndAssertFailure("throwsAssertionErrorWithCause", Kind.WRONG))
                .hasMessageContainingAll(
                        "Rule 4: digits only", "caused by NumberFormatException", "(SampleExercise.java:");
    }

    @Test
    void treatsAbortedTestAsCrash() {
        assertThat(runAndAssertFailure("abortsWithAssumption", Kind.CRASH)).hasMessageContaining("assumption failed");
    }

    @Test
    void reportsAwaitedConditionOnHang() {
        assertThat(runAndAssertFailure("awaitsUnreleasedLatch", Kind.HANG))
                .hasMessageContainingAll("Timed out waiting until the task starts", "Every thread is waiting")
                .hasMessageContaining("\"test\" waits");
    }

    @Test
    void reportsDeadlockedThreadsWithLocations() {
        assertThat(runAndAssertFailure("deadlocksTwoThreads", Kind.HANG))
                .hasMessageContainingAll(
                        "Deadlock",
                        "\"tracker\" waits for a lock that \"test\" holds",
                        "\"test\" waits for a lock that \"tracker\" holds",
                        "at SampleExercise.java:",
                        "(a lambda in deadlocksTwoThreads)");
    }

    @Test
    void reportsLeakedThread() {
        assertThat(runAndAssertFailure("leaksThread", Kind.LEAK)).hasMessageContaining("\"leaked\"");
    }

    @Test
    void reportsRaceConditionWithInvariant() {
        assertThat(runAndAssertFailure("losesAnUpdate", Kind.WRONG))
                .hasMessageContainingAll(
                        "Rule 2: no update is lost", "an increment was lost", "Thread 1  SampleExercise:", "switch")
                .hasMessageNotContainingAny("|", "Interleavings", "ArrayList");
    }

    @Test
    void findsDeadlockByModelChecking() {
        assertThat(runAndAssertFailure("acquiresLocksInOppositeOrders", Kind.WRONG))
                .hasMessageContainingAll("Rule 3: one lock order", "never terminate", "Thread 2");
    }

    @Test
    void reportsLocationOfExceptionOnModelCheckedThread() {
        assertThat(runAndAssertFailure("throwsOnModelCheckedThread", Kind.CRASH))
                .hasMessageContainingAll("NumberFormatException", "(SampleExercise.java:");
    }

    @Test
    void reportsTodoInModelCheckWithoutAffectingNextTest() {
        TestExecutionSummary summary = runTests(selectClass(UnimplementedModelChecks.class));

        assertThat(summary.getFailures())
                .extracting(failure ->
                        failure.getException().getMessage().split(" \\(UnimplementedModelChecks.java:", 2)[0])
                .containsExactlyElementsOf(Stream.of("first", "second", "third", "fourth")
                        .map(task -> "Exercise 9.1 is not implemented yet: " + task)
                        .toList());
        assertThat(summary.getTestsSucceededCount()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(classes = {VirtualThreadSample.Passing.class, LoopSample.Passing.class})
    void passesVirtualThreadsAndLongFiniteLoops(Class<?> sample) {
        TestExecutionSummary summary = runTests(selectClass(sample));

        assertThat(summary.getFailures())
                .extracting(TestExecutionSummary.Failure::getException)
                .isEmpty();
        assertThat(summary.getTestsSucceededCount()).isPositive().isEqualTo(summary.getTestsFoundCount());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            leaksAThread      | LEAK  | (awaitInterrupt)          | at VirtualThreadSample.java:
            deadlocks         | HANG  | "worker" waits for a lock | (a lambda in deadlocks)
            throwsAnException | CRASH | DateTimeParseException    | (VirtualThreadSample.java:
            losesAnUpdate     | WRONG | an increment was lost     | Thread 1
            """)
    void reportsLocationOfFailureOnVirtualThread(String methodName, Kind expectedKind, String cause, String location) {
        assertThat(runFailingTest(VirtualThreadSample.Failing.class, methodName, expectedKind))
                .hasMessageContainingAll(cause, location)
                .hasMessageNotContaining("ForkJoinPool");
    }

    @ParameterizedTest
    @ValueSource(strings = {"spinsForever", "loopsForever", "recursesForever"})
    void failsModelCheckForNonTerminatingCode(String methodName) {
        assertThat(runFailingTest(LoopSample.Failing.class, methodName, Kind.WRONG))
                .hasMessageContainingAll("exceeded 10000 iterations", "never terminate", "LoopSample:");
    }

    @Test
    void reportsRaceConditionInLongLoop() {
        assertThat(runFailingTest(LoopSample.Failing.class, "losesAnUpdateInALongLoop", Kind.WRONG))
                .hasMessageContaining("an increment was lost")
                .hasMessageNotContaining("exceeded");
    }

    private static ExerciseFailedError runAndAssertFailure(String methodName, Kind expectedKind) {
        return runFailingTest(SampleExercise.FailingStep.class, methodName, expectedKind);
    }

    private static ExerciseFailedError runFailingTest(Class<?> sample, String methodName, Kind expectedKind) {
        List<TestExecutionSummary.Failure> failures =
                runTests(selectMethod(sample, methodName)).getFailures();
        assertThat(failures).hasSize(1);
        assertThat(failures.get(0).getException())
                .isInstanceOf(ExerciseFailedError.class)
                .hasNoSuppressedExceptions();
        ExerciseFailedError failure = (ExerciseFailedError) failures.get(0).getException();
        assertThat(failure.getKind()).as(failure.getMessage()).isEqualTo(expectedKind);
        return failure;
    }

    private static TestExecutionSummary runTests(DiscoverySelector tests) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(createRequest(tests), listener);
        return listener.getSummary();
    }

    private static LauncherDiscoveryRequest createRequest(DiscoverySelector tests) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(tests)
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .build();
    }

    private static List<TestIdentifier> getChildren(TestPlan plan, TestIdentifier parent) {
        return List.copyOf(plan.getChildren(parent));
    }
}
