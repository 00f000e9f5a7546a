package workbook.cluster.recovery;

import java.util.List;
import java.util.Set;
import workbook.cluster.api.protocol.MemberId;
import workbook.kit.Todo;

/**
 * Exercise 5.8, steps 3 and 4: persists each member before the master acknowledges it (rule 9), and tracks the
 * persisted members that a restarted master waits for. {@link RecoveryManager} specifies each method. Confined to the
 * master actor.
 */
public final class MasterRecovery implements RecoveryManager {
    private final RecoveryJournal journal;

    public MasterRecovery(RecoveryJournal journal) {
        this.journal = journal;
    }

    @Override
    public void persistMember(MemberId member, Runnable reply) {
        // TODO 5.8, step 3: A member is new, has a pending write, or is persisted. Only a new member needs a write.
        // About 14 lines.
        throw new Todo("5.8", "persist the member, then reply");
    }

    @Override
    public void unpersistMember(MemberId member) {
        // TODO 5.8, step 3: No reply depends on this write. The member may register again before it completes.
        // About 3 lines.
        throw new Todo("5.8", "remove the member from the store");
    }

    @Override
    public void restoreMembers(List<MemberId> stored) {
        // TODO 5.8, step 4: They are already persisted, and none has registered with this master yet. Then make
        // persistMember and unpersistMember remove their member from the awaited set. About 5 lines.
        throw new Todo("5.8", "restore the persisted members");
    }

    @Override
    public Set<MemberId> getAwaitedMembers() {
        // TODO 5.8, step 4: The master stays in recovery until this set is empty. About 1 line.
        throw new Todo("5.8", "return the awaited members");
    }
}
