package workbook.cluster.recovery;

/** The master's asynchronous interface to its recovery store. Confined to the master actor. */
@FunctionalInterface
public interface RecoveryJournal {
    /**
     * Starts writing {@code change} and returns immediately. Writes become durable in call order, and a failed write is
     * retried until it succeeds.
     *
     * @param onDurable runs inside the master actor after this method has returned, when {@code change} is durable
     */
    void writeChange(MembershipChange change, Runnable onDurable);
}
