package workbook.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.description;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.ExceptionAssertions.assertSameThrown;
import static workbook.testkit.ExceptionAssertions.assertThrows;
import static workbook.testkit.ExceptionAssertions.captureThrowable;
import static workbook.testkit.MockAssertions.assertNoMoreCalls;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.kit.InvalidInputException;
import workbook.testkit.AsyncCall;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Reachability;
import workbook.testkit.Reentrancy;
import workbook.testkit.SeededValues;
import workbook.testkit.Step;

@Exercise
@Tag("01")
@Tag("1.2")
class BlockingTaskTrackerTest {
    private static final AttemptId FIRST_ATTEMPT =
            new JobId(1).getStageId(0).getTaskId(0).getAttemptId(0);
    private static final AttemptId SECOND_ATTEMPT =
            new JobId(1).getStageId(0).getTaskId(1).getAttemptId(0);
    private static final TaskAssignment TWO_FILES = new TaskAssignment(FIRST_ATTEMPT, List.of("job.xml", "job.jar"));
    private static final TaskAssignment ONE_FILE = new TaskAssignment(SECOND_ATTEMPT, List.of("job.jar"));

    private final TaskNode node = mock(TaskNode.class);
    private final BlockingTaskTracker tracker = new BlockingTaskTracker(node);
    private final IOException diskFullError = new IOException("the disk is full");

    @Nested
    @Step(number = 1, title = "Download, then launch")
    class Launching {
        @Test
        void launchesATaskThatNeedsNoFiles() throws Exception {
            tracker.downloadAndLaunch(new TaskAssignment(FIRST_ATTEMPT, List.of()));

            verify(node, description("An attempt is launched exactly once, regardless of its number of files"))
                    .launchAttempt(FIRST_ATTEMPT);
            assertNoMoreCalls("downloadAndLaunch only downloads each file once, and launches", node);
        }

        @Test
        void launchesOnlyAfterEveryDownload() throws Exception {
            tracker.downloadAndLaunch(TWO_FILES);

            assertThat(getNodeCalls())
                    .as("Rule 2: download each file, in order, and only then launch")
                    .containsExactly(
                            "downloadFile[" + FIRST_ATTEMPT + ", job.xml]",
                            "downloadFile[" + FIRST_ATTEMPT + ", job.jar]",
                            "launchAttempt[" + FIRST_ATTEMPT + "]");
        }

        @Test
        void stopsAtTheFirstDownloadThatFails() throws Exception {
            doThrow(diskFullError).when(node).downloadFile(FIRST_ATTEMPT, "job.xml");

            Throwable thrown = captureThrowable(() -> tracker.downloadAndLaunch(TWO_FILES));

            verify(node, never().description("Rule 2: an attempt with a missing file is never launched"))
                    .launchAttempt(any());
            verify(node, never().description("The first error ends the attempt"))
                    .downloadFile(FIRST_ATTEMPT, "job.jar");
            assertSameThrown("The download's exception propagates to the caller", diskFullError, thrown);
        }

        @Test
        void downloadsEveryListedFileForEveryAttempt() throws Exception {
            RecordingNode recordingNode = new RecordingNode();
            BlockingTaskTracker reusedTracker = new BlockingTaskTracker(recordingNode);
            List<String> files = List.of("c", "a", "B", "b", "a");

            Cycles.checkCycles("call", number -> {
                AttemptId attempt = FIRST_ATTEMPT.task().getAttemptId(number);
                reusedTracker.downloadAndLaunch(new TaskAssignment(attempt, files));

                assertThat(recordingNode.getCalls(attempt))
                        .as("Rule 2: every element of files is downloaded, in order, before the launch")
                        .containsExactly("c", "a", "B", "b", "a", "launch");
            });
        }

        @Test
        void makesNoCallAfterAnyException() {
            FailureInjector.checkEachCall(injector -> {
                RecordingNode recordingNode = new RecordingNode();
                recordingNode.onCall = name -> {
                    assertThat(injector.findInjectedFailure())
                            .as("Rule 2: the first exception ends the attempt, but %s was called after it", name)
                            .isEmpty();
                    injector.onCall(name, IOException.class, InterruptedException.class);
                };

                injector.assertPropagates(
                        "The node's exception propagates to the caller",
                        () -> new BlockingTaskTracker(recordingNode).downloadAndLaunch(TWO_FILES));
            });
        }
    }

