package workbook.dispatch.internal.runner;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import workbook.calls.api.AttemptId;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.calls.spi.TaskTracker;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.EventRouter;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.dispatch.tracker.AttemptCompletionEvent;
import workbook.dispatch.tracker.TrackerEvent;
import workbook.kit.threads.NamedThreadFactory;
import workbook.kit.trace.Trace;

/**
 * Adapts exercises 2.1 to 2.4 to module 01's {@link TaskTracker}, so that its job tracker and workload run on events
 * unchanged. Each call creates and shuts down its own dispatcher and executors. Thread-safe.
 */
public final class DispatcherTaskTracker implements TaskTracker {
    /** The number of concurrent downloads and cleanups. */
    private static final int IO_THREADS = 4;

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

    private final TaskNode node;
    private final int slotCount;
    private final Trace trace;

    public DispatcherTaskTracker(TaskNode node, int slotCount, Trace trace) {
        this.node = node;
        this.slotCount = slotCount;
        this.trace = trace;
    }

    /** Any error other than an attempt's {@link java.io.IOException} interrupts the other attempts, and is rethrown. */
    @Override
    public List<AttemptResult> runAll(List<TaskAssignment> assignments) throws InterruptedException {
        AttemptResultCollector results = new AttemptResultCollector(assignments.size());
        EventHandlerRegistry registry = DispatchComponentFactory.createRegistry();
        Dispatcher dispatcher = DispatchComponentFactory.createDispatcher(
                TracingEventQueue.createQueue(trace), registry, (event, error) -> {
                    results.abort(error);
                    return ErrorPolicy.ErrorAction.STOP;
                });
        try (FailureReportingExecutor io = new FailureReportingExecutor("io", IO_THREADS, results);
                FailureReportingExecutor launches = new FailureReportingExecutor("slot", slotCount, results)) {
            registry.register(
                    TrackerEvent.Type.class,
                    TrackerEvent.class,
                    DispatchComponentFactory.createTracker(node, io, launches, dispatcher));
            registry.register(
                    AttemptCompletionEvent.Type.class,
                    AttemptCompletionEvent.class,
                    createResultRouter(results, assignments));
            assignments.forEach(assignment -> dispatcher.post(new TrackerEvent.Assigned(assignment)));
            return runUntilComplete(dispatcher, results);
        }
    }

    /** Removes an attempt's route at its first completion event, so that a second one throws. */
    private static EventRouter<AttemptId, AttemptCompletionEvent> createResultRouter(
            AttemptResultCollector results, List<TaskAssignment> assignments) {
        EventRouter<AttemptId, AttemptCompletionEvent> router =
                DispatchComponentFactory.createRouter(AttemptCompletionEvent::attempt);
        for (int i = 0; i < assignments.size(); i++) {
            int index = i;
            router.addRoute(assignments.get(index).attempt(), completion -> {
                router.removeRoute(completion.attempt());
                results.recordResult(index, completion);
            });
        }
        return router;
    }

    private static List<AttemptResult> runUntilComplete(Dispatcher dispatcher, AttemptResultCollector results)
            throws InterruptedException {
        dispatcher.start();
        try {
            return results.awaitResults();
        } finally {
            dispatcher.stop();
            dispatcher.awaitTermination(STOP_TIMEOUT);
        }
    }

    /** A thread pool that reports uncaught exceptions to {@code results}. {@link #close} joins its threads. */
    private static final class FailureReportingExecutor implements Executor, AutoCloseable {
        private final NamedThreadFactory threads;
        private final ExecutorService delegate;
        private final AttemptResultCollector results;

        FailureReportingExecutor(String name, int size, AttemptResultCollector results) {
            this.threads = new NamedThreadFactory(name);
            this.delegate = Executors.newFixedThreadPool(size, threads);
            this.results = results;
        }

        @Override
        public void execute(Runnable task) {
            delegate.execute(() -> {
                try {
                    task.run();
                } catch (RuntimeException | Error uncaught) {
                    results.abort(uncaught);
                }
            });
        }

        @Override
        public void close() {
            delegate.shutdownNow();
            threads.joinAll();
        }
    }
}
