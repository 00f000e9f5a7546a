package workbook.cluster.recovery;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import workbook.cluster.api.protocol.MemberId;

/**
 * Exercise 5.8, steps 3 and 4: persists each member before the master acknowledges it (rule 9), and tracks the
 * persisted members that a restarted master waits for. {@link RecoveryManager} specifies each method. Confined to the
 * master actor.
 */
public final class MasterRecovery implements RecoveryManager {
    private final RecoveryJournal journal;

    // @drop store-fields 3
    private final Set<MemberId> persistedMembers = new TreeSet<>(MemberId.ORDER);
    private final Map<MemberId, Runnable> pendingReplies = new TreeMap<>(MemberId.ORDER);
    // @end
    // @drop awaited-field 4
    private final Set<MemberId> awaitedMembers = new TreeSet<>(MemberId.ORDER);
    // @end

    public MasterRecovery(RecoveryJournal journal) {
        this.journal = journal;
    }

    @Override
    public void persistMember(MemberId member, Runnable reply) {
        // @drop record-reply 4
        awaitedMembers.remove(member);
        // @end
        // @todo store 3 persist the member, then reply
        // @say A member is new, has a pending write, or is persisted. Only a new member needs a write.
        if (persistedMembers.contains(member)) {
            reply.run();
            return;
        }
        boolean writeInProgress = pendingReplies.containsKey(member);
        pendingReplies.put(member, reply);
        if (!writeInProgress) {
            journal.writeChange(MembershipChange.ofAdded(member), () -> {
                persistedMembers.add(member);
                requireNonNull(pendingReplies.remove(member)).run();
            });
        }
        // @end
    }

    @Override
    public void unpersistMember(MemberId member) {
        // @drop recovery-timeout 4
        awaitedMembers.remove(member);
        // @end
        // @todo remove-entry 3 remove the member from the store
        // @say No reply depends on this write. The member may register again before it completes.
        if (persistedMembers.remove(member)) {
            journal.writeChange(MembershipChange.ofRemoved(member), () -> {});
        }
        // @end
    }

    @Override
    public void restoreMembers(List<MemberId> stored) {
        // @todo restore 4 restore the persisted members
        // @say They are already persisted, and none has registered with this master yet.
        // @say Then make persistMember and unpersistMember remove their member from the awaited set.
        persistedMembers.addAll(stored);
        awaitedMembers.addAll(stored);
        // @end
    }

    @Override
    public Set<MemberId> getAwaitedMembers() {
        // @todo awaited 4 return the awaited members
        // @say The master stays in recovery until this set is empty.
        return Collections.unmodifiableSet(awaitedMembers);
        // @end
    }
}
