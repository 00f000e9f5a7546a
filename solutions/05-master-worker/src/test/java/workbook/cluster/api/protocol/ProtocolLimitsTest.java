package workbook.cluster.api.protocol;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import workbook.cluster.api.protocol.WorkerMessage.ExecutorAssignment;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchRequest;

/** Tests each message limit in docs/cluster.md at its maximum and at the maximum plus one. */
class ProtocolLimitsTest {
    private static final WorkerId WORKER_A = ClusterTestData.createWorkerId("host-a");

    @Test
    void acceptsEachLimitAndRejectsOneMore() {
        assertUpperLimit(10_000, cores -> new Resources(cores, 1));
        assertUpperLimit(64 << 20, memoryMiB -> new Resources(1, memoryMiB));
        assertUpperLimit(253, length -> ClusterTestData.createWorkerId("x".repeat(length)));
        assertUpperLimit(
                256,
                count -> new WorkerStatus(
                        1, ClusterTestData.WORKER_RESOURCES, List.of(), nCopies(count, new ExecutorId(1, 1))));
        assertUpperLimit(
                256,
                count -> new ExecutorAssignment(
                        WORKER_A,
                        AssignmentVersion.NONE,
                        nCopies(count, ClusterTestData.createExecutorSpec(1, WORKER_A, 1))));
        assertUpperLimit(256 << 10, bytes -> new ChunkFetchRequest("file", 0, bytes));
    }

    private static void assertUpperLimit(int maximum, IntFunction<?> factory) {
        assertThatCode(() -> factory.apply(maximum)).doesNotThrowAnyException();
        assertThatIllegalArgumentException().isThrownBy(() -> factory.apply(maximum + 1));
    }
}
