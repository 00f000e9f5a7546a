package workbook.cluster.api.protocol;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.api.protocol.MasterMessage.AppFinished;
import workbook.cluster.api.protocol.MasterMessage.AppHeartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.WorkerMessage.ExecutorAssignment;
import workbook.cluster.api.protocol.WorkerMessage.RegisterWorkerFailed;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.kit.net.Address;

class ClusterProtocolTest {
    private static final WorkerId WORKER_A = ClusterTestData.createWorkerId("host-a");
    private static final TestProbe REF = TestProbe.of("ref");

    @Test
    void rejectsEveryMalformedMessageAtConstruction() {
        ResourceRequest resourceRequest = ResourceRequest.ofAllCores(16);
        Stream.<Runnable>of(
                        () -> new Resources(-1, 1),
                        () -> new Resources(1, -1),
                        () -> new Resources(Resources.MAX_CORES + 1, 1),
                        () -> ClusterTestData.createWorkerId("host-a\u001b[2J"),
                        () -> ClusterTestData.createWorkerId("<script>"),
                        () -> ClusterTestData.createWorkerId(""),
                        () -> ClusterTestData.createWorkerId("x".repeat(254)),
                        () -> ClusterTestData.createWorkerId("host-a", -1),
                        () -> new AppId(new Address("host-a", 65_536), 1),
                        () -> new ExecutorId(1, -1),
                        () -> new ResourceRequest(1, Optional.of(2), 16, ResourceRequest.PlacementPolicy.SPREAD),
                        () -> new ResourceRequest(1, Optional.of(0), 16, ResourceRequest.PlacementPolicy.SPREAD),
                        () -> ClusterTestData.createExecutorSpec(1, WORKER_A, 0),
                        () -> new WorkerStatus(-1, ClusterTestData.WORKER_RESOURCES, List.of(), List.of()),
                        () -> new WorkerStatus(
                                1,
                                ClusterTestData.WORKER_RESOURCES,
                                List.of(),
                                Collections.nCopies(257, new ExecutorId(1, 1))),
                        () -> new RegisterWorker(
                                WORKER_A, REF, new Resources(1, 1), ofSeconds(3), ClusterTestData.IDLE_STATUS),
                        () -> new RegisterWorker(
                                WORKER_A,
                                REF,
                                ClusterTestData.WORKER_RESOURCES,
                                Duration.ZERO,
                                ClusterTestData.IDLE_STATUS),
                        () -> new AppHeartbeat(
                                ClusterTestData.APP_ID, 1, "two\nlines", REF, REF, resourceRequest, List.of()),
                        () -> new AppFinished(ClusterTestData.APP_ID, AppState.RUNNING),
                        () -> new RegisterWorkerFailed(WORKER_A, "ring\u0007"),
                        () -> new ExecutorAssignment(
                                WORKER_A,
                                AssignmentVersion.NONE,
                                List.of(ClusterTestData.createExecutorSpec(
                                        1, ClusterTestData.createWorkerId("host-b"), 1))),
                        () -> new PauseHost(ofSeconds(Long.MAX_VALUE)))
                .forEach(constructor ->
                        assertThatThrownBy(constructor::run).isInstanceOf(IllegalArgumentException.class));
    }

    @Test
    void ordersVersionsByAcknowledgedSequenceThenRevision() {
        assertThat(new AssignmentVersion(8, 1).isAfter(new AssignmentVersion(7, 900)))
                .isTrue();
        assertThat(new AssignmentVersion(7, 900).isAfter(new AssignmentVersion(8, 1)))
                .isFalse();
        assertThat(new AssignmentVersion(7, 2).isAfter(new AssignmentVersion(7, 1)))
                .isTrue();
        assertThat(new AssignmentVersion(7, 1).isAfter(new AssignmentVersion(7, 1)))
                .isFalse();
    }
}
