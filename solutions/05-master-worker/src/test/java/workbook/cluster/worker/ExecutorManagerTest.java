package workbook.cluster.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.fixtures.ClusterTestData.createExecutorSpec;

import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.api.protocol.AssignmentVersion;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerMessage.ExecutorAssignment;
import workbook.cluster.fixtures.ClusterTestData;

class ExecutorManagerTest {
    private static final WorkerId WORKER_ID = ClusterTestData.createWorkerId("host-a");

    private final TestActorContext worker = new TestActorContext();
    private final ExecutorManager executors = new ExecutorManager(
            worker, ClusterTestData.WORKER_RESOURCES, ClusterTestData::createIdleExecutorProps, event -> {});
    private final ExecutorSpec first = createExecutorSpec(1, WORKER_ID, 3);
    private final ExecutorSpec second = createExecutorSpec(2, WORKER_ID, 3);

    @Test
    void startsAReplacementOnlyOnceTheOldExecutorHasStopped() {
        applyAssignment(1, first);
        TestProbe child = worker.getChildren().get(0);

        applyAssignment(2, second);
        assertThat(worker.isStopped(child)).isTrue();
        assertThat(getRunningExecutors()).containsExactly(first);

        executors.onExecutorStopped(child);
        assertThat(getRunningExecutors()).containsExactly(second);
        assertThat(executors.createStatus().free()).isEqualTo(new Resources(1, 1536));
    }

    @Test
    void startsOnlyExecutorsThatFitItsResources() {
        applyAssignment(1, first, second);

        assertThat(getRunningExecutors()).containsExactly(first);
    }

    @Test
    void ignoresAStaleAssignment() {
        applyAssignment(2, first);
        applyAssignment(1);

        assertThat(worker.getChildren()).hasSize(1);
    }

    @Test
    void reportsAnEndedExecutorUntilUnassignedAndNeverRestartsIt() {
        applyAssignment(1, first);
        executors.onExecutorStopped(worker.getChildren().get(0));
        applyAssignment(2, first);

        assertThat(getRunningExecutors()).isEmpty();
        assertThat(executors.createStatus().ended()).containsExactly(first.id());
        applyAssignment(3);
        assertThat(executors.createStatus().ended()).isEmpty();
    }

    private void applyAssignment(long revision, ExecutorSpec... specs) {
        executors.applyAssignment(
                new ExecutorAssignment(WORKER_ID, new AssignmentVersion(0, revision), List.of(specs)));
    }

    private List<ExecutorSpec> getRunningExecutors() {
        return executors.createStatus().running().stream()
                .map(RunningExecutor::spec)
                .toList();
    }
}