    @Nested
    @Step(number = 2, title = "Return the result and clean up")
    class Completion {
        @Test
        void reportsSuccessAndCleansUpAfterTheLaunch() throws Exception {
            assertThat(tracker.run(TWO_FILES))
                    .as("run returns Succeeded if nothing throws")
                    .isEqualTo(new AttemptResult.Succeeded(FIRST_ATTEMPT));

            assertCleanedUp("a success");
            assertThat(getNodeCalls())
                    .as("Rule 3: cleanUpAttempt is called only after launchAttempt returns")
                    .containsSubsequence(
                            "launchAttempt[" + FIRST_ATTEMPT + "]", "cleanUpAttempt[" + FIRST_ATTEMPT + "]");
        }

        @Test
        void reportsAFailedDownloadAndCleansUp() throws Exception {
            doThrow(diskFullError).when(node).downloadFile(FIRST_ATTEMPT, "job.jar");

            assertThat(tracker.run(TWO_FILES))
                    .as("run returns Failed, with the IOException as its cause")
                    .isEqualTo(new AttemptResult.Failed(FIRST_ATTEMPT, diskFullError));
            assertCleanedUp("a failed download");
        }

        @Test
        void reportsAFailedTaskAndCleansUp() throws Exception {
            doThrow(diskFullError).when(node).launchAttempt(FIRST_ATTEMPT);

            assertThat(tracker.run(TWO_FILES))
                    .as("run returns Failed, with the IOException as its cause")
                    .isEqualTo(new AttemptResult.Failed(FIRST_ATTEMPT, diskFullError));
            assertCleanedUp("a failed task");
        }

        @Test
        void propagatesUncheckedException() throws Exception {
            InvalidInputException invalidInput = new InvalidInputException("The input is not valid UTF-8 text.");
            doThrow(invalidInput).when(node).launchAttempt(FIRST_ATTEMPT);

            assertRethrows(
                    "Only an IOException is a failed attempt; any other exception propagates",
                    invalidInput,
                    () -> tracker.run(TWO_FILES));
            assertCleanedUp("an unchecked exception");
        }

        @Test
        void propagatesInterrupt() throws Exception {
            doThrow(new InterruptedException()).when(node).downloadFile(FIRST_ATTEMPT, "job.xml");

            assertThrows(
                    "InterruptedException requests that the tracker stop, so it propagates",
                    InterruptedException.class,
                    () -> tracker.run(TWO_FILES));
            assertCleanedUp("an interrupt");
        }

        @Test
        void cleansUpOnceWhicheverCallThrows() {
            for (TaskAssignment assignment : List.of(TWO_FILES, new TaskAssignment(FIRST_ATTEMPT, List.of()))) {
                FailureInjector.checkEachCall(injector -> {
                    RecordingNode recordingNode = new RecordingNode();
                    recordingNode.onCall = name -> {
                        if (name.equals("cleanUpAttempt")) {
                            injector.onCall(name);
                        } else {
                            injector.onCall(name, IOException.class, InterruptedException.class);
                        }
                    };
                    List<AttemptResult> results = new ArrayList<>();

                    Throwable thrown =
                            captureThrowable(() -> results.add(new BlockingTaskTracker(recordingNode).run(assignment)));

                    Throwable injected = injector.findInjectedFailure().orElse(null);
                    if (injected instanceof IOException cause) {
                        assertThat(results)
                                .as("run returns Failed, with the IOException as its cause")
                                .containsExactly(new AttemptResult.Failed(FIRST_ATTEMPT, cause));
                    } else {
                        assertSameThrown("Anything but an IOException propagates unchanged", injected, thrown);
                    }
                    assertThat(recordingNode.getCalls(FIRST_ATTEMPT))
                            .as("Rule 3: the node cleans up exactly once, after every other call")
                            .containsOnlyOnce("cleanUp")
                            .endsWith("cleanUp");
                });
            }
        }

        @Test
        void distinguishesExceptionsOnlyByTheirClass() throws Exception {
            for (IOException cause : List.of(
                    new FileNotFoundException(),
                    new InterruptedIOException(),
                    new IOException(diskFullError),
                    new IOException(new InterruptedException()))) {
                doThrow(cause).when(node).launchAttempt(FIRST_ATTEMPT);
                assertDoesNotThrow(
                        "Every subclass of IOException is a failed attempt",
                        () -> assertThat(tracker.run(TWO_FILES))
                                .as("run returns Failed, with the IOException as its cause")
                                .isEqualTo(new AttemptResult.Failed(FIRST_ATTEMPT, cause)));
            }
            RuntimeException wrapper = new UncheckedIOException(diskFullError);
            doThrow(wrapper).when(node).launchAttempt(FIRST_ATTEMPT);

            assertRethrows(
                    "An unchecked exception propagates, whatever its cause", wrapper, () -> tracker.run(TWO_FILES));
        }

