package workbook.actors.api;

/** A supervisor's decision for an actor whose handler threw. The failed message is never retried. */
public enum Directive {
    /** Continues with the same instance and its state. */
    RESUME,
    /**
     * Continues with a new instance that has the same ref and mailbox. The old instance's children stop and its timers
     * are cancelled. The new one inherits its other watches, its subscriptions and pending {@code runBlocking} results.
     */
    RESTART,
    STOP
}
