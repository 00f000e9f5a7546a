package workbook.machines.internal.model;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import workbook.kit.explore.ExplorationResult;
import workbook.kit.explore.Model;
import workbook.kit.explore.ModelAction;
import workbook.kit.explore.StateSpaceExplorer;
import workbook.machines.launch.LaunchController;

/** A model of every order in which inputs can reach a {@link LaunchController}, for the model checker. */
public final class LaunchModel implements Model {
    private final LaunchController controller;
    private final Set<LaunchController.Input> enabledInputs =
            EnumSet.of(LaunchController.Input.DOWNLOADED, LaunchController.Input.KILL);
    private boolean launchedAfterKill;
    private boolean cleanedUpWhileInUse;
    private int cleanUpCount;

    private LaunchModel(LaunchController controller) {
        this.controller = controller;
    }

    public static ExplorationResult exploreStates(Supplier<LaunchController> controllerFactory) {
        return StateSpaceExplorer.explore(() -> new LaunchModel(controllerFactory.get()), 1_000);
    }

    @Override
    public List<ModelAction> getEnabledActions() {
        return enabledInputs.stream()
                .map(input -> ModelAction.of(input.name(), () -> deliverInput(input)))
                .toList();
    }

    @Override
    public Optional<String> findViolation() {
        if (launchedAfterKill) {
            return Optional.of("A task that was killed is launched.");
        }
        if (cleanedUpWhileInUse) {
            return Optional.of("The files are deleted while a download or a process still uses them.");
        }
        if (!areFilesInUse() && cleanUpCount != 1) {
            return Optional.of(
                    "The task has ended, and its files were deleted " + cleanUpCount + " times (expected: 1).");
        }
        return Optional.empty();
    }

    private void deliverInput(LaunchController.Input input) {
        enabledInputs.remove(input);
        LaunchController.Action action = controller.handleInput(input);
        if (action == LaunchController.Action.LAUNCH) {
            launchedAfterKill = !enabledInputs.contains(LaunchController.Input.KILL);
            enabledInputs.add(LaunchController.Input.EXITED);
        } else if (action != LaunchController.Action.NOTHING) {
            if (action == LaunchController.Action.STOP_AND_CLEAN_UP) {
                enabledInputs.remove(LaunchController.Input.EXITED);
            }
            cleanedUpWhileInUse = areFilesInUse();
            cleanUpCount++;
        }
    }

    private boolean areFilesInUse() {
        return enabledInputs.contains(LaunchController.Input.DOWNLOADED)
                || enabledInputs.contains(LaunchController.Input.EXITED);
    }
}
