package workbook.integrations.zookeeper;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.transaction.CuratorOp;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.recovery.MembershipChange;
import workbook.cluster.recovery.PersistenceEngine;

/**
 * The recovery store of one term. Every write is a transaction that starts with the term's fencing checks, so ZooKeeper
 * rejects the writes of a stale leader. Writes are serialized.
 */
final class ZooKeeperPersistenceEngine implements PersistenceEngine {
    /** With maximum-length names, this many changes fit in ZooKeeper's request size limit of 1 MiB. */
    private static final int CHANGES_PER_TRANSACTION = 500;

    private final CuratorFramework client;
    private final ZNodeLayout layout;
    private final List<CuratorOp> fence;
    private final List<MemberId> recoveredMembers;
    private Set<MemberId> members;

    /** Set after a failed write, which ZooKeeper may still have applied. */
    private boolean lastWriteUncertain;

    /** Reads the stored members. {@code fence} holds the checks that succeed only during this term. */
    ZooKeeperPersistenceEngine(CuratorFramework client, ZNodeLayout layout, List<CuratorOp> fence) throws Exception {
        this.client = client;
        this.layout = layout;
        this.fence = fence;
        this.members = layout.readMembers();
        this.recoveredMembers = members.stream().sorted(MemberId.ORDER).toList();
    }

    @Override
    public List<MemberId> getPersistedMembers() {
        return recoveredMembers;
    }

    @Override
    public synchronized void writeChanges(List<MembershipChange> changes) throws IOException {
        try {
            if (lastWriteUncertain) {
                // A read can be stale, but after a transaction it reflects all earlier writes.
                commitTransaction(List.of());
                members = layout.readMembers();
            }
            lastWriteUncertain = true;
            for (int from = 0; from < changes.size(); from += CHANGES_PER_TRANSACTION) {
                commitTransaction(changes.subList(from, Math.min(changes.size(), from + CHANGES_PER_TRANSACTION)));
            }
            lastWriteUncertain = false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the master is stopping");
        } catch (Exception e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Skips redundant changes: creating an existing znode or deleting a missing one fails the transaction. */
    private void commitTransaction(List<MembershipChange> changes) throws Exception {
        List<CuratorOp> transaction = new ArrayList<>(fence);
        for (MembershipChange change : changes) {
            String path = layout.getMemberPath(change.member());
            if (change.kind() == MembershipChange.Kind.ADDED && members.add(change.member())) {
                transaction.add(client.transactionOp().create().forPath(path));
            } else if (change.kind() == MembershipChange.Kind.REMOVED && members.remove(change.member())) {
                transaction.add(client.transactionOp().delete().forPath(path));
            }
        }
        client.transaction().forOperations(transaction);
    }
}
