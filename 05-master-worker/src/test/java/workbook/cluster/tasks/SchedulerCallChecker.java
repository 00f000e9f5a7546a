package workbook.cluster.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.tasks.AttemptReportRecorder.formatContainerStopped;
import static workbook.cluster.tasks.AttemptReportRecorder.formatDone;
import static workbook.cluster.tasks.AttemptReportRecorder.formatFailed;
import static workbook.cluster.tasks.AttemptReportRecorder.formatFetchFailure;
import static workbook.cluster.tasks.AttemptReportRecorder.formatOutputLost;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.TaskId;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.machines.spi.JobEventReporter;
import workbook.testkit.CallSequence;

/** Checks the reports, placements and output locations after each call to a scheduler against the earlier calls. */
final class SchedulerCallChecker {
    private static final JobId JOB = new JobId(1);
    private static final int LAST_STAGE = 2;
    private static final List<TaskId> TASKS = List.of(
            JOB.getStageId(0).getTaskId(0),
            JOB.getStageId(0).getTaskId(1000),
            JOB.getStageId(1).getTaskId(0),
            JOB.getStageId(LAST_STAGE).getTaskId(0));

    /** An argument that depends on the earlier calls, so that most random calls have an effect. */
    private record Argument<T>(Supplier<Optional<T>> resolver, Function<T, String> formatter) {
        @Override
        public String toString() {
            return resolver.get().map(formatter).orElse("none");
        }
    }

    private record FetchFailure(TaskPlacement reader, AttemptId source) {}

    private final AttemptReportRecorder recorder = new AttemptReportRecorder();
    private final AttemptScheduler scheduler = new TaskScheduler(new JobEventReporter(JOB, recorder), LAST_STAGE);

    // The history of the calls, oldest first.
    private final List<ExecutorId> added = new ArrayList<>();
    private final List<AttemptId> submitted = new ArrayList<>();
    private final List<TaskPlacement> launched = new ArrayList<>();
    private final List<TaskPlacement> succeeded = new ArrayList<>();
    private final List<TaskPlacement> failed = new ArrayList<>();
    private final Set<AttemptId> ended = new HashSet<>();
    private final Set<AttemptId> lostOutputs = new HashSet<>();
    private final Map<ExecutorId, Integer> aliveExecutorCores = new TreeMap<>();

    void addOperations(CallSequence calls) {
        List<Argument<TaskPlacement>> updates = selectRecent(launched, 4, SchedulerCallChecker::formatUpdate);
        updates.add(new Argument<>(this::findUpdateFromAnotherExecutor, SchedulerCallChecker::formatUpdate));
        List<Argument<FetchFailure>> fetchFailures = new ArrayList<>();
        for (Argument<TaskPlacement> update : updates) {
            for (Argument<TaskPlacement> source : selectRecent(succeeded, 3, String::valueOf)) {
                fetchFailures.add(new Argument<>(
                        () -> findFetchFailure(update, source),
                        failure -> formatUpdate(failure.reader()) + ", " + failure.source()));
            }
        }
        List<Argument<AttemptId>> nextAttempts = TASKS.stream()
                .map(task -> new Argument<>(() -> Optional.of(task.getAttemptId(countAttempts(task))), String::valueOf))
                .toList();
        List<Argument<Integer>> coreCounts = Stream.of(1, 2, 3)
                .map(cores -> new Argument<>(
                        () -> Optional.of(cores).filter(_ -> aliveExecutorCores.size() < 3),
                        _ -> getNextExecutor() + ", " + cores))
                .toList();

        addOperation(calls, "addExecutor(%s)", coreCounts, this::addExecutor);
        addOperation(calls, "submitAttempt(%s)", nextAttempts, this::submitAttempt);
        addOperation(calls, "submitAttempt(%s); placeAttempts()", nextAttempts, attempt -> {
            submitAttempt(attempt);
            checkPlacements();
        });
        calls.addQuery("placeAttempts()", this::checkPlacements);
        addOperation(calls, "onAttemptSucceeded(%s)", updates, this::checkSuccess);
        addOperation(calls, "onAttemptFailed(%s, \"disk full\")", updates, this::checkFailure);
        addOperation(calls, "onFetchFailed(%s)", fetchFailures, this::checkFetchFailure);
        addOperation(calls, "killAttempt(%s)", selectRecent(submitted, 12, String::valueOf), this::checkKill);
        addOperation(calls, "onExecutorLost(%s)", selectRecent(added, 12, String::valueOf), this::checkExecutorLoss);
        calls.addInvariant(
                "Rules 14 to 16: only a successful attempt has an output location, until that output is lost", _ -> {
                    Map<AttemptId, ExecutorId> actual = new HashMap<>();
                    Map<AttemptId, ExecutorId> expected = new HashMap<>();
                    submitted.forEach(attempt ->
                            scheduler.findOutputLocation(attempt).ifPresent(executor -> actual.put(attempt, executor)));
                    succeeded.forEach(output -> expected.put(output.attempt(), output.executor()));
                    expected.keySet().removeAll(lostOutputs);
                    assertThat(actual).isEqualTo(expected);
                });
    }

