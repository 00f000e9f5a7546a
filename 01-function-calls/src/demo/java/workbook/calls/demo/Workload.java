package workbook.calls.demo;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskNode;
import workbook.kit.RunFailedException;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/**
 * Eight tasks that arrive together and need one file each, of which one is slow to download. It is also their
 * {@link TaskNode}: a download blocks its thread, and a launch returns immediately. Thread-safe.
 */
public final class Workload implements TaskNode {
    public static final Duration DOWNLOAD_DURATION = Duration.ofMillis(100);
    public static final Duration SLOW_DOWNLOAD_DURATION = Duration.ofMillis(1200);
    public static final int TASK_COUNT = 8;
    public static final int SLOW_TASK_INDEX = 1;

    /** Blocks for the duration of a download. Tests advance a manual clock instead. */
    @FunctionalInterface
    interface Sleeper {
        void sleep(Duration duration) throws InterruptedException;
    }

    private static final String SLOW_FILE = "dictionary.zip";
    private static final String THREAD_KEY = "thread";

    private final Trace trace;
    private final Clock clock;
    private final Sleeper sleeper;
    private final Map<AttemptId, MonotonicTime> downloadStartTimes = new ConcurrentHashMap<>();
    private final Map<AttemptId, MonotonicTime> downloadEndTimes = new ConcurrentHashMap<>();
    private final Map<AttemptId, MonotonicTime> launchTimes = new ConcurrentHashMap<>();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final String name;

    Workload(String name, Trace trace, Clock clock, Sleeper sleeper) {
        this.name = name;
        this.trace = trace;
        this.clock = clock;
        this.sleeper = sleeper;
    }

    /** Starts the workload's clock. {@code name} distinguishes its spans from other workloads' in {@code trace}. */
    public static Workload startWorkload(String name, Trace trace) {
        return startWorkload(name, trace, SLOW_DOWNLOAD_DURATION);
    }

    /** Starts a workload whose slow download takes {@code slowDownload}. */
    public static Workload startWorkload(String name, Trace trace, Duration slowDownload) {
        Sleeper sleep = duration ->
                Thread.sleep((duration.equals(SLOW_DOWNLOAD_DURATION) ? slowDownload : duration).toMillis());
        return new Workload(name, trace, Clock.createSystemClock(), sleep);
    }

    /** Returns the assignments in arrival order. */
    public static List<TaskAssignment> createAssignments() {
        return createAssignments(TASK_COUNT);
    }

    /** Returns {@code taskCount} assignments. {@link #createTimeline} covers only the first {@link #TASK_COUNT}. */
    public static List<TaskAssignment> createAssignments(int taskCount) {
        return IntStream.range(0, taskCount)
                .mapToObj(task -> new TaskAssignment(
                        new JobId(1).getStageId(0).getTaskId(task).getAttemptId(0),
                        List.of(task == SLOW_TASK_INDEX ? SLOW_FILE : "job.jar")))
                .toList();
    }

    @Override
    public void downloadFile(AttemptId attempt, String file) throws InterruptedException {
        threads.add(Thread.currentThread());
        String span = name + "/" + attempt;
        downloadStartTimes.put(attempt, clock.now());
        trace.recordEvent(
                Trace.Kind.BEGIN,
                attempt.toString(),
                "downloads " + file,
                TraceKeys.ID,
                span,
                THREAD_KEY,
                getThreadName());
        sleeper.sleep(file.equals(SLOW_FILE) ? SLOW_DOWNLOAD_DURATION : DOWNLOAD_DURATION);
        trace.recordEvent(Trace.Kind.END, attempt.toString(), "has " + file, TraceKeys.ID, span);
        downloadEndTimes.put(attempt, clock.now());
    }

    @Override
    public void launchAttempt(AttemptId attempt) {
        threads.add(Thread.currentThread());
        if (!downloadEndTimes.containsKey(attempt)) {
            throw new RunFailedException(attempt + " was launched before its file was downloaded");
        }
        launchTimes.put(attempt, clock.now());
        trace.recordEvent(Trace.Kind.NOTE, attempt.toString(), "is launched", THREAD_KEY, getThreadName());
    }

    @Override
    public void cleanUpAttempt(AttemptId attempt) {
        downloadEndTimes.remove(attempt);
    }

    /** Returns the recorded timings, or throws {@link RunFailedException} if a task was never launched. */
    public Timeline createTimeline() {
        return new Timeline(
                createAssignments().stream()
                        .map(task -> createTiming(task.attempt()))
                        .toList(),
                threads.size());
    }

    private static String getThreadName() {
        return Thread.currentThread().getName();
    }

    private Timeline.TaskTiming createTiming(AttemptId attempt) {
        MonotonicTime startTime = downloadStartTimes.get(attempt);
        MonotonicTime launch = launchTimes.get(attempt);
        if (startTime == null || launch == null) {
            throw new RunFailedException(attempt + " was never launched");
        }
        return new Timeline.TaskTiming(
                attempt, startTime.durationSince(MonotonicTime.START), launch.durationSince(MonotonicTime.START));
    }
}
