package workbook.machines;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import workbook.calls.api.AttemptId;
import workbook.calls.api.TaskId;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventSink;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;

/**
 * Exercise 3.9. Requests a speculative attempt for a task if a new attempt is estimated to finish before the running
 * one. Confined to the dispatcher thread.
 */
public final class Speculator implements EventHandler<SpeculatorEvent> {
    /** The lower bound on progress in an estimate, which prevents division by zero. */
    private static final double MIN_PROGRESS = 0.0001;

    private static final class RunningAttempt {
        final MonotonicTime startTime;
        double progress;
        boolean speculated;

        RunningAttempt(MonotonicTime startTime) {
            this.startTime = startTime;
        }
    }

    private final Clock clock;
    private final EventSink sink;

    private final Map<TaskId, Map<AttemptId, RunningAttempt>> running = new LinkedHashMap<>();

    /** The run times of the successful attempts, in nanoseconds. A stage with no successful attempt has no entry. */
    private final Map<Integer, LongSummaryStatistics> runTimesByStage = new TreeMap<>();

    /** The successful attempt of each task, until that attempt loses its output. */
    private final Map<TaskId, AttemptId> successfulAttempts = new LinkedHashMap<>();

    public Speculator(Clock clock, EventSink sink) {
        this.clock = clock;
        this.sink = sink;
    }

    @Override
    public void handle(SpeculatorEvent event) {
        switch (event) {
            case SpeculatorEvent.AttemptStarted started -> handleStarted(started.attempt());
            case SpeculatorEvent.AttemptProgressed update ->
                findRunningAttempt(update.attempt())
                        .ifPresent(run -> run.progress = Math.max(run.progress, update.progress()));
            case SpeculatorEvent.AttemptEnded ended -> handleEnded(ended);
            case SpeculatorEvent.ScanForStragglers _ -> scanForStragglers();
        }
    }

    private void handleStarted(AttemptId attempt) {
        // A speculative attempt can report its launch after another attempt of its task has succeeded.
        if (!successfulAttempts.containsKey(attempt.task())) {
            getRunningAttempts(attempt.task()).put(attempt, new RunningAttempt(clock.now()));
        }
    }

    private void handleEnded(SpeculatorEvent.AttemptEnded ended) {
        AttemptId attempt = ended.attempt();
        Optional<RunningAttempt> run = findRunningAttempt(attempt);
        if (!ended.succeeded()) {
            successfulAttempts.remove(attempt.task(), attempt);
        } else if (run.isPresent()) {
            successfulAttempts.putIfAbsent(attempt.task(), attempt);
        }
        run.ifPresent(endedRun -> onAttemptEnded(ended, endedRun));
    }

    /**
     * Removes the attempt from {@code running}. If it succeeded, adds its run time to {@code runTimesByStage} and also
     * removes the task's other attempts, so that only the first success of a task is counted.
     */
    private void onAttemptEnded(SpeculatorEvent.AttemptEnded ended, RunningAttempt run) {
        // @todo end 1 record the end of an attempt
        TaskId task = ended.attempt().task();
        if (ended.succeeded()) {
            runTimesByStage
                    .computeIfAbsent(task.stage().index(), _ -> new LongSummaryStatistics())
                    .accept(getElapsedNanos(run));
            // @part clear-speculative
            running.remove(task);
            // @end
        } else {
            getRunningAttempts(task).remove(ended.attempt());
        }
        // @end
    }

    /**
     * Returns how many nanoseconds earlier a new attempt would finish than {@code run}. A new attempt needs the mean
     * run time of the stage's successful attempts. {@code run} still needs {@code elapsed / progress - elapsed}, where
     * {@code progress} is at least {@link #MIN_PROGRESS}. Returns 0 if the stage has no successful attempt, or if
     * {@code elapsed} does not exceed the mean.
     */
    private double estimateGain(TaskId task, RunningAttempt run) {
        // @todo time-saved 1 estimate the gain of a speculative attempt
        LongSummaryStatistics times = runTimesByStage.get(task.stage().index());
        long elapsedNanos = getElapsedNanos(run);
        if (times == null || elapsedNanos <= times.getAverage()) {
            return 0;
        }
        // @part estimate
        double remaining = elapsedNanos / Math.max(run.progress, MIN_PROGRESS) - elapsedNanos;
        return remaining - times.getAverage();
        // @end
        // @end
    }

    /** Returns whether {@code runs} has exactly one attempt, for which no speculative attempt has been requested. */
    private static boolean canSpeculate(Collection<RunningAttempt> runs) {
        // @swap may-speculate 2
        // @with // TODO 3.9, step 2: Prevent each scan from requesting another speculative attempt. About 1 line.
        // @with return true;
        return runs.size() == 1 && runs.stream().noneMatch(run -> run.speculated);
        // @end
    }

    /** Requests at most one speculative attempt, for the task with the greatest positive gain. */
    private void scanForStragglers() {
        TaskId best = null;
        double bestGain = 0;
        for (Map.Entry<TaskId, Map<AttemptId, RunningAttempt>> task : running.entrySet()) {
            Collection<RunningAttempt> runs = task.getValue().values();
            for (RunningAttempt run : runs) {
                double gain = estimateGain(task.getKey(), run);
                if (gain > bestGain && canSpeculate(runs)) {
                    best = task.getKey();
                    bestGain = gain;
                }
            }
        }
        if (best != null) {
            getRunningAttempts(best).values().forEach(run -> run.speculated = true);
            sink.post(new TaskEvent.SimpleEvent(best, TaskEventType.T_ADD_SPEC_ATTEMPT));
        }
    }

    private Map<AttemptId, RunningAttempt> getRunningAttempts(TaskId task) {
        return running.computeIfAbsent(task, _ -> new LinkedHashMap<>());
    }

    private Optional<RunningAttempt> findRunningAttempt(AttemptId attempt) {
        return Optional.ofNullable(running.get(attempt.task())).map(runs -> runs.get(attempt));
    }

    private long getElapsedNanos(RunningAttempt run) {
        return clock.now().durationSince(run.startTime).toNanos();
    }
}
