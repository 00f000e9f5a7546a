package workbook.machines.container;

import static workbook.machines.container.ContainerEventType.*;
import static workbook.machines.container.ContainerState.*;

import workbook.machines.table.TransitionTableBuilder;

/**
 * Exercise 3.10, a debugging exercise. The starter's table is correct for the usual event order, but lacks one
 * transition and wrongly ignores one event. Every container must reach DONE, with its files deleted and its process
 * terminated. It downloads, launches and deletes at most once, and ignores only events that can occur.
 */
public final class ContainerTable {
    private ContainerTable() {}

    public static void addTransitions(
            TransitionTableBuilder<ContainerHost, ContainerState, ContainerEventType, ContainerEventType> table) {
        table.from(NEW)
                .on(INIT_CONTAINER, LOCALIZING, (host, event) -> host.downloadResources())
                .on(KILL_CONTAINER, DONE);
        table.from(LOCALIZING)
                .on(RESOURCE_LOCALIZED, LAUNCHING, (host, event) -> host.launchProcess())
                .on(RESOURCE_FAILED, CLEANING, (host, event) -> host.cleanUpResources())
                .on(KILL_CONTAINER, CANCELLING);
        table.from(CANCELLING)
                .on(RESOURCE_LOCALIZED, CLEANING, (host, event) -> host.cleanUpResources())
                .ignore(KILL_CONTAINER);
        table.from(LAUNCHING).on(CONTAINER_LAUNCHED, RUNNING).on(KILL_CONTAINER, KILLING);
        table.from(RUNNING)
                .on(CONTAINER_EXITED, CLEANING, (host, event) -> host.cleanUpResources())
                .on(KILL_CONTAINER, KILLING, (host, event) -> host.terminateProcess());
        table.from(KILLING)
                .on(CONTAINER_EXITED, CLEANING, (host, event) -> host.cleanUpResources())
                .ignore(KILL_CONTAINER, CONTAINER_LAUNCHED);
        table.from(CLEANING).on(CONTAINER_RESOURCES_CLEANEDUP, DONE).ignore(KILL_CONTAINER);
        table.from(DONE).ignore(INIT_CONTAINER, KILL_CONTAINER);
    }
}