        @Test
        void cleansUpWhenTheInterruptStatusIsSet() throws Exception {
            for (Exception failure : Arrays.asList(null, new ClosedByInterruptException(), new RuntimeException())) {
                TaskNode interruptedNode = mock(TaskNode.class);
                doAnswer(_ -> {
                            Thread.currentThread().interrupt();
                            if (failure != null) {
                                throw failure;
                            }
                            return null;
                        })
                        .when(interruptedNode)
                        .launchAttempt(FIRST_ATTEMPT);

                try {
                    var _ = captureThrowable(() -> new BlockingTaskTracker(interruptedNode).run(TWO_FILES));
                } finally {
                    var _ = Thread.interrupted();
                }

                verify(interruptedNode, description("Rule 3: the node cleans up once, even on an interrupted thread"))
                        .cleanUpAttempt(FIRST_ATTEMPT);
            }
        }

        private void assertCleanedUp(String scenario) {
            verify(node, description("Rule 3: the node cleans up exactly once after " + scenario))
                    .cleanUpAttempt(FIRST_ATTEMPT);
        }
    }

    @Nested
    @Step(number = 3, title = "Run tasks sequentially")
    class SequentialExecution {
        @Test
        void completesEachTaskBeforeStartingTheNext() throws Exception {
            assertThat(tracker.runAll(List.of(TWO_FILES, ONE_FILE)))
                    .as("runAll returns one result per assignment, in the same order")
                    .containsExactly(
                            new AttemptResult.Succeeded(FIRST_ATTEMPT), new AttemptResult.Succeeded(SECOND_ATTEMPT));

            assertThat(getNodeCalls())
                    .as("Tasks run one at a time, in order")
                    .containsSubsequence(
                            "cleanUpAttempt[" + FIRST_ATTEMPT + "]", "downloadFile[" + SECOND_ATTEMPT + ", job.jar]");
        }

        @Test
        void continuesAfterTaskFailure() throws Exception {
            doThrow(diskFullError).when(node).launchAttempt(FIRST_ATTEMPT);

            assertThat(tracker.runAll(List.of(TWO_FILES, ONE_FILE)))
                    .as("A failed attempt does not prevent the next one from running")
                    .containsExactly(
                            new AttemptResult.Failed(FIRST_ATTEMPT, diskFullError),
                            new AttemptResult.Succeeded(SECOND_ATTEMPT));
        }

        @Test
        void runsOnTheCallingThread() throws Exception {
            List<Thread> downloadThreads = new ArrayList<>();
            doAnswer(call -> downloadThreads.add(Thread.currentThread()))
                    .when(node)
                    .downloadFile(any(), any());

            tracker.runAll(List.of(TWO_FILES, ONE_FILE));

            assertThat(downloadThreads)
                    .as("Downloads run on the calling thread; exercise 1.4 adds threads")
                    .containsOnly(Thread.currentThread());
            DesignRules.of(BlockingTaskTracker.class).forbidDependenciesOnOtherExercises();
        }

        @Test
        void holdsNoLockWhileCallingTheNode() throws Exception {
            List<Boolean> locked = new ArrayList<>();
            doAnswer(call -> locked.add(Thread.holdsLock(tracker) || Thread.holdsLock(node)))
                    .when(node)
                    .launchAttempt(any());

            tracker.runAll(List.of(ONE_FILE));

            assertThat(locked)
                    .as("Exercise 1.4 calls run from many threads, and a lock would serialize those calls")
                    .containsExactly(false);
        }

        @Test
        void returnsOnlyTheResultsOfEachCall() {
            RecordingNode recordingNode = new RecordingNode();
            BlockingTaskTracker reusedTracker = new BlockingTaskTracker(recordingNode);
            SeededValues.checkSizes("assignments.size()", 0, 40, size -> {
                List<TaskAssignment> assignments = IntStream.range(0, size)
                        .mapToObj(index -> FIRST_ATTEMPT.task().getAttemptId(size - index))
                        .map(attempt -> new TaskAssignment(attempt, List.of()))
                        .toList();

                assertThat(reusedTracker.runAll(assignments))
                        .as("runAll returns one result per assignment, in the same order, regardless of earlier calls")
                        .isEqualTo(assignments.stream()
                                .map(assignment -> new AttemptResult.Succeeded(assignment.attempt()))
                                .toList());
            });
            Reachability.of(reusedTracker).assertNoneMatch("The tracker is stateless", AttemptId.class::isInstance);
        }

