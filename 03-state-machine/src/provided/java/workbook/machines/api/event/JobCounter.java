package workbook.machines.api.event;

/** The counters in a {@link JobReport}. */
public enum JobCounter {
    LAUNCHED_ATTEMPTS,
    FAILED_ATTEMPTS,
    KILLED_ATTEMPTS
}
