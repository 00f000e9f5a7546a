package workbook.cluster.master;

import java.util.List;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.WorkerId;

/**
 * The master's functions other than liveness tracking: applications, executors, persistence and events. Confined to the
 * master actor.
 */
public interface MasterServices {
    /** Called once, when the master starts. */
    void start();

    /**
     * Validates and persists {@code request}, then runs {@code onPersisted}, immediately or while the master processes
     * a later message. Does not run it if the request is rejected or cancelled.
     */
    void validateAndPersist(RegisterWorker request, Runnable onPersisted);

    /** Cancels the registration of {@code worker} if it is still being persisted, or is awaited during recovery. */
    void cancelPendingRegistration(WorkerId worker);

    /** Handles a {@code request} that the registry accepted. Call it for a duplicate too, which has a new status. */
    void onWorkerRegistered(RegisterWorker request);

    /** Handles a {@code heartbeat} from a registered worker. */
    void onHeartbeat(Heartbeat heartbeat);

    /** Releases the executors of {@code worker}, which was removed from the registry. */
    void onWorkerRemoved(WorkerId worker, WorkerRemovalReason reason);

    void publishAliveWorkers(List<WorkerId> alive);

    /** Handles a {@code message} that is not from a worker. Returns false if its type is unknown. */
    boolean handle(Object message);
}
