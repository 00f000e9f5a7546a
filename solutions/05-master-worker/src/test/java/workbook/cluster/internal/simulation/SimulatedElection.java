package workbook.cluster.internal.simulation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorRef;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.api.protocol.Term;
import workbook.cluster.internal.election.LeaderElectableMaster;
import workbook.cluster.internal.election.LeadershipGrant;
import workbook.cluster.internal.election.Lease;
import workbook.cluster.recovery.MembershipChange;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.kit.host.Host;
import workbook.kit.sim.Simulation;
import workbook.kit.time.MonotonicTime;

/** A fake ZooKeeper election. Each master polls it with its own timer, so a paused master stops renewing its lease. */
final class SimulatedElection {
    /** How a leader detects that it has lost leadership. */
    enum LeadershipLossDetection {
        /** By lease expiry or a notification from the election, whichever comes first. */
        FULL,
        /** Only by lease expiry. */
        LEASE_ONLY,
        /** Never: the lease does not expire, as if the leader's clock had been paused too. */
        NONE
    }

    static final Duration SESSION_TIMEOUT = ofSeconds(3);
    private static final Duration POLL_INTERVAL = ofMillis(400);

    private final Simulation sim;
    private final LeadershipLossDetection detection;
    private final Set<MemberId> members = new TreeSet<>(MemberId.ORDER);
    private long term;
    private MonotonicTime lastRenewalTime = MonotonicTime.START;
    private String leader = "";
    private boolean down;

    SimulatedElection(Simulation sim, LeadershipLossDetection detection) {
        this.sim = sim;
        this.detection = detection;
    }

    String getLeader() {
        return leader;
    }

    void setDown(boolean down) {
        this.down = down;
    }

    void addCandidate(Host host, ActorRef candidate) {
        pollElection(host, candidate, null);
    }

    private void pollElection(Host host, ActorRef candidate, @Nullable LeadershipGrant currentGrant) {
        LeadershipGrant next =
                currentGrant == null ? tryAcquireLeadership(host, candidate) : renewLeadership(currentGrant, candidate);
        host.scheduler().schedule(POLL_INTERVAL, () -> pollElection(host, candidate, next));
    }

    private @Nullable LeadershipGrant tryAcquireLeadership(Host host, ActorRef candidate) {
        if (down || (term > 0 && !sim.now().isAfter(lastRenewalTime.plus(SESSION_TIMEOUT)))) {
            return null;
        }
        leader = host.name();
        lastRenewalTime = sim.now();
        Duration leaseDuration = detection == LeadershipLossDetection.NONE
                ? ofDays(1)
                : SESSION_TIMEOUT.multipliedBy(2).dividedBy(3);
        LeadershipGrant grant =
                new LeadershipGrant(new Term(1, ++term), createStore(term), new Lease(sim, leaseDuration, sim.now()));
        candidate.tell(grant);
        return grant;
    }

    private @Nullable LeadershipGrant renewLeadership(LeadershipGrant currentGrant, ActorRef candidate) {
        if (!down
                && currentGrant.term().number() == term
                && currentGrant.lease().isValid()) {
            lastRenewalTime = sim.now();
            currentGrant.lease().renew(sim.now());
        } else if (detection == LeadershipLossDetection.FULL
                && !currentGrant.lease().isValid()) {
            candidate.tell(new LeaderElectableMaster.RevokedLeadership());
            return null;
        }
        return currentGrant;
    }

    private PersistenceEngine createStore(long writerTerm) {
        List<MemberId> persistedMembers = List.copyOf(members);
        return new PersistenceEngine() {
            @Override
            public List<MemberId> getPersistedMembers() {
                return persistedMembers;
            }

            @Override
            public void writeChanges(List<MembershipChange> changes) throws IOException {
                if (down || writerTerm != term) {
                    throw new IOException("the election is down or the term is stale");
                }
                changes.forEach(change -> change.applyTo(members));
            }
        };
    }
}
