package workbook.machines.api.event;

/** The types of {@link JobEvent}. */
public enum JobEventType {
    JOB_INIT,
    JOB_START,
    JOB_KILL,
    JOB_TASK_COMPLETED,
    /** A successful task of any stage has lost its output and is rescheduled. */
    JOB_MAP_TASK_RESCHEDULED,
    JOB_COMMIT_COMPLETED,
    JOB_COMMIT_FAILED,
    JOB_ABORT_COMPLETED,
    JOB_DIAGNOSTIC_UPDATE,
    JOB_COUNTER_UPDATE,
    INTERNAL_ERROR,
    JOB_AM_REBOOT
}
