package workbook.cluster.internal.submit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.Stage;
import workbook.calls.api.StageId;
import workbook.calls.api.TaskId;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.kit.Plural;
import workbook.kit.net.Address;
import workbook.machines.api.event.TaskState;

/**
 * Formats driver events as progress lines, whose number does not grow with the task count. Confined to the driver
 * actor.
 */
public final class ConsoleProgressReporter implements Consumer<DriverEvent> {
    private static final int LINES_PER_STAGE = 4;

    private final Function<WorkerId, String> workerNames;
    private final Consumer<String> out;
    private final Map<StageId, Integer> finishedTaskCounts = new HashMap<>();
    private List<Stage> stages = List.of();
    private @Nullable Address master;
    private int lostOutputCount;

    public ConsoleProgressReporter(Function<WorkerId, String> workerNames, Consumer<String> out) {
        this.workerNames = workerNames;
        this.out = out;
    }

    @Override
    public void accept(DriverEvent event) {
        switch (event) {
            case DriverEvent.StagesPlanned planned -> stages = planned.stages();
            case DriverEvent.MasterConnected connected -> onMasterConnected(connected.master());
            case DriverEvent.LeaderUnavailable _ ->
                out.accept("Only a standby master replied; waiting for one of the listed masters to be elected");
            case DriverEvent.MasterDisconnected disconnected ->
                out.accept("The master at " + disconnected.master() + " is not responding; running tasks continue");
            case DriverEvent.WaitingForExecutors _ -> out.accept("Waiting for a worker with a free core");
            case DriverEvent.ExecutorRegistered registered -> {
                int cores = registered.executor().resources().cores();
                out.accept("Got an executor with " + Plural.of(cores, "core") + " on "
                        + getWorkerName(registered.executor()));
            }
            case DriverEvent.ExecutorRemoved removed ->
                out.accept(
                        removed.wasRegistered()
                                ? "Lost the executor on " + getWorkerName(removed.executor())
                                : "The executor on " + getWorkerName(removed.executor())
                                        + " never replied. Check that this machine can reach that address");
            case DriverEvent.AttemptFailed failed ->
                out.accept(
                        failed.attempt() + " failed on " + workerNames.apply(failed.worker()) + ": " + failed.cause());
            case DriverEvent.StateChanged change -> onStateChanged(change);
            case DriverEvent.AttemptLaunching _
            when lostOutputCount > 0 -> {
                out.accept("Running " + Plural.of(lostOutputCount, "finished task") + " again, whose output was lost");
                lostOutputCount = 0;
            }
            default -> {}
        }
    }

    private void onMasterConnected(Address address) {
        if (master == null) {
            out.accept("Submitted to " + address + (stages.isEmpty() ? "" : ": " + formatPlan()));
        } else {
            out.accept((address.equals(master) ? "Reconnected to" : "Failed over to") + " the master at " + address);
        }
        master = address;
    }

    private void onStateChanged(DriverEvent.StateChanged change) {
        if (change.id() instanceof TaskId task && !change.from().equals(change.to())) {
            if (change.to() == TaskState.SUCCEEDED) {
                onTaskFinished(task.stage());
            } else if (change.from() == TaskState.SUCCEEDED) {
                finishedTaskCounts.merge(task.stage(), -1, Integer::sum);
                lostOutputCount++;
            }
        }
    }

    private void onTaskFinished(StageId stage) {
        int finishedCount = finishedTaskCounts.merge(stage, 1, Integer::sum);
        int taskCount = stages.get(stage.index()).taskCount();
        if (finishedCount * LINES_PER_STAGE / taskCount > (finishedCount - 1) * LINES_PER_STAGE / taskCount) {
            out.accept(
                    "Stage " + stage.index() + ": " + finishedCount + " of " + Plural.of(taskCount, "task") + " done");
        }
    }

    private String formatPlan() {
        return stages.stream()
                .map(stage -> Plural.of(stage.taskCount(), "task") + " in stage "
                        + stage.id().index())
                .collect(Collectors.joining(", "));
    }

    private String getWorkerName(ExecutorSpec executor) {
        return workerNames.apply(executor.worker());
    }
}