    private void addExecutor(int cores) {
        added.add(getNextExecutor());
        aliveExecutorCores.put(added.getLast(), cores);
        scheduler.addExecutor(added.getLast(), cores);
    }

    private void submitAttempt(AttemptId attempt) {
        submitted.add(attempt);
        scheduler.submitAttempt(attempt);
    }

    private List<TaskPlacement> checkPlacements() {
        List<AttemptId> waiting = new ArrayList<>(submitted);
        waiting.removeAll(ended);
        launched.forEach(placement -> waiting.remove(placement.attempt()));
        List<TaskPlacement> placed = scheduler.placeAttempts();
        launched.addAll(placed);
        assertReports(
                "reportLaunched is called once for each placed attempt",
                placed.stream()
                        .map(TaskPlacement::attempt)
                        .map(AttemptReportRecorder::formatLaunched)
                        .toList());
        for (TaskPlacement placement : placed) {
            assertThat(waiting.remove(placement.attempt()))
                    .withFailMessage("Rule 13: %s places an attempt that is not waiting", placement)
                    .isTrue();
            assertThat(findPermittedExecutors(placement.attempt()))
                    .as("Rule 17: the remaining executors that are not excluded for %s", placement)
                    .contains(placement.executor());
            int freeCores = countFreeCores(placement.executor());
            assertThat(freeCores).as("Rule 13: the free cores after %s", placed).isNotNegative();
            // The list may have any order, so any of an executor's attempts may have been its last.
            assertThat(placed.stream()
                            .filter(other -> other.executor().equals(placement.executor()))
                            .anyMatch(other -> findPermittedExecutors(other.attempt()).stream()
                                    .allMatch(executor -> countFreeCores(executor) <= freeCores + 1)))
                    .withFailMessage(
                            "Rule 13: in %s, %s got an attempt although another executor had more free cores",
                            placed, placement.executor())
                    .isTrue();
        }
        for (AttemptId attempt : waiting) {
            List<ExecutorId> permitted = findPermittedExecutors(attempt);
            assertThat(permitted.stream().anyMatch(executor -> countFreeCores(executor) > 0))
                    .withFailMessage(
                            "Rules 13 and 17: %s still waits, although it may run on %s, where a core is free",
                            attempt, permitted)
                    .isFalse();
            assertThat(placed.stream()
                            .anyMatch(placement -> permitted.contains(placement.executor())
                                    && getStage(placement.attempt()) > getStage(attempt)))
                    .withFailMessage(
                            "Rule 13: %s still waits, although it has priority over one of %s", attempt, placed)
                    .isFalse();
        }
        return placed;
    }

    private void checkSuccess(TaskPlacement update) {
        scheduler.onAttemptSucceeded(copyId(update.executor()), copyId(update.attempt()));
        if (endAttemptOrAssertIgnored(update)) {
            assertReports("A success calls reportDone", List.of(formatDone(update.attempt())));
            if (getStage(update.attempt()) < LAST_STAGE) {
                succeeded.add(update);
            }
        }
    }

    private void checkFailure(TaskPlacement update) {
        scheduler.onAttemptFailed(copyId(update.executor()), copyId(update.attempt()), "disk full");
        if (endAttemptOrAssertIgnored(update)) {
            assertReports("A failure calls reportFailure", List.of(formatFailed(update.attempt(), "disk full")));
            failed.add(update);
        }
    }

    private void checkFetchFailure(FetchFailure failure) {
        TaskPlacement reader = failure.reader();
        Optional<ExecutorId> owner = scheduler.findOutputLocation(failure.source());
        scheduler.onFetchFailed(copyId(reader.executor()), copyId(reader.attempt()), copyId(failure.source()));
        if (endAttemptOrAssertIgnored(reader)) {
            List<String> expected = new ArrayList<>(List.of(formatContainerStopped(reader.attempt())));
            owner.ifPresent(executor -> {
                failed.add(new TaskPlacement(failure.source(), executor));
                lostOutputs.add(failure.source());
                expected.add(formatFetchFailure(failure.source()));
                expected.addAll(markOutputsAsLost(executor));
            });
            assertReports(
                    "Rule 16: the reader stops. If the source's output was still registered, it fails, and the "
                            + "other outputs on its executor are lost",
                    expected);
        }
    }

