package workbook.cluster.demo;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.driver.DriverEvent;

/**
 * Injects faults between the map and reduce stages, so that they affect a job of any size. The first worker that is
 * assigned a reducer is killed and the second is paused, before {@code LaunchTask} is sent. Confined to the driver
 * actor.
 */
final class DemoFaultInjector implements Consumer<DriverEvent> {
    private final Consumer<WorkerId> killWorker;
    private final Consumer<WorkerId> pauseWorker;
    private final List<WorkerId> targets = new ArrayList<>();

    DemoFaultInjector(Consumer<WorkerId> killWorker, Consumer<WorkerId> pauseWorker) {
        this.killWorker = killWorker;
        this.pauseWorker = pauseWorker;
    }

    @Override
    public void accept(DriverEvent event) {
        if (event instanceof DriverEvent.AttemptLaunching launching
                && launching.attempt().task().stage().index() > 0) {
            WorkerId worker = launching.executor().worker();
            if (targets.size() < 2 && !targets.contains(worker)) {
                targets.add(worker);
                (targets.size() == 1 ? killWorker : pauseWorker).accept(worker);
            }
        }
    }
}
