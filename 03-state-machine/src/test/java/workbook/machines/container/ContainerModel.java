package workbook.machines.container;

import static workbook.machines.container.ContainerEventType.*;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import workbook.kit.explore.ExplorationResult;
import workbook.kit.explore.Model;
import workbook.kit.explore.ModelAction;
import workbook.kit.explore.StateHasher;
import workbook.kit.explore.StateSpaceExplorer;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.table.StateMachine;
import workbook.machines.table.TransitionListener;

/** A model of one container and its node, for the model checker. */
final class ContainerModel implements Model, ContainerHost {
    /** A {@code TASK} process exits on its own. A {@code SERVICE} process runs until it is terminated. */
    enum ProcessKind {
        TASK,
        SERVICE
    }

    private final ProcessKind processKind;
    private final Set<ContainerEventType> enabledEvents = EnumSet.of(INIT_CONTAINER, KILL_CONTAINER);
    private final StateMachine<ContainerState, ContainerEventType, ContainerEventType> machine;
    private int killCount;
    private boolean hasFiles;
    private boolean localized;
    private boolean hasProcess;
    private boolean downloadRequested;
    private boolean launchRequested;
    private boolean cleanUpRequested;

    private ContainerModel(ProcessKind processKind, TransitionListener<ContainerState, ContainerEventType> listener) {
        this.processKind = processKind;
        this.machine =
                MachineComponentFactory.createMachine(MachineComponentFactory.buildContainerTable(), this, listener);
    }

    static ExplorationResult exploreStates(ProcessKind processKind) {
        return exploreStates(processKind, (from, on, to) -> {});
    }

    static ExplorationResult exploreStates(
            ProcessKind processKind, TransitionListener<ContainerState, ContainerEventType> listener) {
        return StateSpaceExplorer.explore(() -> new ContainerModel(processKind, listener), 10_000);
    }

    @Override
    public long computeFingerprint() {
        return StateHasher.computeHash(List.of(this, machine.getCurrentState()), StateMachine.class::isInstance);
    }

    @Override
    public void downloadResources() {
        if (downloadRequested || killCount > 0) {
            throw new IllegalStateException("The download is started twice, or after the kill.");
        }
        downloadRequested = true;
        hasFiles = true;
        enabledEvents.addAll(List.of(RESOURCE_LOCALIZED, RESOURCE_FAILED));
    }

    @Override
    public void launchProcess() {
        if (killCount > 0 || !localized) {
            throw new IllegalStateException("A container is launched after its kill, or without its files.");
        }
        if (launchRequested) {
            throw new IllegalStateException("The process is launched twice.");
        }
        launchRequested = true;
        enabledEvents.add(CONTAINER_LAUNCHED);
    }

    @Override
    public void terminateProcess() {
        if (killCount == 0 && hasProcess) {
            throw new IllegalStateException("The process is terminated, although the container was not killed.");
        }
        if (hasProcess) {
            enabledEvents.add(CONTAINER_EXITED);
        }
    }

    @Override
    public void cleanUpResources() {
        if (hasProcess || enabledEvents.contains(CONTAINER_LAUNCHED) || enabledEvents.contains(RESOURCE_LOCALIZED)) {
            throw new IllegalStateException("Rule 7: the files are deleted while they are in use.");
        }
        if (cleanUpRequested) {
            throw new IllegalStateException("The files are deleted twice.");
        }
        cleanUpRequested = true;
        enabledEvents.add(CONTAINER_RESOURCES_CLEANEDUP);
    }

    @Override
    public List<ModelAction> getEnabledActions() {
        return enabledEvents.stream()
                .map(event -> ModelAction.of(event + " at " + machine.getCurrentState(), () -> deliverEvent(event)))
                .toList();
    }

    /** A second kill is not guaranteed, so a container must terminate without it. */
    @Override
    public Optional<String> findViolation() {
        if (machine.getCurrentState() == ContainerState.DONE && (hasFiles || hasProcess)) {
            return Optional.of(
                    "Rule 7: the container is DONE before its files are deleted and its process has exited.");
        }
        if (!Set.of(KILL_CONTAINER).containsAll(enabledEvents)) {
            return Optional.empty();
        }
        if (killCount == 0) {
            return Optional.of("A container that is not killed must run and reach DONE, but it stops at "
                            + machine.getCurrentState() + ".")
                    .filter(_ -> !hasProcess
                            && (machine.getCurrentState() != ContainerState.DONE || localized != launchRequested));
        }
        if (hasProcess) {
            return Optional.of("Rule 7: the container was killed, but its process is never terminated.");
        }
        if (hasFiles) {
            return Optional.of("Rule 7: the container was killed, but its files are never deleted.");
        }
        return Optional.of("Rule 7: the container is stuck at " + machine.getCurrentState() + ".")
                .filter(rule -> machine.getCurrentState() != ContainerState.DONE);
    }

    private void deliverEvent(ContainerEventType event) {
        enabledEvents.remove(event);
        switch (event) {
            case KILL_CONTAINER -> {
                if (++killCount < 2) {
                    enabledEvents.add(KILL_CONTAINER);
                }
            }
            case RESOURCE_LOCALIZED, RESOURCE_FAILED -> {
                enabledEvents.removeAll(List.of(RESOURCE_LOCALIZED, RESOURCE_FAILED));
                localized = event == RESOURCE_LOCALIZED;
            }
            case CONTAINER_LAUNCHED -> {
                hasProcess = true;
                if (processKind == ProcessKind.TASK) {
                    enabledEvents.add(CONTAINER_EXITED);
                }
            }
            case CONTAINER_EXITED -> hasProcess = false;
            case CONTAINER_RESOURCES_CLEANEDUP -> hasFiles = false;
            case INIT_CONTAINER -> {}
        }
        machine.doTransition(event, event);
    }
}
