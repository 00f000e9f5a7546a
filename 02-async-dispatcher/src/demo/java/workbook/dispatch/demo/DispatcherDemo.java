package workbook.dispatch.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import workbook.calls.demo.CallsDemo;
import workbook.calls.demo.Timeline;
import workbook.calls.demo.Workload;
import workbook.dispatch.internal.runner.DispatcherJobRunner;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.Demo;
import workbook.kit.time.Clock;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceKeys;
import workbook.kit.trace.TraceLog;

/** Counts a file's words through the dispatcher, then runs module 01's workload on all three task trackers. */
public final class DispatcherDemo implements Demo {
    private static final int BURST_TASK_COUNT = 500;

    @Override
    public String getModuleId() {
        return "02";
    }

    @Override
    public String getTitle() {
        return "Events instead of calls";
    }

    @Override
    public void run(Path input, CommandContext invocation) throws IOException, InterruptedException {
        PrintWriter out = invocation.out();
        String summary = CallsDemo.runAndVerifyWordCount(new DispatcherJobRunner(), input, invocation);
        out.println("Word count on the dispatcher: " + summary + ", all exact.");
        TraceLog log = new TraceLog(Clock.createSystemClock());
        Map<TrackerImplementation, Timeline> timelines = printTimelines(log, out);
        printComparison(timelines, out);
        printQueueStatistics(log.getEvents(), out);
    }

    private static Map<TrackerImplementation, Timeline> printTimelines(TraceLog log, PrintWriter out)
            throws InterruptedException {
        out.println();
        out.println(Workload.TASK_COUNT + " tasks arrive together, and task " + Workload.SLOW_TASK_INDEX
                + " has a slow download.");
        out.println("  " + Timeline.LEGEND);
        Map<TrackerImplementation, Timeline> timelines = new EnumMap<>(TrackerImplementation.class);
        Duration scale = Duration.ZERO;
        for (TrackerImplementation implementation : TrackerImplementation.values()) {
            out.println();
            out.println(implementation);
            out.flush();
            Timeline timeline = implementation.runWorkload(log);
            scale = timelines.isEmpty() ? timeline.getLastLaunchTime() : scale;
            timeline.formatBars(scale).forEach(bar -> out.println("  " + bar));
            timelines.put(implementation, timeline);
        }
        return timelines;
    }

    private static void printComparison(Map<TrackerImplementation, Timeline> timelines, PrintWriter out)
            throws InterruptedException {
        String rowFormat = "%-16s%11s%13s%18s%20s%n";
        out.println();
        out.printf(
                Locale.ROOT,
                rowFormat,
                "",
                "mean wait",
                "last launch",
                "threads, " + Workload.TASK_COUNT + " tasks",
                "threads, " + BURST_TASK_COUNT + " tasks");
        for (Map.Entry<TrackerImplementation, Timeline> result : timelines.entrySet()) {
            TrackerImplementation implementation = result.getKey();
            Timeline timeline = result.getValue();
            out.printf(
                    Locale.ROOT,
                    rowFormat,
                    implementation,
                    timeline.getMeanWaitTime().toMillis() + " ms",
                    timeline.getLastLaunchTime().toMillis() + " ms",
                    timeline.threadCount(),
                    ThreadRecordingNode.countThreads(implementation, BURST_TASK_COUNT));
        }
    }

    private static void printQueueStatistics(List<TraceEvent> trace, PrintWriter out) {
        long handled = trace.stream()
                .filter(event -> event.kind() == Trace.Kind.DELIVER)
                .count();
        int maxQueueSize = trace.stream()
                .filter(event -> event.kind() == Trace.Kind.GAUGE)
                .flatMap(event -> event.findDetail(TraceKeys.VALUE).stream())
                .mapToInt(Integer::parseInt)
                .max()
                .orElse(0);
        out.println();
        out.println("The table counts every thread that worked on a task. In addition,");
        out.println("the dispatcher thread handled " + handled + " events for the " + Workload.TASK_COUNT + " tasks.");
        out.println("The maximum queue size was " + maxQueueSize + ".");
        out.flush();
    }
}
