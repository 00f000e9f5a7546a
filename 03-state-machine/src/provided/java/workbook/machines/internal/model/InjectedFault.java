package workbook.machines.internal.model;

/** An external event that an {@link AppMasterModel} can inject once, at any point at which it is possible. */
public enum InjectedFault {
    KILL,
    REBOOT,
    SPECULATION,
    FAILURE,
    FATAL_FAILURE,
    LOST_CONTAINER,
    LOST_OUTPUT,
    FETCH_FAILURE,
    COMMIT_FAILURE
}
