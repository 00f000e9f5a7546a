package workbook.calls.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import workbook.calls.internal.job.JobType;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.calls.internal.runner.CallsJobRunner;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.calls.spi.TaskNode;
import workbook.calls.spi.TaskTracker;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.Demo;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;
import workbook.kit.threads.NamedThreadFactory;
import workbook.kit.trace.Trace;

/** Shows head-of-line blocking by one slow download, its removal by a thread per task, and a deadlock. */
public final class CallsDemo implements Demo {
    private static final int SLOT_COUNT = 4;
    private static final int REDUCER_COUNT = 2;
    private static final long SPLIT_BYTES = 4 << 20;

    @Override
    public String getModuleId() {
        return "01";
    }

    @Override
    public String getTitle() {
        return "Why blocking calls stall a cluster";
    }

    @Override
    public void run(Path input, CommandContext invocation) throws IOException, InterruptedException {
        PrintWriter out = invocation.out();
        String summary = runAndVerifyWordCount(new CallsJobRunner(), input, invocation);
        out.println("Direct calls are enough to count words:");
        out.println("  " + summary + ", equal to the reference count");
        compareTrackers(out);
        printDeadlock(out);
    }

    /** Counts the words of {@code input} on {@code runner}, verifies the output, and returns its summary. */
    public static String runAndVerifyWordCount(JobRunner runner, Path input, CommandContext invocation)
            throws IOException, InterruptedException {
        Path output = invocation.tempDirectory().resolve(runner.getName() + "-output");
        String job = JobType.WORD_COUNT.toString();
        runner.run(new JobRequest(job, List.of(input), output, REDUCER_COUNT, SPLIT_BYTES, UTF_8), invocation);
        return ReferenceWordCount.formatSummary(ReferenceWordCount.verifyOutput(input, output));
    }

    private static void compareTrackers(PrintWriter out) throws InterruptedException {
        out.println();
        out.println(Workload.TASK_COUNT + " tasks arrive together, and each needs a file. A download takes "
                + Workload.DOWNLOAD_DURATION.toMillis() + " ms,");
        out.println("but task " + Workload.SLOW_TASK_INDEX + "'s takes " + Workload.SLOW_DOWNLOAD_DURATION.toMillis()
                + " ms.");
        out.println("  " + Timeline.LEGEND);
        out.flush();

        Timeline blocking = measureTracker("blocking", CallsComponentFactory::createBlockingTracker);
        printTimeline("Sequential blocking calls", blocking, blocking.getLastLaunchTime(), out);

        NamedThreadFactory threads = new NamedThreadFactory("task");
        try {
            Timeline threaded = measureTracker(
                    "threaded", node -> CallsComponentFactory.createThreadedTracker(node, SLOT_COUNT, threads));
            printTimeline(
                    "A thread per task, in " + SLOT_COUNT + " slots", threaded, blocking.getLastLaunchTime(), out);
        } finally {
            threads.interruptAll();
            threads.joinAll();
        }
    }

    private static Timeline measureTracker(String name, Function<TaskNode, TaskTracker> tracker)
            throws InterruptedException {
        Workload workload = Workload.startWorkload(name, Trace.OFF);
        tracker.apply(workload).runAll(Workload.createAssignments());
        return workload.createTimeline();
    }

    private static void printTimeline(String heading, Timeline timeline, Duration scale, PrintWriter out) {
        out.println();
        out.println(heading + ":");
        timeline.formatBars(scale).forEach(bar -> out.println("  " + bar));
        out.println("  " + timeline.formatSummary());
        out.flush();
    }

    private static void printDeadlock(PrintWriter out) throws InterruptedException {
        out.println();
        out.println("Threads need locks. When two threads acquire two locks in opposite orders, as");
        out.println("the trackers of exercise 1.5 do, the JVM reports a deadlock:");
        DeadlockDemo.triggerDeadlock().forEach(line -> out.println("  " + line));
        out.flush();
    }
}
