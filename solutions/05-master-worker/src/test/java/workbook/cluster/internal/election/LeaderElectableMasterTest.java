package workbook.cluster.internal.election;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static workbook.cluster.fixtures.ClusterTestData.MASTER_ADDRESS;

import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.LeaderClaim;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.LeaderQuery;
import workbook.cluster.api.protocol.LeaderDiscoveryMessage.MasterInStandby;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.Term;
import workbook.cluster.api.protocol.WorkerStatus;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.master.MasterState;
import workbook.cluster.recovery.PersistenceEngine;

class LeaderElectableMasterTest {
    private final TestActorContext candidate = new TestActorContext()
            .start(LeaderElectableMaster.createProps(
                    MASTER_ADDRESS,
                    grant -> Props.of(() -> {
                        throw new AssertionError("TestActorContext must not instantiate a child");
                    })));
    private final TestProbe worker = TestProbe.of("worker");
    private final Heartbeat heartbeat = new Heartbeat(
            ClusterTestData.createWorkerId("host-a"),
            worker,
            new WorkerStatus(0, Resources.NONE, List.of(), List.of()));

    @Test
    void repliesWithStandbyStatusWhenNotLeader() {
        candidate.tell(heartbeat);
        candidate.tell(new LeaderQuery(worker));
        assertThat(worker.drainMessages()).containsExactly(new MasterInStandby(), new MasterInStandby());

        candidate.tell(new MasterState.RequestMasterState(), worker);
        assertThat(worker.expectMessage(MasterState.class).status()).isEqualTo(MasterState.Status.STANDBY);
    }

    @Test
    void forwardsNoMessageAfterTheLeaseExpires() {
        TestProbe master = grantLeadership(1);
        candidate.tell(new LeaderQuery(worker));
        assertThat(worker.drainMessages()).containsExactly(new LeaderClaim(MASTER_ADDRESS, new Term(1, 1)));

        candidate.getTime().advanceBy(ofSeconds(5));
        candidate.tell(heartbeat);

        assertThat(master.drainMessages()).isEmpty();
        assertThat(worker.drainMessages()).containsExactly(new MasterInStandby());
    }

    @Test
    void dropsMasterRepliesAfterTheLeaseExpires() {
        TestProbe master = grantLeadership(1);
        candidate.tell(heartbeat);
        ActorRef replyTo = master.expectMessage(Heartbeat.class).ref();

        replyTo.tell("before expiry");
        candidate.getTime().advanceBy(ofSeconds(5));
        replyTo.tell("after expiry");

        assertThat(worker.drainMessages()).containsExactly("before expiry");
    }

    @Test
    void createsANewMasterForEachTerm() {
        TestProbe first = grantLeadership(1);
        candidate.tell(new LeaderElectableMaster.RevokedLeadership());
        assertThat(candidate.isStopped(first)).isTrue();

        TestProbe second = grantLeadership(3);
        candidate.tell(heartbeat);

        assertThat(first.drainMessages()).isEmpty();
        assertThat(second.drainMessages()).hasSize(1);
    }

    private TestProbe grantLeadership(int term) {
        Lease lease = new Lease(
                candidate.getClock(), ofSeconds(5), candidate.getClock().now());
        candidate.tell(new LeadershipGrant(new Term(1, term), mock(PersistenceEngine.class), lease));
        return candidate.getChildren().get(candidate.getChildren().size() - 1);
    }
}
