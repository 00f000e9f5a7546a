package workbook.cluster.internal.client;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.fixtures.ClusterTestData.APP_ID;
import static workbook.cluster.fixtures.ClusterTestData.MASTER_ADDRESS;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.api.protocol.AppMessage.AppRemoved;
import workbook.cluster.api.protocol.AppMessage.ExecutorGrant;
import workbook.cluster.api.protocol.AppMessage.MasterRecovering;
import workbook.cluster.api.protocol.AppState;
import workbook.cluster.api.protocol.AssignmentVersion;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.MasterMessage.AppFinished;
import workbook.cluster.api.protocol.MasterMessage.AppHeartbeat;
import workbook.cluster.api.protocol.ResourceRequest;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.internal.client.ClientEvent.ApplicationFailed;
import workbook.cluster.internal.client.ClientEvent.ExecutorAdded;
import workbook.cluster.internal.client.ClientEvent.ExecutorLost;
import workbook.cluster.internal.client.ClientEvent.MasterConnected;
import workbook.cluster.internal.client.ClientEvent.MasterUnresponsive;
import workbook.kit.net.Address;

class ClientEndpointTest {
    private final TestActorContext client = new TestActorContext()
            .start(ClientEndpoint.createProps(List.of(MASTER_ADDRESS), APP_ID, "job", ResourceRequest.ofAllCores(16)));
    private final TestProbe master = client.actorSelection(ClusterProtocol.getMasterPath(MASTER_ADDRESS));
    private final TestProbe driver = client.parent();
    private final RunningExecutor first = createRunningExecutor(1);
    private final RunningExecutor second = createRunningExecutor(2);

    @Test
    void convertsGrantsIntoOneEventPerChange() {
        sendGrant(1, first);
        sendGrant(3, second);
        sendGrant(2, first);
        sendGrant(4, second);

        assertThat(driver.drainMessages())
                .containsExactly(
                        new MasterConnected(),
                        new ExecutorAdded(first),
                        new ExecutorLost(first.getId()),
                        new ExecutorAdded(second));
    }

    @Test
    void releasesALostExecutorThatIsGrantedAgain() {
        sendGrant(1, first);
        sendGrant(2);
        driver.drainMessages();
        sendGrant(3, first);

        assertThat(driver.drainMessages()).isEmpty();
        assertThat(awaitNextHeartbeat().releasedExecutors()).containsExactly(first.getId());
    }

    @Test
    void repeatsAReleaseUntilTheMasterAppliesIt() {
        sendGrant(1, first, second);
        client.tell(new ClientEndpoint.ReleaseExecutor(first.getId()));

        assertThat(awaitNextHeartbeat().releasedExecutors()).containsExactly(first.getId());
        sendGrant(2, second);
        assertThat(awaitNextHeartbeat().releasedExecutors()).isEmpty();
        assertThat(driver.drainMessages(ExecutorLost.class)).isEmpty();
    }

    @Test
    void reportsAnUnresponsiveMasterWithDurationAndReason() {
        client.publish(new SystemEvent.Disassociated(MASTER_ADDRESS, "cannot connect"));
        client.publish(new SystemEvent.Disassociated(new Address("other", 1), "closed by the peer"));
        client.getTime().advanceBy(ofSeconds(1));
        client.tell(new MasterRecovering(APP_ID));

        assertThat(driver.drainMessages())
                .containsExactly(
                        new MasterUnresponsive(ofSeconds(1), false, Optional.of("cannot connect")),
                        new MasterConnected());
    }

    @Test
    void shortensTheHeartbeatIntervalForAShortMasterTimeout() {
        client.tell(new ExecutorGrant(APP_ID, new AssignmentVersion(1, 1), ofMillis(400), List.of()));
        master.drainMessages();
        client.getTime().advanceBy(ofMillis(401));

        assertThat(master.drainMessages()).hasSize(4);
    }

    @Test
    void reportsTheFinalStateToTheMaster() {
        client.tell(new ClientEndpoint.FinishApplication(AppState.FINISHED));

        assertThat(master.drainMessages()).endsWith(new AppFinished(APP_ID, AppState.FINISHED));
    }

    @Test
    void failsOnceWhenTheMasterRemovesTheApplication() {
        client.tell(new AppRemoved(APP_ID, AppState.FAILED));
        client.tell(new AppRemoved(APP_ID, AppState.FAILED));

        assertThat(driver.drainMessages(ApplicationFailed.class)).hasSize(1);
        assertThat(client.getTime().getPendingTaskCount()).isZero();
    }

    private void sendGrant(long revision, RunningExecutor... executors) {
        client.tell(new ExecutorGrant(
                APP_ID, new AssignmentVersion(1, revision), ClusterTestData.WORKER_TIMEOUT, List.of(executors)));
    }

    private AppHeartbeat awaitNextHeartbeat() {
        master.drainMessages();
        client.getTime().advanceBy(ofSeconds(1));
        return master.expectMessage(AppHeartbeat.class);
    }

    private static RunningExecutor createRunningExecutor(int number) {
        return new RunningExecutor(
                ClusterTestData.createExecutorSpec(number, ClusterTestData.createWorkerId("host-a"), 1),
                TestProbe.of("executor"));
    }
}
