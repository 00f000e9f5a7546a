package workbook.cluster.internal.simulation;

import workbook.actors.api.SystemEvent;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.master.MasterEvent;
import workbook.cluster.worker.WorkerEvent;
import workbook.cluster.worker.WorkerSettings;

/** Receives the events of a {@link SimulatedCluster}'s nodes, in the simulation step in which they occur. */
public interface ClusterListener {
    default void onMasterStarted() {}

    default void onWorkerStarted(WorkerSettings settings) {}

    default void onMasterEvent(MasterEvent event) {}

    default void onWorkerEvent(WorkerId worker, WorkerEvent event) {}

    default void onDriverEvent(DriverEvent event) {}

    default void onSystemEvent(String node, SystemEvent event) {}
}
