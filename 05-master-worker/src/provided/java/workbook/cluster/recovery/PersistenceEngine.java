package workbook.cluster.recovery;

import java.io.IOException;
import java.util.List;
import workbook.cluster.api.protocol.MemberId;

/**
 * Durable storage for the ids of a master's workers and applications. Ids are sufficient, because members resend their
 * other state when they register. Calls are never concurrent, but may come from different threads.
 */
public interface PersistenceEngine {
    /** Returns the members that were persisted when the store was opened. Does not block. */
    List<MemberId> getPersistedMembers();

    /**
     * Writes {@code changes} in order, and blocks until they are durable.
     *
     * @throws IOException if the write fails. Some changes may have been applied, and the call can be retried.
     */
    void writeChanges(List<MembershipChange> changes) throws IOException;
}
