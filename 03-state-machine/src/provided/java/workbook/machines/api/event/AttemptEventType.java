package workbook.machines.api.event;

/** The types of {@link AttemptEvent}. */
public enum AttemptEventType {
    TA_SCHEDULE,
    /** A request to stop. For a successful attempt, it means that the output is lost or no longer needed. */
    TA_KILL,
    TA_CONTAINER_LAUNCHED,
    TA_UPDATE,
    TA_COMMIT_PENDING,
    TA_DONE,
    TA_FAILMSG,
    /** The container was stopped or lost. This is not a failure of the attempt. */
    TA_CONTAINER_CLEANED,
    /** The next stage cannot read this attempt's output. */
    TA_TOO_MANY_FETCH_FAILURE
}
