package workbook.cluster.recovery;

import java.util.List;
import java.util.Set;
import workbook.cluster.api.protocol.MemberId;

/** Persists membership changes, and tracks the members that a restarted master waits for. Not thread-safe. */
public interface RecoveryManager {
    /** The implementation for a master without a recovery store: it replies immediately and awaits no members. */
    RecoveryManager NONE = new RecoveryManager() {
        @Override
        public void restoreMembers(List<MemberId> stored) {}

        @Override
        public void persistMember(MemberId member, Runnable reply) {
            reply.run();
        }

        @Override
        public void unpersistMember(MemberId member) {}

        @Override
        public Set<MemberId> getAwaitedMembers() {
            return Set.of();
        }
    };

    /** Restores the members that the previous master persisted. Called once, before any other method. */
    void restoreMembers(List<MemberId> stored);

    /**
     * Runs {@code reply} when {@code member} is durable, or immediately if it already is. If this is called again for
     * {@code member} during the write, only the latest {@code reply} is required to run, and it runs last. A reply may
     * call this object: {@code member} is then persisted and not awaited. A reply runs at most once, and is then
     * released.
     */
    void persistMember(MemberId member, Runnable reply);

    /**
     * Removes {@code member} from the store and stops awaiting it. Writes nothing if it is not persisted. Never called
     * while a reply for {@code member} is pending.
     */
    void unpersistMember(MemberId member);

    /** Returns the restored members that have neither registered nor been unpersisted. Callers must not modify it. */
    Set<MemberId> getAwaitedMembers();
}
