package workbook.cluster.tasks;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import workbook.calls.api.AttemptId;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.kit.Todo;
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
        // TODO 5.7, step 1: Select the executor separately for each attempt, among those for which canRunOn is true.
        // About 24 lines.
        throw new Todo("5.7", "assign free cores to waiting attempts");
    }

    @Override
    public void onAttemptSucceeded(ExecutorId executor, AttemptId attempt) {
        // TODO 5.7, step 2: Ignore the call unless attempt is running on executor. onAttemptFailed and onFetchFailed
        // need the same check, so put it in a private method. About 13 lines.
        throw new Todo("5.7", "handle a successful attempt");
    }

    @Override
    public void onAttemptFailed(ExecutorId executor, AttemptId attempt, String reason) {
        // TODO 5.7, step 2: Also call recordFailure, which has no effect until step 5. About 4 lines.
        throw new Todo("5.7", "handle a failed attempt");
    }

    @Override
    public void killAttempt(AttemptId attempt) {
        // TODO 5.7, step 2: It may be waiting, running or finished. About 6 lines.
        throw new Todo("5.7", "kill an attempt");
    }

    @Override
    public void onExecutorLost(ExecutorId executor) {
        // TODO 5.7, step 3: Remove its cores, its running attempts, and the outputs that it stores. About 10 lines.
        throw new Todo("5.7", "remove a lost executor");
    }

    @Override
    public void onFetchFailed(ExecutorId executor, AttemptId reader, AttemptId source) {
        // TODO 5.7, step 4: Several readers may report the same source. Only the first report counts as a failure.
        // About 11 lines.
        throw new Todo("5.7", "attribute a fetch failure to the source attempt");
    }

    /** Records that {@code attempt} failed on {@code executor}. Call it for each failure that counts against a task. */
    private void recordFailure(AttemptId attempt, ExecutorId executor) {
        // TODO 5.7, step 5: Record the executors on which the task failed. About 1 line, and a field.
    }

    /**
     * Returns false if the task of {@code attempt} has failed on {@code executor}, unless it has failed on every
     * remaining executor.
     */
    private boolean canRunOn(AttemptId attempt, ExecutorId executor) {
        // TODO 5.7, step 5: Exclude the executors on which the task failed. About 2 lines.
        return true;
    }

    private int getFreeCores(ExecutorId executor) {
        return freeCores.getOrDefault(executor, 0);
    }
}
