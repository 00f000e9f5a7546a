package workbook.cluster.tasks;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import workbook.calls.api.AttemptId;
import workbook.calls.api.TaskId;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.machines.spi.JobEventReporter;

/**
 * Exercise 5.7: assigns task attempts to executors, and determines which attempts and outputs are lost when an executor
 * is lost. {@link AttemptScheduler} specifies each method. Confined to the driver actor.
 */
public final class TaskScheduler implements AttemptScheduler {
    private final JobEventReporter reporter;
    private final int lastStage;

    // Sorted, so that a seed always replays in the same order. Attempts sort by stage first.
    private final Map<ExecutorId, Integer> freeCores = new TreeMap<>();
    private final Set<AttemptId> waiting = new TreeSet<>();
    private final Map<AttemptId, ExecutorId> running = new TreeMap<>();
    private final Map<AttemptId, ExecutorId> outputs = new TreeMap<>();
    // @drop failed-on 5
    private final Map<TaskId, Set<ExecutorId>> failedExecutorsByTask = new TreeMap<>();
    // @end

    /** {@code lastStage} is the value of {@code attempt.task().stage().index()} for attempts of the final stage. */
    public TaskScheduler(JobEventReporter reporter, int lastStage) {
        this.reporter = reporter;
        this.lastStage = lastStage;
    }

    @Override
    public void addExecutor(ExecutorId executor, int cores) {
        freeCores.put(executor, cores);
    }

    @Override
    public void submitAttempt(AttemptId attempt) {
        waiting.add(attempt);
    }

    @Override
    public Optional<ExecutorId> findOutputLocation(AttemptId attempt) {
        return Optional.ofNullable(outputs.get(attempt));
    }

    @Override
    public List<TaskPlacement> placeAttempts() {
        // @todo place 1 assign free cores to waiting attempts
        // @say Select the executor separately for each attempt, among those for which canRunOn is true.
        List<TaskPlacement> placed = new ArrayList<>();
        Iterator<AttemptId> queue = waiting.iterator();
        while (queue.hasNext() && hasFreeCore()) {
            AttemptId attempt = queue.next();
            findLeastLoadedExecutor(attempt).ifPresent(executor -> {
                queue.remove();
                placed.add(launchAttempt(attempt, executor));
            });
        }
        return placed;
        // @end
    }

    // @drop placing 1
    private boolean hasFreeCore() {
        return freeCores.values().stream().anyMatch(free -> free > 0);
    }

    private Optional<ExecutorId> findLeastLoadedExecutor(AttemptId attempt) {
        // @part choose
        return freeCores.keySet().stream()
                .filter(executor -> getFreeCores(executor) > 0 && canRunOn(attempt, executor))
                .max(Comparator.comparingInt(this::getFreeCores));
        // @end
    }

    private TaskPlacement launchAttempt(AttemptId attempt, ExecutorId executor) {
        freeCores.merge(executor, -1, Integer::sum);
        running.put(attempt, executor);
        reporter.reportLaunched(attempt);
        return new TaskPlacement(attempt, executor);
    }
    // @end

    @Override
    public void onAttemptSucceeded(ExecutorId executor, AttemptId attempt) {
        // @todo succeeded 2 handle a successful attempt
        // @say Ignore the call unless attempt is running on executor.
        // @say onAttemptFailed and onFetchFailed need the same check, so put it in a private method.
        if (releaseCore(executor, attempt)) {
            if (attempt.task().stage().index() != lastStage) {
                outputs.put(attempt, executor);
            }
            reporter.reportDone(attempt);
        }
        // @end
    }

    @Override
    public void onAttemptFailed(ExecutorId executor, AttemptId attempt, String reason) {
        // @todo failed 2 handle a failed attempt
        // @say Also call recordFailure, which has no effect until step 5.
        if (releaseCore(executor, attempt)) {
            recordFailure(attempt, executor);
            reporter.reportFailure(attempt, reason);
        }
        // @end
    }

    @Override
    public void killAttempt(AttemptId attempt) {
        // @todo kill 2 kill an attempt
        // @say It may be waiting, running or finished.
        waiting.remove(attempt);
        ExecutorId executor = running.get(attempt);
        if (executor != null) {
            releaseCore(executor, attempt);
        }
        reporter.reportContainerStopped(attempt);
        // @end
    }

    // @drop release 2
    /** Releases the core of {@code attempt} and returns true, only if it was running on {@code executor}. */
    private boolean releaseCore(ExecutorId executor, AttemptId attempt) {
        // @part only-if-running
        if (!running.remove(attempt, executor)) {
            return false;
        }
        freeCores.merge(executor, 1, Integer::sum);
        return true;
        // @end
    }
    // @end

    @Override
    public void onExecutorLost(ExecutorId executor) {
        // @todo lost 3 remove a lost executor
        // @say Remove its cores, its running attempts, and the outputs that it stores.
        freeCores.remove(executor);
        removeAttemptsOn(outputs, executor).forEach(reporter::reportOutputLost);
        removeAttemptsOn(running, executor).forEach(reporter::reportContainerStopped);
        // @end
    }

    // @drop remove-all 3
    private static List<AttemptId> removeAttemptsOn(Map<AttemptId, ExecutorId> locations, ExecutorId executor) {
        List<AttemptId> removed = locations.keySet().stream()
                .filter(attempt -> executor.equals(locations.get(attempt)))
                .toList();
        removed.forEach(locations::remove);
        return removed;
    }
    // @end

    @Override
    public void onFetchFailed(ExecutorId executor, AttemptId reader, AttemptId source) {
        // @todo fetch-failed 4 attribute a fetch failure to the source attempt
        // @say Several readers may report the same source. Only the first report counts as a failure.
        if (!releaseCore(executor, reader)) {
            return;
        }
        // @part count-source-failure
        ExecutorId owner = outputs.remove(source);
        if (owner == null) {
            reporter.reportContainerStopped(reader);
        } else {
            recordFailure(source, owner);
            reporter.reportFetchFailure(reader, source);
            removeAttemptsOn(outputs, owner).forEach(reporter::reportOutputLost);
        }
        // @end
        // @end
    }

    /** Records that {@code attempt} failed on {@code executor}. Call it for each failure that counts against a task. */
    private void recordFailure(AttemptId attempt, ExecutorId executor) {
        // @swap record-failure 5
        // @with // TODO 5.7, step 5: Record the executors on which the task failed. About 1 line, and a field.
        failedExecutorsByTask
                .computeIfAbsent(attempt.task(), _ -> new TreeSet<>())
                .add(executor);
        // @end
    }

    /**
     * Returns false if the task of {@code attempt} has failed on {@code executor}, unless it has failed on every
     * remaining executor.
     */
    private boolean canRunOn(AttemptId attempt, ExecutorId executor) {
        // @swap may-run 5
        // @with // TODO 5.7, step 5: Exclude the executors on which the task failed. About 2 lines.
        // @with return true;
        Set<ExecutorId> excluded = failedExecutorsByTask.getOrDefault(attempt.task(), Set.of());
        return !excluded.contains(executor) || excluded.containsAll(freeCores.keySet());
        // @end
    }

    private int getFreeCores(ExecutorId executor) {
        return freeCores.getOrDefault(executor, 0);
    }
}
