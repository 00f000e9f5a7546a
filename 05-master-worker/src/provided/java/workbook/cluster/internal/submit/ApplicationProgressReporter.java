package workbook.cluster.internal.submit;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.lineage.PlannedStage;
import workbook.kit.Plural;
import workbook.machines.api.event.TaskState;

/**
 * Formats the driver events of an application: one line per finished stage, and a status while a stage runs. Confined
 * to the driver.
 */
public final class ApplicationProgressReporter implements Consumer<DriverEvent> {
    private static final int PROGRESS_BAR_WIDTH = 20;
    private static final int MAX_STEP_COUNT = 4;

    private final Function<WorkerId, String> workerNames;
    private final Consumer<String> lineOutput;
    private final Consumer<String> statusOutput;
    private final ConsoleProgressReporter clusterReporter;
    private String action = "";
    private List<Stage> stages = List.of();
    private int[] finishedTaskCounts = {};
    private int[] lostTaskCounts = {};

    /** Passes {@code statusOutput} a line that replaces the previous status, or the empty string to remove it. */
    public ApplicationProgressReporter(
            Function<WorkerId, String> workerNames, Consumer<String> lineOutput, Consumer<String> statusOutput) {
        this.workerNames = workerNames;
        this.lineOutput = lineOutput;
        this.statusOutput = statusOutput;
        this.clusterReporter = new ConsoleProgressReporter(workerNames, lineOutput);
    }

    @Override
    public void accept(DriverEvent event) {
        switch (event) {
            case DriverEvent.ActionPlanned planned -> onActionPlanned(planned);
            case DriverEvent.ActionFinished _ -> statusOutput.accept("");
            case DriverEvent.StateChanged change -> {
                if (change.id() instanceof TaskId task && change.from() != change.to()) {
                    onTaskStateChanged(task.stage().index(), change);
                }
            }
            case DriverEvent.AttemptLaunching launching ->
                reportLostPartitions(launching.attempt().task().stage().index());
            case DriverEvent.ExecutorRejected rejected ->
                lineOutput.accept(
                        "Not using " + workerNames.apply(rejected.executor().worker())
                                + ", which has no --allow-code or has another code token");
            case DriverEvent.StagesPlanned _ -> {}
            default -> clusterReporter.accept(event);
        }
    }

    private void onActionPlanned(DriverEvent.ActionPlanned planned) {
        action = planned.action();
        stages = planned.stages().stream().map(PlannedStage::stage).toList();
        finishedTaskCounts = new int[stages.size()];
        lostTaskCounts = new int[stages.size()];
        if (planned.replanned()) {
            lineOutput.accept(action + ": planned again from the lineage, because earlier output was lost");
        }
    }

    private void onTaskStateChanged(int stageIndex, DriverEvent.StateChanged change) {
        if (change.from() == TaskState.SUCCEEDED) {
            finishedTaskCounts[stageIndex]--;
            lostTaskCounts[stageIndex]++;
        } else if (change.to() == TaskState.SUCCEEDED) {
            finishedTaskCounts[stageIndex]++;
        } else if (change.to() != TaskState.RUNNING) {
            return;
        }
        Stage stage = stages.get(stageIndex);
        int finishedCount = finishedTaskCounts[stageIndex];
        String progress =
                formatStage(stageIndex) + finishedCount + " of " + Plural.of(stage.taskCount(), "task") + " done";
        if (finishedCount == stage.taskCount()) {
            lineOutput.accept(progress + formatSteps(stage));
        } else {
            int filledWidth = PROGRESS_BAR_WIDTH * finishedCount / stage.taskCount();
            statusOutput.accept(
                    progress + " [" + "=".repeat(filledWidth) + " ".repeat(PROGRESS_BAR_WIDTH - filledWidth) + "]");
        }
    }

    private void reportLostPartitions(int stageIndex) {
        if (lostTaskCounts[stageIndex] > 0) {
            lineOutput.accept(formatStage(stageIndex) + "computing "
                    + Plural.of(lostTaskCounts[stageIndex], "lost partition") + " again");
            lostTaskCounts[stageIndex] = 0;
        }
    }

    /** Returns the operations of {@code stage}, without the shuffles and the action, which every stage has. */
    private String formatSteps(Stage stage) {
        List<String> steps = stage.operation().steps().stream()
                .filter(step -> !step.startsWith("shuffle") && !step.equals(action))
                .distinct()
                .toList();
        if (steps.size() > MAX_STEP_COUNT) {
            steps = List.of(steps.getFirst(), steps.get(1), "...", steps.getLast());
        }
        return steps.isEmpty() ? "" : " (" + String.join(", ", steps) + ")";
    }

    private String formatStage(int stageIndex) {
        return action + ", stage " + stageIndex + ": ";
    }
}
