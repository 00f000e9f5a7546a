package workbook.machines.container;

/** The lifecycle states of a container. */
public enum ContainerState {
    NEW,
    /** Its files are being downloaded. */
    LOCALIZING,
    /** The container was killed during the download, which cannot be interrupted. */
    CANCELLING,
    /** The launch was requested, but the process does not exist yet. */
    LAUNCHING,
    RUNNING,
    /** The container was killed after the launch was requested. */
    KILLING,
    /** Its files are being deleted. */
    CLEANING,
    DONE
}
