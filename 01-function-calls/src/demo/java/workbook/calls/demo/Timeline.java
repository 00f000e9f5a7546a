package workbook.calls.demo;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import workbook.calls.api.AttemptId;
import workbook.kit.Plural;

/**
 * The timing of each task of a {@link Workload}, measured from the arrival of the tasks.
 *
 * @param threadCount the number of distinct threads that ran a download or a launch
 */
public record Timeline(List<TaskTiming> timings, int threadCount) {
    public static final String LEGEND = ". is queued    = downloads    > is launched";

    private static final int WIDTH = 50;

    /** The time until one task's download started, and until the task was launched. */
    public record TaskTiming(AttemptId attempt, Duration waitTime, Duration launchTime) {}

    public Timeline {
        timings = List.copyOf(timings);
    }

    /** Returns the mean time that a task was queued before its download started. */
    public Duration getMeanWaitTime() {
        return timings.stream()
                .map(TaskTiming::waitTime)
                .reduce(Duration.ZERO, Duration::plus)
                .dividedBy(timings.size());
    }

    public Duration getLastLaunchTime() {
        return timings.stream()
                .map(TaskTiming::launchTime)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Returns one bar per task. Timelines with the same {@code fullWidth} have the same scale. */
    public List<String> formatBars(Duration fullWidth) {
        long span =
                Math.max(1, Math.max(fullWidth.toNanos(), getLastLaunchTime().toNanos()));
        return timings.stream().map(timing -> formatBar(timing, span)).toList();
    }

    /** Returns a line such as {@code mean wait 1175 ms, last launch at 1900 ms, 1 thread}. */
    public String formatSummary() {
        return "mean wait " + getMeanWaitTime().toMillis() + " ms, last launch at "
                + getLastLaunchTime().toMillis() + " ms, " + Plural.of(threadCount, "thread");
    }

    private static String formatBar(TaskTiming timing, long span) {
        int downloadStart = (int) (timing.waitTime().toNanos() * WIDTH / span);
        int launched = (int) (timing.launchTime().toNanos() * WIDTH / span);
        String bar = ".".repeat(downloadStart) + "=".repeat(launched - downloadStart) + ">";
        return String.format(
                Locale.ROOT,
                "task %d  %s%5d ms",
                timing.attempt().task().index(),
                bar + " ".repeat(WIDTH - launched),
                timing.launchTime().toMillis());
    }
}