        @Test
        void startsNoAttemptAfterAnExceptionFromRun() {
            FailureInjector.checkEachCall(injector -> {
                RecordingNode recordingNode = new RecordingNode();
                recordingNode.onCall = name -> {
                    if (name.equals("cleanUpAttempt")) {
                        injector.onCall(name);
                    } else {
                        assertThat(injector.findInjectedFailure())
                                .as("An exception from run propagates immediately, but %s was called after it", name)
                                .isEmpty();
                        injector.onCall(name, InterruptedException.class);
                    }
                };
                TaskAssignment last = new TaskAssignment(SECOND_ATTEMPT.getNextAttemptId(), List.of());

                injector.assertPropagates(
                        "An exception from run propagates from runAll",
                        () -> new BlockingTaskTracker(recordingNode).runAll(List.of(ONE_FILE, last)));

                assertThat(recordingNode.getCalls(SECOND_ATTEMPT))
                        .as("Rule 3: the node cleans up exactly once")
                        .containsOnlyOnce("cleanUp");
            });
        }

        @Test
        void continuesAfterAnyNumberOfFailedAttempts() throws Exception {
            doThrow(diskFullError).when(node).downloadFile(any(), any());
            List<TaskAssignment> assignments = IntStream.range(0, 6)
                    .mapToObj(
                            number -> new TaskAssignment(FIRST_ATTEMPT.task().getAttemptId(number), List.of("job.jar")))
                    .toList();

            assertThat(tracker.runAll(assignments))
                    .as("Each attempt runs once, even if all earlier ones fail")
                    .isEqualTo(assignments.stream()
                            .map(assignment -> new AttemptResult.Failed(assignment.attempt(), diskFullError))
                            .toList());
            verify(node, times(6).description("A task tracker does not retry")).downloadFile(any(), any());
        }

        @Test
        void servesAnotherThreadDuringEachCallToTheNode() {
            Reentrancy.checkEachCallback("runAll on another thread", reentrancy -> {
                RecordingNode recordingNode = new RecordingNode();
                BlockingTaskTracker sharedTracker = new BlockingTaskTracker(recordingNode);
                recordingNode.onCall = _ -> reentrancy.onCallback(() -> AsyncCall.supplyAsync(
                                "caller", () -> sharedTracker.runAll(List.of(ONE_FILE)))
                        .awaitResult("a second thread's runAll returns while the first call to the node blocks"));

                assertThat(sharedTracker.runAll(List.of(TWO_FILES)))
                        .as("The tracker is stateless, so a concurrent call does not change the result")
                        .containsExactly(new AttemptResult.Succeeded(FIRST_ATTEMPT));
                assertThat(recordingNode.getCalls(FIRST_ATTEMPT))
                        .as("The tracker is stateless, so a concurrent call does not change the calls to the node")
                        .containsExactly("job.xml", "job.jar", "launch", "cleanUp");
            });
        }
    }

    /** Returns the names of the methods that were called on {@code node}, in order, each with its arguments. */
    private List<String> getNodeCalls() {
        return mockingDetails(node).getInvocations().stream()
                .map(call -> call.getMethod().getName() + Arrays.toString(call.getArguments()))
                .toList();
    }

    /** Records each call, and then passes the method's name to {@code onCall}, which may throw. */
    private static final class RecordingNode implements TaskNode {
        private final Map<AttemptId, List<String>> calls = new HashMap<>();
        Consumer<String> onCall = _ -> {};

        /** Returns the calls for {@code attempt}. A download is listed by its file name. */
        List<String> getCalls(AttemptId attempt) {
            return calls.computeIfAbsent(attempt, _ -> new ArrayList<>());
        }

        @Override
        public void downloadFile(AttemptId attempt, String file) {
            getCalls(attempt).add(file);
            onCall.accept("downloadFile");
        }

        @Override
        public void launchAttempt(AttemptId attempt) {
            getCalls(attempt).add("launch");
            onCall.accept("launchAttempt");
        }

        @Override
        public void cleanUpAttempt(AttemptId attempt) {
            getCalls(attempt).add("cleanUp");
            onCall.accept("cleanUpAttempt");
        }
    }
}
