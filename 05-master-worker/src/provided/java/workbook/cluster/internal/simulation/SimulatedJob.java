package workbook.cluster.internal.simulation;

import java.util.Optional;
import workbook.cluster.internal.driver.DriverEvent;

/** The status of a job in a {@link SimulatedCluster}. Not thread-safe. */
public final class SimulatedJob {
    private final String node;
    private boolean accepted;
    private boolean finished;
    private Optional<RuntimeException> failure = Optional.empty();

    SimulatedJob(String node) {
        this.node = node;
    }

    /** Returns the name of the driver's node. */
    public String getNodeName() {
        return node;
    }

    /** Returns whether the master has replied. Before that, an unreachable master fails the job. */
    public boolean isAccepted() {
        return accepted;
    }

    public boolean isFinished() {
        return finished;
    }

    /** Returns the exception that {@code submit} would throw, if the job failed. */
    public Optional<RuntimeException> getFailure() {
        return failure;
    }

    void onDriverEvent(DriverEvent event) {
        if (event instanceof DriverEvent.MasterConnected) {
            accepted = true;
        } else if (event instanceof DriverEvent.JobFinished end) {
            finished = true;
            failure = end.failure();
        }
    }
}