    private void checkKill(AttemptId attempt) {
        scheduler.killAttempt(copyId(attempt));
        ended.add(attempt);
        assertReports("killAttempt always calls reportContainerStopped", List.of(formatContainerStopped(attempt)));
    }

    private void checkExecutorLoss(ExecutorId executor) {
        scheduler.onExecutorLost(copyId(executor));
        aliveExecutorCores.remove(executor);
        List<String> expected = markOutputsAsLost(executor);
        for (TaskPlacement placement : launched) {
            if (placement.executor().equals(executor) && ended.add(placement.attempt())) {
                expected.add(formatContainerStopped(placement.attempt()));
            }
        }
        assertReports("Rule 15: each output and each running attempt of a lost executor is reported once", expected);
    }

    /** Returns whether {@code update} is for a running attempt. */
    private boolean endAttemptOrAssertIgnored(TaskPlacement update) {
        boolean wasRunning = launched.contains(update) && ended.add(update.attempt());
        if (!wasRunning) {
            assertReports(
                    "Rule 14: a status update is ignored unless that attempt is running on that executor", List.of());
        }
        return wasRunning;
    }

    /** Returns the expected reports. */
    private List<String> markOutputsAsLost(ExecutorId executor) {
        List<String> expected = new ArrayList<>();
        for (TaskPlacement output : succeeded) {
            if (output.executor().equals(executor) && lostOutputs.add(output.attempt())) {
                expected.add(formatOutputLost(output.attempt()));
            }
        }
        return expected;
    }

    private void assertReports(String description, List<String> expected) {
        assertThat(recorder.drainReports().stream().sorted().toList())
                .as(description)
                .isEqualTo(expected.stream().sorted().toList());
    }

    private List<ExecutorId> findPermittedExecutors(AttemptId attempt) {
        List<ExecutorId> permitted = new ArrayList<>(aliveExecutorCores.keySet());
        for (TaskPlacement failure : failed) {
            if (failure.attempt().task().equals(attempt.task())) {
                permitted.remove(failure.executor());
            }
        }
        return permitted.isEmpty() ? List.copyOf(aliveExecutorCores.keySet()) : permitted;
    }

    private int countFreeCores(ExecutorId executor) {
        return aliveExecutorCores.getOrDefault(executor, 0)
                - (int) launched.stream()
                        .filter(placement ->
                                placement.executor().equals(executor) && !ended.contains(placement.attempt()))
                        .count();
    }

    private int countAttempts(TaskId task) {
        return (int) submitted.stream()
                .filter(attempt -> attempt.task().equals(task))
                .count();
    }

    /** Consecutive ids have the same number and different master incarnations. */
    private ExecutorId getNextExecutor() {
        return new ExecutorId(1 + added.size() % 2, 1 + added.size() / 2);
    }

    private Optional<TaskPlacement> findUpdateFromAnotherExecutor() {
        return launched.reversed().stream()
                .findFirst()
                .flatMap(placement -> added.reversed().stream()
                        .filter(executor -> !executor.equals(placement.executor()))
                        .findFirst()
                        .map(executor -> new TaskPlacement(placement.attempt(), executor)));
    }

    private static Optional<FetchFailure> findFetchFailure(
            Argument<TaskPlacement> reader, Argument<TaskPlacement> source) {
        return reader.resolver()
                .get()
                .flatMap(update -> source.resolver()
                        .get()
                        .filter(output -> getStage(output.attempt()) < getStage(update.attempt()))
                        .map(output -> new FetchFailure(update, output.attempt())));
    }

    private static <T> List<Argument<T>> selectRecent(List<T> history, int count, Function<T, String> formatter) {
        List<Argument<T>> arguments = new ArrayList<>();
        IntStream.range(0, count)
                .forEach(age -> arguments.add(new Argument<>(
                        () -> age < history.size()
                                ? Optional.of(history.reversed().get(age))
                                : Optional.empty(),
                        formatter)));
        return arguments;
    }

    private static <T> void addOperation(
            CallSequence calls, String format, List<Argument<T>> arguments, Consumer<T> body) {
        calls.addCommand(
                        format, arguments, argument -> argument.resolver().get().ifPresent(body))
                .onlyIfArgument(argument -> argument.resolver().get().isPresent());
    }

    private static ExecutorId copyId(ExecutorId executor) {
        return new ExecutorId(executor.masterIncarnation(), executor.number());
    }

    private static AttemptId copyId(AttemptId attempt) {
        return new JobId(JOB.number())
                .getStageId(getStage(attempt))
                .getTaskId(attempt.task().index())
                .getAttemptId(attempt.number());
    }

    private static String formatUpdate(TaskPlacement update) {
        return update.executor() + ", " + update.attempt();
    }

    private static int getStage(AttemptId attempt) {
        return attempt.task().stage().index();
    }
}
