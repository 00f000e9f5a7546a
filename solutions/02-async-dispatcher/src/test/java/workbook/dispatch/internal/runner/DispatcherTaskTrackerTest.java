package workbook.dispatch.internal.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.calls.spi.TaskTracker;
import workbook.dispatch.fixtures.BlockingPoint;
import workbook.kit.InvalidInputException;
import workbook.kit.time.Clock;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;
import workbook.kit.trace.TraceLog;
import workbook.testkit.AsyncCall;

@Timeout(60)
class DispatcherTaskTrackerTest {
    private static final AttemptId FIRST_ATTEMPT =
            new JobId(1).getStageId(0).getTaskId(0).getAttemptId(0);
    private static final AttemptId SECOND_ATTEMPT =
            new JobId(1).getStageId(0).getTaskId(1).getAttemptId(0);
    private static final List<TaskAssignment> ASSIGNMENTS = List.of(
            new TaskAssignment(FIRST_ATTEMPT, List.of("slow.zip")),
            new TaskAssignment(SECOND_ATTEMPT, List.of("job.jar")));

    private final TaskNode node = mock(TaskNode.class);
    private final TraceLog log = new TraceLog(Clock.createSystemClock());
    private final TaskTracker tracker = new DispatcherTaskTracker(node, 2, log.createTrace("tracker"));

    @Test
    void returnsResultsInAssignmentOrder() throws Exception {
        CountDownLatch secondEnded = new CountDownLatch(1);
        IOException networkError = new IOException("the link is down");
        doAnswer(call -> {
                    secondEnded.await();
                    throw networkError;
                })
                .when(node)
                .downloadFile(FIRST_ATTEMPT, "slow.zip");
        doAnswer(call -> {
                    secondEnded.countDown();
                    return null;
                })
                .when(node)
                .cleanUpAttempt(SECOND_ATTEMPT);

        assertThat(tracker.runAll(ASSIGNMENTS))
                .containsExactly(
                        new AttemptResult.Failed(FIRST_ATTEMPT, networkError),
                        new AttemptResult.Succeeded(SECOND_ATTEMPT));
    }

    @Test
    void returnsNoResultsForNoAssignments() throws InterruptedException {
        assertThat(tracker.runAll(List.of())).isEmpty();
    }

    @Test
    void throwsBadInputWithoutWaitingForOtherAttempts() throws Exception {
        InvalidInputException invalidInput = new InvalidInputException("the input is not UTF-8");
        doAnswer(call -> new BlockingPoint().awaitRelease()).when(node).downloadFile(FIRST_ATTEMPT, "slow.zip");
        doThrow(invalidInput).when(node).launchAttempt(SECOND_ATTEMPT);

        assertThatThrownBy(() -> tracker.runAll(ASSIGNMENTS)).isSameAs(invalidInput);
    }

    @Test
    void propagatesAnErrorFromCleanUp() {
        Error unexpectedError = new AssertionError("a bug");
        doThrow(unexpectedError).when(node).cleanUpAttempt(FIRST_ATTEMPT);

        assertThatThrownBy(() -> tracker.runAll(ASSIGNMENTS)).isSameAs(unexpectedError);
    }

    @Test
    void throwsOnInterruptOnlyAfterWorkersStop() throws Exception {
        BlockingPoint blockingPoint = new BlockingPoint();
        AtomicReference<Thread> worker = new AtomicReference<>();
        doAnswer(call -> {
                    worker.set(Thread.currentThread());
                    return blockingPoint.awaitRelease();
                })
                .when(node)
                .launchAttempt(FIRST_ATTEMPT);
        var caller = AsyncCall.supplyAsync("caller", () -> tracker.runAll(ASSIGNMENTS));
        blockingPoint.awaitBlockedThread("the attempt is launched");

        caller.interrupt();

        assertThatThrownBy(() -> caller.awaitResult("the call ends")).isInstanceOf(InterruptedException.class);
        assertThat(worker.get().isAlive()).isFalse();
    }

    @Test
    void tracesEachPostAndDeliveryWithTheSameId() throws InterruptedException {
        tracker.runAll(ASSIGNMENTS.subList(0, 1));

        assertThat(getTraceDetails(Trace.Kind.DELIVER, TraceKeys.MESSAGE))
                .containsExactly("ASSIGNED", "DOWNLOADED", "FINISHED", "ATTEMPT_SUCCEEDED");
        assertThat(getTraceDetails(Trace.Kind.DELIVER, TraceKeys.ID))
                .doesNotHaveDuplicates()
                .isEqualTo(getTraceDetails(Trace.Kind.SEND, TraceKeys.ID));
        assertThat(getTraceDetails(Trace.Kind.GAUGE, TraceKeys.VALUE))
                .startsWith("1")
                .endsWith("0");
    }

    private List<String> getTraceDetails(Trace.Kind kind, String key) {
        return log.getEvents().stream()
                .filter(event -> event.kind() == kind)
                .map(event -> event.findDetail(key).orElseThrow())
                .toList();
    }
}
