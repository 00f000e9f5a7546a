package workbook.cluster.master;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorContext;
import workbook.cluster.api.protocol.MasterMessage.DeregisterWorker;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerMessage.ReconnectWorker;
import workbook.cluster.api.protocol.WorkerMessage.RegisteredWorker;
import workbook.kit.time.MonotonicTime;

/**
 * Exercise 5.2: the actor that tracks worker liveness. It updates the {@link LivenessMonitor}, replies to workers, and
 * notifies {@link MasterServices} of each registration, heartbeat and removal. Its state is confined to the actor.
 *
 * <p>Reply to the {@code ref} in a worker's message. A registration may complete while a later message is processed,
 * and {@code sender()} is then a different actor. Read the time with {@link #getCurrentTime}.
 */
public final class Master extends Actor {
    /** The timer message that triggers a check for timed-out workers. */
    private record Sweep() {}

    private final MasterSettings settings;
    private final LivenessMonitor registry;
    private final MasterServices services;

    // @drop registry-field 2
    private List<WorkerId> publishedWorkers = List.of();
    // @end
    // @drop pause-field 4
    private MonotonicTime lastSweepTime = getCurrentTime();
    // @end

    public Master(MasterSettings settings, LivenessMonitor registry, Function<ActorContext, MasterServices> services) {
        this.settings = settings;
        this.registry = registry;
        this.services = services.apply(context());
    }

    @Override
    public void preStart() {
        services.start();
        // @swap timer 2
        // @with // TODO 5.2, step 2: Start a timer that sends Sweep every settings.sweepInterval(). About 1 line.
        timers().startTimerWithFixedDelay(Sweep.class, new Sweep(), settings.sweepInterval());
        // @end
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case RegisterWorker request -> services.validateAndPersist(request, () -> registerWorker(request));
            case Heartbeat heartbeat -> handleHeartbeat(heartbeat);
            case DeregisterWorker deregistration -> {
                services.cancelPendingRegistration(deregistration.worker());
                removeWorker(deregistration.worker());
            }
            case Sweep _ -> timeOutDeadWorkers();
            default -> {
                if (!services.handle(message)) {
                    unhandled(message);
                }
            }
        }
    }

    /**
     * Registers the worker, calls {@code services.onWorkerRegistered}, and then replies with {@link RegisteredWorker}
     * and the master's address. A duplicate {@code request} is handled like the first, and a stale one is ignored. If
     * the worker replaces an earlier incarnation, first reports that one as removed with
     * {@link WorkerRemovalReason#RESTARTED}.
     */
    private void registerWorker(RegisterWorker request) {
        // @todo register 1 handle a registration
        // @say The RegistrationResult from the registry identifies the case.
        RegistrationResult result = registry.registerWorker(request.worker(), getCurrentTime());
        // @part outdated
        if (result instanceof RegistrationResult.Stale) {
            return;
        }
        // @end
        // @part replaced
        if (result instanceof RegistrationResult.Replaced replaced) {
            services.onWorkerRemoved(replaced.previous(), WorkerRemovalReason.RESTARTED);
        }
        // @end
        services.onWorkerRegistered(request);
        // @part reply
        request.ref().tell(new RegisteredWorker(request.worker(), settings.address()), self());
        // @end
        // @end
    }

    /**
     * Records {@code heartbeat} and passes it to {@code services.onHeartbeat}, without a reply. If its worker is not
     * registered, calls {@link #requestReregistration} instead.
     */
    private void handleHeartbeat(Heartbeat heartbeat) {
        // @todo handle-heartbeat 2 handle a heartbeat
        // @say Call registry.recordHeartbeat: it returns whether the worker is registered.
        if (registry.recordHeartbeat(heartbeat.worker(), getCurrentTime())) {
            services.onHeartbeat(heartbeat);
        } else {
            requestReregistration(heartbeat);
        }
        // @end
    }

    /**
     * Reports each timed-out worker to {@code services} with {@link WorkerRemovalReason#TIMED_OUT}. Then publishes the
     * list of alive workers if it differs from the list after the previous sweep, which is initially empty.
     */
    private void timeOutDeadWorkers() {
        // Read the clock once per sweep, because the process could be paused between two reads.
        MonotonicTime now = getCurrentTime();
        // @part compensate-for-pause
        compensateForPause(now);
        // @end
        // @todo sweep 2 remove timed-out workers and publish the alive workers
        // @say Add a field for the last published list.
        for (WorkerId timedOut : registry.removeTimedOutWorkers(now)) {
            services.onWorkerRemoved(timedOut, WorkerRemovalReason.TIMED_OUT);
        }
        // @part alive-workers
        List<WorkerId> alive = registry.getAliveWorkers();
        if (!alive.equals(publishedWorkers)) {
            publishedWorkers = alive;
            services.publishAliveWorkers(alive);
        }
        // @end
        // @end
    }

    /** Sends {@link ReconnectWorker} to the unregistered worker that sent {@code heartbeat} (rule 5). */
    private void requestReregistration(Heartbeat heartbeat) {
        // @todo request-reregistration 3 tell an unknown worker to register again
        // @say Do not register it here: a heartbeat does not contain the worker's total resources.
        heartbeat.ref().tell(new ReconnectWorker(heartbeat.worker()), self());
        // @end
    }

    /**
     * Removes {@code worker}, which is shutting down. If it was registered, reports it to {@code services} with
     * {@link WorkerRemovalReason#DEREGISTERED}.
     */
    private void removeWorker(WorkerId worker) {
        // @todo remove-worker 3 remove a deregistered worker
        // @say DeregisterWorker can also be duplicated.
        if (registry.removeWorker(worker)) {
            services.onWorkerRemoved(worker, WorkerRemovalReason.DEREGISTERED);
        }
        // @end
    }

    /**
     * Excludes a pause of the master from the workers' timeouts (rule 4). Called at the start of each sweep. The
     * pause is exactly the time by which {@code now} is more than {@code settings.sweepInterval()} after the previous
     * sweep, or after the master's start. A late sweep still removes the workers that time out without that pause.
     */
    private void compensateForPause(MonotonicTime now) {
        // @swap pause 4
        // @with // TODO 5.2, step 4: If this sweep is late, pass the delay to the registry. About 5 lines.
        Duration delay = now.durationSince(lastSweepTime).minus(settings.sweepInterval());
        lastSweepTime = now;
        if (!delay.isNegative()) {
            registry.compensateForPause(delay, now);
        }
        // @end
    }

    private MonotonicTime getCurrentTime() {
        return context().getClock().now();
    }
}
