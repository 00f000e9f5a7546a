package workbook.dispatch.demo;

import workbook.calls.demo.Timeline;
import workbook.calls.demo.Workload;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.calls.spi.TaskNode;
import workbook.calls.spi.TaskTracker;
import workbook.dispatch.internal.runner.DispatcherTaskTracker;
import workbook.kit.threads.NamedThreadFactory;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceLog;

/** The three task trackers that the demo compares. Thread-safe. */
public enum TrackerImplementation {
    BLOCKING("blocking"),
    THREADED("thread per task"),
    EVENT_DRIVEN("event-driven");

    /** The same value as in module 01's demo. */
    private static final int SLOT_COUNT = 4;

    private final String label;

    TrackerImplementation(String label) {
        this.label = label;
    }

    /** Runs module 01's workload, and records it in {@code log} under this implementation's label. */
    public Timeline runWorkload(TraceLog log) throws InterruptedException {
        Trace trace = log.createTrace(label);
        Workload workload = Workload.startWorkload(label, trace);
        createTracker(workload, trace).runAll(Workload.createAssignments());
        return workload.createTimeline();
    }

    public TaskTracker createTracker(TaskNode node, Trace trace) {
        return switch (this) {
            case BLOCKING -> CallsComponentFactory.createBlockingTracker(node);
            case THREADED ->
                CallsComponentFactory.createThreadedTracker(node, SLOT_COUNT, new NamedThreadFactory("task"));
            case EVENT_DRIVEN -> new DispatcherTaskTracker(node, SLOT_COUNT, trace);
        };
    }

    @Override
    public String toString() {
        return label;
    }
}
