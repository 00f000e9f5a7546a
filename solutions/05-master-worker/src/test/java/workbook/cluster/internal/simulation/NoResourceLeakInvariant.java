package workbook.cluster.internal.simulation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.worker.WorkerEvent;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.SimNode;
import workbook.kit.sim.Simulation;

/** After a job ends, no live worker runs an executor, and only the master has files. */
final class NoResourceLeakInvariant implements ClusterListener {
    private static final InvariantDescription RULE = new InvariantDescription(
            "A finished job releases all cores and files.", "which node was not notified that the job ended?");

    private final Simulation sim;
    private final Map<String, Integer> executorCounts = new TreeMap<>();

    NoResourceLeakInvariant(Simulation sim) {
        this.sim = sim;
    }

    @Override
    public void onWorkerStarted(WorkerSettings settings) {
        executorCounts.remove(settings.id().address().host());
    }

    @Override
    public void onWorkerEvent(WorkerId worker, WorkerEvent event) {
        if (event instanceof WorkerEvent.ExecutorStarted) {
            executorCounts.merge(worker.address().host(), 1, Integer::sum);
        } else if (event instanceof WorkerEvent.ExecutorStopped) {
            executorCounts.merge(worker.address().host(), -1, Integer::sum);
        }
    }

    void assertNoLeakWithin(Duration timeout) {
        sim.assertRecoversWithin(
                timeout, RULE, () -> findLeak().isEmpty(), () -> findLeak().orElseThrow());
    }

    private Optional<String> findLeak() {
        for (SimNode node : sim.getNodes()) {
            if (node.isUp() && !node.getName().equals(SimulatedCluster.MASTER)) {
                if (executorCounts.getOrDefault(node.getName(), 0) > 0) {
                    return Optional.of(node.getName() + " still runs an executor");
                }
                try {
                    if (!node.getFiles().list().isEmpty()) {
                        return Optional.of(
                                node.getName() + " still has " + node.getFiles().list());
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        return Optional.empty();
    }
}
