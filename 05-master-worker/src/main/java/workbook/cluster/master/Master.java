package workbook.cluster.master;

import java.util.function.Function;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorContext;
import workbook.cluster.api.protocol.MasterMessage.DeregisterWorker;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerMessage.ReconnectWorker;
import workbook.cluster.api.protocol.WorkerMessage.RegisteredWorker;
import workbook.kit.Todo;
import workbook.kit.time.MonotonicTime;

/**
 * Exercise 5.2: the actor that decides who is alive. It asks the {@link LivenessMonitor}, answers the workers, and tells the
 * {@link MasterServices} of every arrival, report and departure. Only its own turns touch it.
 *
 * <p>Answer a worker at the {@code ref} in its message: a registration may be handled in a later turn than the one in
 * which it arrived, and by then {@code sender()} is someone else. Take the time from {@link #getCurrentTime}.
 */
public final class Master extends Actor {
    /** What the master's timer sends it. */
    private record Sweep() {}

    private final MasterSettings settings;
    private final LivenessMonitor registry;
    private final MasterServices services;

    public Master(MasterSettings settings, LivenessMonitor registry, Function<ActorContext, MasterServices> services) {
        this.settings = settings;
        this.registry = registry;
        this.services = services.apply(context());
    }

    @Override
    public void preStart() {
        services.start();
        // TODO 5.2, step 2: Have a timer send this actor a Sweep every settings.sweep(). About 1 line.
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case RegisterWorker request -> services.validateAndPersist(request, () -> registerWorker(request));
            case Heartbeat heartbeat -> handleHeartbeat(heartbeat);
            case DeregisterWorker deregistration -> removeWorker(deregistration.worker());
            case Sweep _ -> timeOutDeadWorkers();
            default -> {
                if (!services.handle(message)) {
                    unhandled(message);
                }
            }
        }
    }

    /**
     * Registers the worker, tells the office, and answers {@link RegisteredWorker} with the master's address. A
     * repeated request is treated like the first. If the worker replaces an earlier life, the office hears first that
     * the earlier one was {@link WorkerRemovalReason#RESTARTED}. An outdated request gets no answer.
     */
    private void registerWorker(RegisterWorker request) {
        // TODO 5.2, step 1: The registry's Admission says which case this is. About 9 lines.
        throw new Todo("5.2", "answer a registration");
    }

    /** Notes a registered worker's heartbeat and passes it to the office, with no answer. Others go to callBack. */
    private void handleHeartbeat(Heartbeat heartbeat) {
        // TODO 5.2, step 2: The registry says whether it knows the worker. About 6 lines.
        throw new Todo("5.2", "take a heartbeat");
    }

    /**
     * Tells the office of each worker that has {@link WorkerRemovalReason#TIMED_OUT}. Then shows the roster, unless it is the
     * same as after the last sweep. Before the first sweep it counts as empty.
     */
    private void timeOutDeadWorkers() {
        // One reading for the whole sweep: the process could be paused between two.
        MonotonicTime now = getCurrentTime();
        compensateForPause(now);
        // TODO 5.2, step 2: You will need a field for the roster that was last shown. About 8 lines.
        throw new Todo("5.2", "remove silent workers and show the roster");
    }

    /** The worker believes that it is registered, and is not. Sends it {@link ReconnectWorker} (rule 5). */
    private void requestReregistration(Heartbeat heartbeat) {
        // TODO 5.2, step 3: Do not register it yourself: a heartbeat does not say what the worker has. About 1 line.
        throw new Todo("5.2", "tell an unknown worker to register again");
    }

    /** Removes a worker that is shutting down. If it was registered, the office hears that it {@link WorkerRemovalReason#DEREGISTERED}. */
    private void removeWorker(WorkerId worker) {
        // TODO 5.2, step 3: This message, too, can come twice. About 3 lines.
        throw new Todo("5.2", "remove a worker that leaves");
    }

    /**
     * Called at the start of each sweep. Time in which the master itself stood still counts against no worker (rule 4).
     * A dead worker must still go, even if every sweep is late.
     */
    private void compensateForPause(MonotonicTime now) {
        // TODO 5.2, step 4: If this sweep is late, that was not the workers' silence. About 5 lines.
    }

    private MonotonicTime getCurrentTime() {
        return context().getClock().now();
    }
}
