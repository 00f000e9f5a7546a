package workbook.calls;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Committer;
import workbook.calls.api.TaskId;
import workbook.calls.spi.AttemptResult;
import workbook.calls.spi.TaskAssignment;
import workbook.calls.spi.TaskTracker;
import workbook.testkit.SimilarIds;

/** A task tracker and a committer that only record their calls. Not thread-safe. */
final class FakeCluster implements TaskTracker, Committer {
    private static final int MAX_ROUNDS = 50;

    final List<List<TaskAssignment>> rounds = new ArrayList<>();
    final List<AttemptId> committed = new ArrayList<>();
    final List<AttemptId> aborted = new ArrayList<>();

    /** The recorded calls, such as {@code run job1.s0.t0.a0} and {@code commit job}. */
    final List<String> log = new ArrayList<>();

    Function<AttemptId, IOException> createCause = attempt -> new IOException("disk error in attempt "
            + attempt.number() + " of task " + attempt.task().index());

    private final Map<TaskId, Integer> remainingFailures = new HashMap<>();
    private final Map<String, Throwable> injectedExceptions = new HashMap<>();
    private boolean ended;

    void failFirstAttempts(int attempts, TaskId task) {
        remainingFailures.put(task, attempts);
    }

    /** Makes the call that would log {@code line} throw {@code exception} instead. */
    void injectException(String line, Throwable exception) {
        injectedExceptions.put(line, exception);
    }

    List<AttemptId> getLaunchedAttempts() {
        return rounds.stream()
                .flatMap(List::stream)
                .map(TaskAssignment::attempt)
                .toList();
    }

    @Override
    public List<AttemptResult> runAll(List<TaskAssignment> assignments) throws InterruptedException {
        if (!assignments.isEmpty()) {
            rounds.add(List.copyOf(assignments));
        }
        if (rounds.size() > MAX_ROUNDS) {
            throw new AssertionError("Rule 5: a task gets four attempts, but the job tracker retries indefinitely");
        }
        for (TaskAssignment assignment : assignments) {
            recordCall("run " + assignment.attempt(), InterruptedException.class);
        }
        return assignments.stream()
                .map(assignment -> createResult(SimilarIds.copyOf(assignment.attempt())))
                .toList();
    }

    private AttemptResult createResult(AttemptId attempt) {
        return remainingFailures.merge(attempt.task(), -1, Integer::sum) >= 0
                ? new AttemptResult.Failed(attempt, createCause.apply(attempt))
                : new AttemptResult.Succeeded(attempt);
    }

    @Override
    public void commitAttempt(AttemptId attempt) throws IOException {
        recordCall("commit " + attempt, IOException.class);
        committed.add(attempt);
    }

    @Override
    public void abortAttempt(AttemptId attempt) {
        aborted.add(attempt);
    }

    @Override
    public void commitJob() throws IOException {
        recordCall("commit job", IOException.class);
        ended = true;
    }

    @Override
    public void abortJob() throws IOException {
        if (!ended) {
            recordCall("abort job", IOException.class);
        }
        ended = true;
    }

    private <X extends Exception> void recordCall(String line, Class<X> checked) throws X {
        Throwable injected = injectedExceptions.get(line);
        if (injected instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (injected instanceof Error error) {
            throw error;
        }
        if (injected != null) {
            throw checked.cast(injected);
        }
        log.add(line);
    }
}
