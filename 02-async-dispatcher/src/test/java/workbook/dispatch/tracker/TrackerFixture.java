package workbook.dispatch.tracker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import org.junit.platform.commons.support.ReflectionSupport;
import workbook.calls.api.AttemptId;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.dispatch.Event;
import workbook.dispatch.fixtures.Failures;
import workbook.testkit.Reachability;
import workbook.testkit.SimilarIds;

/**
 * A tracker whose two executors and dispatcher are plain queues, so that one test thread can run their tasks in any
 * order. It checks rules 6 and 7 at every step.
 */
final class TrackerFixture implements TaskNode {
    final Queue<Runnable> ioTasks = new ArrayDeque<>();
    final Queue<Runnable> launchTasks = new ArrayDeque<>();
    final Queue<TrackerEvent> queue = new ArrayDeque<>();
    final List<AttemptCompletionEvent> completions = new ArrayList<>();

    private final Map<AttemptId, List<String>> calls = new HashMap<>();
    private final Map<String, Throwable> faults = new HashMap<>();
    private final List<String> callsOnDispatcherThread = new ArrayList<>();
    private final List<String> callsOnWrongExecutor = new ArrayList<>();
    private final EventDrivenTracker tracker;
    private Queue<Runnable> runningPool;

    TrackerFixture() {
        this(node -> node, executor -> executor);
    }

    /** Passes the tracker a decorated node and decorated executors. */
    TrackerFixture(UnaryOperator<TaskNode> decorateNode, UnaryOperator<Executor> decorateExecutor) {
        tracker = new EventDrivenTracker(
                decorateNode.apply(this),
                decorateExecutor.apply(ioTasks::add),
                decorateExecutor.apply(launchTasks::add),
                this::postEvent);
    }

    Reachability getReachability() {
        return Reachability.of(tracker, this);
    }

    void assignAttempt(AttemptId attempt, String... files) {
        handleEvent(new TrackerEvent.Assigned(new TaskAssignment(SimilarIds.copyOf(attempt), List.of(files))));
    }

    /** Handles a kill immediately, before any queued event. */
    void killAttempt(AttemptId attempt) {
        handleEvent(new TrackerEvent.Kill(SimilarIds.copyOf(attempt)));
    }

    /** Makes each later {@code call}, such as "launch" or "download job.jar", throw {@code fault}. */
    void injectFault(String call, Throwable fault) {
        faults.put(call, fault);
    }

    /** Returns the node calls for {@code attempt}, with "completion" where its completion event was posted. */
    List<String> getCalls(AttemptId attempt) {
        return calls.computeIfAbsent(attempt, _ -> new ArrayList<>());
    }

    void runNextTask(Queue<Runnable> pool) {
        if (pool.isEmpty()) {
            return;
        }
        Map<String, String> before = readTrackerFields();
        runningPool = pool;
        pool.remove().run();
        runningPool = null;
        // A task may restore the interrupt status, which a thread pool clears before its next task.
        var _ = Thread.interrupted();
        assertThat(readTrackerFields())
                .as("Rule 7: a task on an executor changed the tracker's fields")
                .isEqualTo(before);
        assertThat(callsOnWrongExecutor)
                .as("Rule 6: launchExecutor runs only launches, and ioExecutor runs downloads and cleanups")
                .isEmpty();
    }

    void runAllTasks(Queue<Runnable> pool) {
        while (!pool.isEmpty()) {
            runNextTask(pool);
        }
    }

    void deliverNextEvent() {
        if (!queue.isEmpty()) {
            handleEvent(queue.remove());
        }
    }

    void deliverAllEvents() {
        while (!queue.isEmpty()) {
            deliverNextEvent();
        }
    }

    /** Runs tasks and delivers events until all three queues are empty. */
    void runUntilIdle() {
        while (!(ioTasks.isEmpty() && launchTasks.isEmpty() && queue.isEmpty())) {
            runAllTasks(ioTasks);
            runAllTasks(launchTasks);
            deliverAllEvents();
        }
    }

    @Override
    public void downloadFile(AttemptId attempt, String file) throws IOException {
        recordCallAndThrowFault(attempt, "download " + file);
    }

    @Override
    public void launchAttempt(AttemptId attempt) throws IOException {
        recordCallAndThrowFault(attempt, "launch");
    }

    @Override
    public void cleanUpAttempt(AttemptId attempt) {
        recordCall(attempt, "cleanUp");
    }

    private void handleEvent(TrackerEvent event) {
        tracker.handle(event);
        assertThat(callsOnDispatcherThread)
                .as("Rule 6: a handler never blocks, but it called the node on the dispatcher thread")
                .isEmpty();
    }

    private void postEvent(Event<?> event) {
        if (event instanceof AttemptCompletionEvent completion) {
            getCalls(completion.attempt()).add("completion");
            completions.add(completion);
        } else {
            queue.add((TrackerEvent) event);
        }
    }

    @SuppressWarnings("ReferenceEquality") // The queue instance identifies the executor.
    private void recordCall(AttemptId attempt, String call) {
        getCalls(attempt).add(call);
        if (runningPool == null) {
            callsOnDispatcherThread.add(call);
        } else if ((runningPool == launchTasks) != call.equals("launch")) {
            callsOnWrongExecutor.add(call);
        }
    }

    private void recordCallAndThrowFault(AttemptId attempt, String call) throws IOException {
        recordCall(attempt, call);
        Throwable fault = faults.get(call);
        if (fault instanceof IOException checked) {
            throw checked;
        } else if (fault != null) {
            Failures.throwUnchecked(fault);
        }
    }

    /** Returns each of the tracker's fields as a string, including any that the student added. */
    private Map<String, String> readTrackerFields() {
        Map<String, String> fields = new TreeMap<>();
        for (Field field : EventDrivenTracker.class.getDeclaredFields()) {
            Object value = ReflectionSupport.tryToReadFieldValue(field, tracker).getOrThrow(IllegalStateException::new);
            fields.put(field.getName(), String.valueOf(value));
        }
        return fields;
    }
}
