package workbook.machines.container;

/** The node operations that a container's hooks can call. No method blocks. */
public interface ContainerHost {
    /** Leads to {@code RESOURCE_LOCALIZED} or {@code RESOURCE_FAILED}. In both cases there are files to delete. */
    void downloadResources();

    /** Leads to {@code CONTAINER_LAUNCHED}. The process may then exit on its own or run indefinitely. */
    void launchProcess();

    /** Terminates the process, which leads to {@code CONTAINER_EXITED}. Has no effect before the process exists. */
    void terminateProcess();

    /** Deletes the files, which must not be in use. Leads to {@code CONTAINER_RESOURCES_CLEANEDUP}. */
    void cleanUpResources();
}
