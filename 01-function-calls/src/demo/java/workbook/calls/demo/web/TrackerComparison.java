package workbook.calls.demo.web;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import workbook.calls.demo.Workload;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.calls.spi.TaskTracker;
import workbook.kit.threads.NamedThreadFactory;
import workbook.kit.time.Clock;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceLog;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.RealTimeRun;
import workbook.kit.visualization.Visualization;
import workbook.kit.visualization.VisualizationParameter;
import workbook.kit.visualization.VisualizationRun;

/** Runs the same {@link Workload} on several task trackers concurrently, on real threads. */
public final class TrackerComparison implements Visualization {
    /** A tracker implementation to compare. {@code name} is its node name in the trace. */
    public record TrackerVariant(String name, BiFunction<TaskNode, Trace, TaskTracker> trackerFactory) {}

    private static final VisualizationParameter.Range TASKS =
            new VisualizationParameter.Range("tasks", "Tasks", 2, 40, 1, Workload.TASK_COUNT);
    private static final VisualizationParameter.Range DOWNLOAD = new VisualizationParameter.Range(
            "download", "Slow download, ms", 100, 5_000, 100, (int) Workload.SLOW_DOWNLOAD_DURATION.toMillis());

    private final List<TrackerVariant> variants;
    private final AtomicBoolean warmedUp = new AtomicBoolean();

    public TrackerComparison(List<TrackerVariant> variants) {
        this.variants = List.copyOf(variants);
    }

    @Override
    public String getViewName() {
        return "timelines";
    }

    @Override
    public List<VisualizationParameter> getParameters() {
        return List.of(DOWNLOAD, TASKS);
    }

    @Override
    public VisualizationRun start(ParameterValues parameters, Consumer<TraceEvent> traceListener) {
        if (!warmedUp.getAndSet(true)) {
            variants.forEach(TrackerComparison::warmUpTracker);
        }
        ComparisonRun run = new ComparisonRun(
                parameters.getInt(TASKS), Duration.ofMillis(parameters.getInt(DOWNLOAD)), traceListener);
        variants.forEach(run::startTracker);
        return run;
    }

    /** Runs one task, so that the first comparison does not include class loading time. */
    private static void warmUpTracker(TrackerVariant variant) {
        Trace discardedTrace = new TraceLog(Clock.createSystemClock(), 1).createTrace(variant.name());
        try {
            variant.trackerFactory()
                    .apply(Workload.startWorkload(variant.name(), discardedTrace), discardedTrace)
                    .runAll(Workload.createAssignments(1));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static final class ComparisonRun extends RealTimeRun {
        private final int taskCount;
        private final Duration slowDownload;
        private final NamedThreadFactory threads = new NamedThreadFactory("tracker");
        private final AtomicInteger runningCount = new AtomicInteger();

        ComparisonRun(int taskCount, Duration slowDownload, Consumer<TraceEvent> traceListener) {
            super(traceListener);
            this.taskCount = taskCount;
            this.slowDownload = slowDownload;
        }

        void startTracker(TrackerVariant variant) {
            Trace trace = getTrace(variant.name());
            Workload workload = Workload.startWorkload(variant.name(), trace, slowDownload);
            TaskTracker tracker = variant.trackerFactory().apply(workload, trace);
            List<TaskAssignment> assignments = Workload.createAssignments(taskCount);
            Duration sequentialDuration =
                    Workload.DOWNLOAD_DURATION.multipliedBy(taskCount - 1L).plus(slowDownload);
            String[] details = {"tasks", String.valueOf(taskCount), "span", String.valueOf(sequentialDuration.toNanos())
            };
            trace.recordEvent(Trace.Kind.NOTE, "", taskCount + " tasks arrive", details);
            runningCount.incrementAndGet();
            threads.newThread(() -> runTracker(tracker, assignments)).start();
        }

        @Override
        public boolean isFinished() {
            return runningCount.get() == 0 && isDrained();
        }

        @Override
        public void close() {
            threads.interruptAll();
            threads.joinAll();
        }

        private void runTracker(TaskTracker tracker, List<TaskAssignment> assignments) {
            try {
                tracker.runAll(assignments);
                runningCount.decrementAndGet();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException | Error e) {
                reportFailure(e);
            }
        }
    }
}
