package workbook.machines.internal;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import workbook.calls.api.AttemptId;
import workbook.dispatch.EventHandler;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.spi.ContainerLauncher;
import workbook.machines.spi.JobEventReporter;

/**
 * Forwards requests to the launcher, but defers launches until their stage is open. An attempt therefore never occupies
 * a slot that the producer of its input needs. Confined to the dispatcher thread.
 */
public final class ContainerAllocator implements EventHandler<ContainerEvent> {
    private final ContainerLauncher launcher;
    private final JobEventReporter reporter;
    private final Map<Integer, List<AttemptId>> inputsOfOpenStages = new TreeMap<>();
    private final Map<Integer, Set<AttemptId>> pendingByStage = new TreeMap<>();

    public ContainerAllocator(ContainerLauncher launcher, JobEventReporter reporter) {
        this.launcher = launcher;
        this.reporter = reporter;
    }

    @Override
    public void handle(ContainerEvent event) {
        switch (event) {
            case ContainerEvent.RequestContainer request -> {
                int stage = request.attempt().task().stage().index();
                getPendingAttempts(stage).add(request.attempt());
                launchIfOpen(stage);
            }
            case ContainerEvent.CleanUpContainer cleanup -> stopAttempt(cleanup.attempt());
            case ContainerEvent.PermitCommit permit -> launcher.permitCommit(permit.attempt());
            case ContainerEvent.OpenStage open -> {
                inputsOfOpenStages.put(open.stage(), open.inputs());
                launchIfOpen(open.stage());
            }
            case ContainerEvent.HoldStage hold -> inputsOfOpenStages.remove(hold.stage());
        }
    }

    private void launchIfOpen(int stage) {
        List<AttemptId> inputs = inputsOfOpenStages.get(stage);
        if (inputs != null) {
            getPendingAttempts(stage).forEach(attempt -> launcher.launchAttempt(attempt, inputs));
            pendingByStage.remove(stage);
        }
    }

    private void stopAttempt(AttemptId attempt) {
        if (getPendingAttempts(attempt.task().stage().index()).remove(attempt)) {
            reporter.reportContainerStopped(attempt);
        } else {
            launcher.killAttempt(attempt);
        }
    }

    private Set<AttemptId> getPendingAttempts(int stage) {
        return pendingByStage.computeIfAbsent(stage, _ -> new LinkedHashSet<>());
    }
}
