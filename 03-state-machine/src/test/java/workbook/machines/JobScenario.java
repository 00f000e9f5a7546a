package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.machines.api.event.JobState.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.StageOperation;
import workbook.calls.api.TaskId;
import workbook.machines.api.event.CommitterEvent;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppMasterListener;
import workbook.testkit.CallSequence;
import workbook.testkit.SimilarIds;

/** Acts as a job's tasks and allocator, and checks the lesson's rules after each event. Not thread-safe. */
final class JobScenario {
    private static final JobId JOB_ID = new JobId(1);

    private final RecordingEventSink sink = new RecordingEventSink();
    private final List<Stage> stages;
    private final List<TaskId> tasks = new ArrayList<>();
    private final StatefulEventHandler<JobState, JobEvent> job;
    private final Map<TaskId, AttemptId> outputs = new TreeMap<>();
    private final Set<TaskId> endedTasks = new TreeSet<>();
    private final Set<Integer> startedStages = new TreeSet<>();
    private final Map<Integer, List<AttemptId>> inputsByOpenStage = new TreeMap<>();

    /** The tasks that were sent {@code T_KILL} and have not completed since. */
    private final Set<TaskId> awaitedTasks = new TreeSet<>();

    private int successCount;

    JobScenario(List<Integer> tasksPerStage) {
        this.stages = IntStream.range(0, tasksPerStage.size())
                .mapToObj(index -> new Stage(JOB_ID.getStageId(index), StageOperation.MAP, tasksPerStage.get(index)))
                .toList();
        this.job = MachineComponentFactory.createEntityFactory(sink, AppMasterListener.NO_OP)
                .createJob(JOB_ID, stages, tasks::add);
    }

    void addOperations(CallSequence calls) {
        sink.deliverEvent(job, new JobEvent.SimpleEvent(JOB_ID, JobEventType.JOB_INIT));
        deliverEvent(new JobEvent.SimpleEvent(JOB_ID, JobEventType.JOB_START));
        Predicate<TaskId> isUnfinished = task -> !outputs.containsKey(task) && !endedTasks.contains(task);
        calls.addCommand(
                        "%s succeeds",
                        tasks, task -> {
                            outputs.put(task, task.getAttemptId(successCount++));
                            deliverEvent(new JobEvent.TaskSucceeded(SimilarIds.copyOf(outputs.get(task))));
                        })
                .onlyIfArgument(isUnfinished.and(
                        task -> startedStages.contains(task.stage().index())));
        calls.addCommand(
                        "%s loses its output",
                        tasks, task -> {
                            outputs.remove(task);
                            deliverEvent(new JobEvent.TaskRescheduled(SimilarIds.copyOf(task)));
                        })
                .onlyIfArgument(outputs::containsKey);
        calls.addCommand("%s is killed", tasks, task -> endTask(new JobEvent.TaskKilled(SimilarIds.copyOf(task))))
                .onlyIfArgument(awaitedTasks::contains);
        // A failure or a kill ends the job, so the two preconditions on successCount keep most sequences long.
        calls.addCommand(
                        "%s fails",
                        tasks, task -> endTask(new JobEvent.TaskFailed(SimilarIds.copyOf(task), "bad disk")))
                .onlyIfArgument(isUnfinished.and(_ -> successCount % 7 == 5 || job.getState() != RUNNING));
        calls.addCommand("JOB_KILL", () -> deliverEvent(new JobEvent.SimpleEvent(JOB_ID, JobEventType.JOB_KILL)))
                .onlyIf(() -> successCount % 11 == 8 && job.getState() == RUNNING);
    }

    private void endTask(JobEvent.TaskCompleted event) {
        endedTasks.add(event.task());
        deliverEvent(event);
    }

    private void deliverEvent(JobEvent event) {
        JobState before = job.getState();
        if (event instanceof JobEvent.TaskCompleted completed) {
            awaitedTasks.remove(completed.task());
        }

        sink.deliverEvent(job, event);

        checkOpenStages();
        checkKills(before);
        checkCommitterEvents(before, event);
    }

    private void checkOpenStages() {
        for (ContainerEvent event : sink.getEventsOfType(ContainerEvent.class)) {
            if (event instanceof ContainerEvent.OpenStage(int stage, List<AttemptId> inputs)) {
                inputsByOpenStage.put(stage, inputs);
                startedStages.add(stage);
            } else if (event instanceof ContainerEvent.HoldStage(int stage)) {
                assertThat(stage).as("the index of a held stage").isLessThan(stages.size());
                inputsByOpenStage.remove(stage);
            }
        }
        Map<Integer, List<AttemptId>> expected = new TreeMap<>();
        for (int stage = 0; stage < stages.size() && job.getState() == RUNNING; stage++) {
            if (stage == 0 || hasAllOutputs(stage - 1)) {
                expected.put(stage, getOutputs(stage - 1));
            }
        }
        assertThat(inputsByOpenStage)
                .as(
                        "Rule 8: the open stages and their inputs at %s, with the outputs %s",
                        job.getState(), outputs.values())
                .isEqualTo(expected);
    }

    private void checkKills(JobState before) {
        List<TaskId> killedTasks = sink.getEventsOfType(TaskEvent.class).stream()
                .filter(event -> event.type() == TaskEventType.T_KILL)
                .map(TaskEvent::task)
                .toList();
        boolean stops = before == RUNNING && job.getState() != RUNNING;
        assertThat(killedTasks)
                .as("Rule 7: the tasks that are sent T_KILL when the job goes from %s to %s", before, job.getState())
                .containsExactlyInAnyOrderElementsOf(tasks.stream()
                        .filter(task -> stops && !outputs.containsKey(task) && !endedTasks.contains(task))
                        .toList());
        awaitedTasks.addAll(killedTasks);
    }

    private void checkCommitterEvents(JobState before, JobEvent event) {
        List<CommitterEvent> expected = List.of();
        int lastStage = stages.size() - 1;
        if (before == RUNNING && hasAllOutputs(lastStage)) {
            expected = List.of(new CommitterEvent.CommitJob(getOutputs(lastStage)));
        } else if (before == FAIL_WAIT
                || before == KILL_WAIT
                || (before == RUNNING && event instanceof JobEvent.TaskFailed)) {
            expected = awaitedTasks.isEmpty() ? List.of(new CommitterEvent.AbortJob()) : List.of();
        }
        assertThat(sink.getEventsOfType(CommitterEvent.class))
                .as("Rules 7 and 9: the committer's events at %s, while the job waits for %s", before, awaitedTasks)
                .isEqualTo(expected);
        assertThat(job.getState() != before
                        && Set.of(COMMITTING, FAIL_ABORT, KILL_ABORT).contains(job.getState()))
                .as("whether the job starts to commit or abort, when it goes from %s to %s", before, job.getState())
                .isEqualTo(!expected.isEmpty());
    }

    private boolean hasAllOutputs(int stage) {
        return getOutputs(stage).size() == stages.get(stage).taskCount();
    }

    private List<AttemptId> getOutputs(int stage) {
        return outputs.values().stream()
                .filter(attempt -> attempt.task().stage().index() == stage)
                .toList();
    }
}
