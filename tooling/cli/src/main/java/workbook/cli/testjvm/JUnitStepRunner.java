package workbook.cli.testjvm;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.platform.engine.CancellationToken;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import workbook.testkit.ExerciseFailedError;
import workbook.testkit.Step;

/** Runs the {@code @Nested} class of one step with JUnit, on the main thread of the test JVM. */
final class JUnitStepRunner {
    private static final int MAX_MESSAGE_LENGTH = 20_000;

    private JUnitStepRunner() {}

    /** Sends an event to {@code eventSink} when each test starts and finishes. */
    static void runStep(Class<?> testClass, TestRunRequest request, Consumer<TestRunEvent> eventSink) {
        ReportingListener listener = new ReportingListener(request.stopAtFailure(), eventSink);
        LauncherFactory.create()
                .execute(LauncherDiscoveryRequestBuilder.request()
                        .selectors(Stream.of(testClass.getDeclaredClasses())
                                .filter(nested -> nested.isAnnotationPresent(Step.class)
                                        && nested.getAnnotation(Step.class).number() == request.step())
                                .map(DiscoverySelectors::selectClass)
                                .toList())
                        .filters(EngineFilter.includeEngines("junit-jupiter"))
                        .forExecution()
                        .listeners(listener)
                        .cancellationToken(listener.cancellation)
                        .build());
    }

    private static TestFailure toTestFailure(Throwable thrown) {
        if (thrown instanceof ExerciseFailedError exerciseFailure) {
            return new TestFailure(
                    TestFailure.Kind.valueOf(exerciseFailure.getKind().name()),
                    truncateMessage(exerciseFailure.getDetail()),
                    exerciseFailure.getExerciseId(),
                    TestFailure.formatLocation(Stream.of(exerciseFailure.getStackTrace())),
                    "");
        }
        return TestFailure.of(TestFailure.Kind.CRASH, truncateMessage(thrown.toString()));
    }

    private static String truncateMessage(String message) {
        return message.length() <= MAX_MESSAGE_LENGTH ? message : message.substring(0, MAX_MESSAGE_LENGTH) + " ...";
    }

    private static final class ReportingListener implements TestExecutionListener {
        private final boolean stopAtFailure;
        private final Consumer<TestRunEvent> eventSink;
        private final CancellationToken cancellation = CancellationToken.create();
        private String containerName = "";

        ReportingListener(boolean stopAtFailure, Consumer<TestRunEvent> eventSink) {
            this.stopAtFailure = stopAtFailure;
            this.eventSink = eventSink;
        }

        @Override
        public void executionStarted(TestIdentifier node) {
            if (node.isTest()) {
                eventSink.accept(new TestRunEvent(TestRunEvent.Kind.STARTED, getDisplayName(node), null));
            } else {
                containerName = node.getDisplayName();
            }
        }

        @Override
        public void executionSkipped(TestIdentifier node, String reason) {
            if (!cancellation.isCancellationRequested()) {
                reportFailure(
                        node,
                        TestFailure.of(
                                TestFailure.Kind.CRASH, "The test was skipped, which counts as a failure: " + reason));
            }
        }

        @Override
        public void executionFinished(TestIdentifier node, TestExecutionResult result) {
            if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
                reportFailure(node, toTestFailure(result.getThrowable().orElseThrow()));
            } else if (node.isTest()) {
                eventSink.accept(new TestRunEvent(TestRunEvent.Kind.FINISHED, getDisplayName(node), null));
            }
        }

        private void reportFailure(TestIdentifier node, TestFailure failure) {
            // The cause of a hang would probably make each remaining test wait for its full timeout.
            if (stopAtFailure
                    || failure.kind() == TestFailure.Kind.HANG
                    || failure.kind() == TestFailure.Kind.STARVED) {
                cancellation.cancel();
            }
            eventSink.accept(new TestRunEvent(TestRunEvent.Kind.FINISHED, getDisplayName(node), failure));
        }

        /** Prefixes a parameterized invocation, whose display name has only its arguments, with the test's name. */
        private String getDisplayName(TestIdentifier node) {
            boolean isInvocation =
                    node.getUniqueIdObject().getLastSegment().getType().endsWith("invocation");
            return isInvocation ? containerName + " " + node.getDisplayName() : node.getDisplayName();
        }
    }
}
