package workbook.machines.container;

/** The events of a container. They have no data, so each constant is both an event and its type. */
public enum ContainerEventType {
    INIT_CONTAINER,
    /** Can occur at any time, and more than once. */
    KILL_CONTAINER,
    RESOURCE_LOCALIZED,
    RESOURCE_FAILED,
    CONTAINER_LAUNCHED,
    CONTAINER_EXITED,
    CONTAINER_RESOURCES_CLEANEDUP
}
