package workbook.machines;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;

/** Tracks which attempt holds the output of each task of a job. Confined to the dispatcher thread. */
public final class TaskOutputTracker {
    private final List<Stage> stages;
    private final List<SortedMap<Integer, AttemptId>> outputsByStage = new ArrayList<>();

    public TaskOutputTracker(List<Stage> stages) {
        this.stages = List.copyOf(stages);
        stages.forEach(stage -> outputsByStage.add(new TreeMap<>()));
    }

    public void registerOutput(AttemptId attempt) {
        outputsByStage.get(attempt.task().stage().index()).put(attempt.task().index(), attempt);
    }

    public void unregisterOutput(TaskId task) {
        outputsByStage.get(task.stage().index()).remove(task.index());
    }

    /** Returns whether every task of {@code stage} has a registered output. */
    public boolean isStageComplete(int stage) {
        return outputsByStage.get(stage).size() == stages.get(stage).taskCount();
    }

    /** Returns the successful attempts of {@code stage}, in task order. */
    public List<AttemptId> getSuccessfulAttempts(int stage) {
        return List.copyOf(outputsByStage.get(stage).values());
    }
}
