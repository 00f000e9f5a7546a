package workbook.machines;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import workbook.calls.job.AttemptId;
import workbook.calls.job.TaskId;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventSink;
import workbook.kit.Todo;
import workbook.kit.time.Clock;
import workbook.kit.time.Moment;
import workbook.machines.event.SpeculatorEvent;
import workbook.machines.event.TaskEvent;
import workbook.machines.event.TaskEventType;

/**
 * Exercise 3.9. Asks for a twin of an attempt that is so slow that starting afresh would finish sooner. Only the
 * dispatcher's thread may touch it.
 */
public final class Speculator implements EventHandler<SpeculatorEvent> {
    /** Less progress than this counts as this much, so that an estimate never divides by zero. */
    private static final double LEAST_PROGRESS = 0.0001;

    /** What is known of one running attempt. */
    private static final class Run {
        final Moment start;
        double progress;
        boolean twinned;

        Run(Moment start) {
            this.start = start;
        }
    }

    private final Clock clock;
    private final EventSink sink;

    /** The running attempts of each task. */
    private final Map<TaskId, Map<AttemptId, Run>> running = new LinkedHashMap<>();

    /** For each stage that has a winner, how many nanoseconds its winners ran. */
    private final Map<Integer, LongSummaryStatistics> winningTimes = new TreeMap<>();

    /** The successful attempt of each task, until that attempt loses its output. */
    private final Map<TaskId, AttemptId> winners = new LinkedHashMap<>();

    public Speculator(Clock clock, EventSink sink) {
        this.clock = clock;
        this.sink = sink;
    }

    @Override
    public void handle(SpeculatorEvent event) {
        switch (event) {
            case SpeculatorEvent.Started started -> handleStarted(started.attempt());
            case SpeculatorEvent.Progressed update ->
                runOf(update.attempt()).ifPresent(run -> run.progress = Math.max(run.progress, update.progress()));
            case SpeculatorEvent.Ended ended -> handleEnded(ended);
            case SpeculatorEvent.Scan _ -> scan();
        }
    }

    private void handleStarted(AttemptId attempt) {
        // A speculative attempt can report its launch after another attempt of its task has succeeded.
        if (!winners.containsKey(attempt.task())) {
            runsOf(attempt.task()).put(attempt, new Run(clock.now()));
        }
    }

    private void handleEnded(SpeculatorEvent.Ended ended) {
        AttemptId attempt = ended.attempt();
        Optional<Run> run = runOf(attempt);
        if (!ended.succeeded()) {
            winners.remove(attempt.task(), attempt);
        } else if (run.isPresent()) {
            winners.putIfAbsent(attempt.task(), attempt);
        }
        run.ifPresent(endedRun -> end(ended, endedRun));
    }

    /**
     * A running attempt has ended. Forgets it. If it succeeded, adds its time to its stage's, and forgets its twin
     * as well: a task has one winner, whatever the twin reports later.
     */
    private void end(SpeculatorEvent.Ended ended, Run run) {
        // TODO 3.9, step 1: Note that an attempt has ended. About 9 lines.
        throw new Todo("3.9", "note that an attempt has ended");
    }

    /**
     * How many nanoseconds sooner a fresh attempt would finish than this one. A fresh attempt needs the mean time of
     * its stage's winners. This one needs the time so far divided by its progress, less the time so far. The gain is 0
     * if the stage has no winner yet, or if this attempt has run for no longer than the mean.
     */
    private double gain(TaskId task, Run run) {
        // TODO 3.9, step 1: Estimate what a twin would gain. About 7 lines.
        throw new Todo("3.9", "estimate what a twin would gain");
    }

    /** Whether the task may have a twin: it has one running attempt, and no twin was ever asked for on its account. */
    private static boolean mayTwin(Collection<Run> runs) {
        // TODO 3.9, step 2: As it stands, every scan asks for one more twin. About 1 line.
        return true;
    }

    /** Asks for one twin at most: the one with the greatest gain above 0. */
    private void scan() {
        TaskId best = null;
        double bestGain = 0;
        for (Map.Entry<TaskId, Map<AttemptId, Run>> task : running.entrySet()) {
            Collection<Run> runs = task.getValue().values();
            for (Run run : runs) {
                double gain = gain(task.getKey(), run);
                if (gain > bestGain && mayTwin(runs)) {
                    best = task.getKey();
                    bestGain = gain;
                }
            }
        }
        if (best != null) {
            runsOf(best).values().forEach(run -> run.twinned = true);
            sink.post(new TaskEvent.Signal(best, TaskEventType.T_ADD_SPEC_ATTEMPT));
        }
    }

    private Map<AttemptId, Run> runsOf(TaskId task) {
        return running.computeIfAbsent(task, _ -> new LinkedHashMap<>());
    }

    private Optional<Run> runOf(AttemptId attempt) {
        return Optional.ofNullable(running.get(attempt.task())).map(runs -> runs.get(attempt));
    }

    private long nanosSoFar(Run run) {
        return clock.now().since(run.start).toNanos();
    }
}
