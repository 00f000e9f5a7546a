package workbook.cluster.master;

import workbook.cluster.api.protocol.WorkerId;

/** The result of {@link LivenessMonitor#registerWorker}. */
public sealed interface RegistrationResult {
    /** The worker is new, and no other worker was registered at its address. */
    record Accepted() implements RegistrationResult {}

    /** The worker was already registered: the reply was lost, or the request was duplicated. */
    record Duplicate() implements RegistrationResult {}

    /** The worker is registered, and {@code previous}, an earlier incarnation at the same address, is removed. */
    record Replaced(WorkerId previous) implements RegistrationResult {}

    /** A later incarnation is registered at the address, so the request is from a dead process and had no effect. */
    record Stale() implements RegistrationResult {}
}
