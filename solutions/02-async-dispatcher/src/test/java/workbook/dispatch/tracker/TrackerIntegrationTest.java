package workbook.dispatch.tracker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy.ErrorAction;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.testkit.Await;

/** Tests exercise 2.4 with the real dispatcher and thread pools, which its own tests replace with plain queues. */
@Timeout(60)
class TrackerIntegrationTest implements TaskNode {
    private static final List<String> CALLS = List.of("download", "launch", "cleanUp");

    private final Map<AttemptId, List<String>> calls = new ConcurrentHashMap<>();
    private final List<AttemptCompletionEvent> completions = new CopyOnWriteArrayList<>();
    private final List<Throwable> errors = new CopyOnWriteArrayList<>();
    private final IOException launchError = new IOException("the disk is full");
    private final EventHandlerRegistry registry = DispatchComponentFactory.createRegistry();
    private final Dispatcher dispatcher = DispatchComponentFactory.createDispatcher(registry, (_, error) -> {
        errors.add(error);
        return ErrorAction.STOP;
    });
    private final ExecutorService ioExecutor = Executors.newFixedThreadPool(3);
    private final ExecutorService launchExecutor = Executors.newFixedThreadPool(2);

    @BeforeEach
    void startDispatcher() {
        registry.register(
                TrackerEvent.Type.class,
                TrackerEvent.class,
                new EventDrivenTracker(this, ioExecutor, launchExecutor, dispatcher));
        registry.register(AttemptCompletionEvent.Type.class, AttemptCompletionEvent.class, completions::add);
        dispatcher.start();
    }

    @AfterEach
    void stopThreads() {
        dispatcher.stop();
        ioExecutor.close();
        launchExecutor.close();
    }

    @Test
    void completesEachAttemptOnceWhenAKillArrivesDuringAnyCall() {
        List<AttemptId> attempts = IntStream.range(0, 120)
                .mapToObj(TrackerIntegrationTest::createAttemptId)
                .toList();

        attempts.forEach(this::assignAttempt);

        Await.waitUntil("every attempt completes", () -> completions.size() >= attempts.size() || !errors.isEmpty());
        assertThat(completions)
                .containsExactlyInAnyOrderElementsOf(
                        attempts.stream().map(this::getExpectedCompletion).toList());
        attempts.forEach(attempt -> assertThat(calls.get(attempt))
                .isEqualTo(getKilledCall(attempt).equals("download") ? List.of("download", "cleanUp") : CALLS));
    }

    @Test
    void passesARejectionByAnExecutorToTheErrorPolicy() {
        ioExecutor.shutdown();

        assignAttempt(createAttemptId(0));

        Await.waitUntil("the policy receives the rejection", () -> !errors.isEmpty());
        assertThat(errors).singleElement().isInstanceOf(RejectedExecutionException.class);
    }

    @Override
    public void downloadFile(AttemptId attempt, String file) {
        recordCall(attempt, "download");
    }

    @Override
    public void launchAttempt(AttemptId attempt) throws IOException {
        recordCall(attempt, "launch");
        if (isLaunchFailing(attempt)) {
            throw launchError;
        }
    }

    @Override
    public void cleanUpAttempt(AttemptId attempt) {
        recordCall(attempt, "cleanUp");
    }

    /** A kill that is posted during a call is queued before that call's result. */
    private void recordCall(AttemptId attempt, String call) {
        calls.computeIfAbsent(attempt, _ -> new CopyOnWriteArrayList<>()).add(call);
        if (call.equals(getKilledCall(attempt))) {
            dispatcher.post(new TrackerEvent.Kill(attempt));
        }
    }

    private void assignAttempt(AttemptId attempt) {
        dispatcher.post(new TrackerEvent.Assigned(new TaskAssignment(attempt, List.of("job.jar"))));
    }

    private AttemptCompletionEvent getExpectedCompletion(AttemptId attempt) {
        if (!getKilledCall(attempt).equals("cleanUp")) {
            return new AttemptCompletionEvent.Killed(attempt);
        }
        return isLaunchFailing(attempt)
                ? new AttemptCompletionEvent.Failed(attempt, launchError)
                : new AttemptCompletionEvent.Succeeded(attempt);
    }

    private static String getKilledCall(AttemptId attempt) {
        return CALLS.get(attempt.task().index() % CALLS.size());
    }

    private static boolean isLaunchFailing(AttemptId attempt) {
        return attempt.task().index() % 2 == 1;
    }

    private static AttemptId createAttemptId(int taskIndex) {
        return new JobId(1).getStageId(0).getTaskId(taskIndex).getAttemptId(0);
    }
}
