package workbook.cluster.worker;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import workbook.actors.api.Actor;
import workbook.actors.api.Directive;
import workbook.actors.api.Recipient;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.api.Terminated;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.MasterMessage.DeregisterWorker;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.WorkerMessage;
import workbook.cluster.api.protocol.WorkerMessage.ExecutorAssignment;
import workbook.cluster.api.protocol.WorkerMessage.ReconnectWorker;
import workbook.cluster.api.protocol.WorkerMessage.RegisterWorkerFailed;
import workbook.cluster.api.protocol.WorkerMessage.RegisteredWorker;
import workbook.cluster.worker.WorkerEvent.Registered;
import workbook.cluster.worker.WorkerEvent.RegistrationLost;
import workbook.cluster.worker.WorkerEvent.RegistrationRejected;
import workbook.kit.Todo;

/**
 * Exercise 5.3: the actor that joins a master and stays joined, whatever the network loses, repeats or delays. Only its
 * own turns touch it.
 *
 * <p>Send everything to {@link #master}, which is a selection: it still works after the master restarts, when a ref
 * would lead nowhere. Put {@code self()} and a fresh {@code executors.report()} in each registration and heartbeat.
 */
public final class Worker extends Actor {
    public static final Duration INITIAL_BACKOFF = Duration.ofMillis(250);
    public static final Duration MAX_BACKOFF = Duration.ofSeconds(4);

    // What the worker's two timers send it.
    private record SendHeartbeat() {}

    private record RetryRegistration() {}

    private final WorkerSettings settings;
    private final Recipient master;
    private final ExecutorManager executors;
    private final RandomGenerator random;
    private final Consumer<WorkerEvent> listener;

    public Worker(
            WorkerSettings settings, ExecutorFactory factory, RandomGenerator random, Consumer<WorkerEvent> listener) {
        this.settings = settings;
        this.master = context().actorSelection(ClusterProtocol.getMasterPath(settings.master()));
        this.executors = new ExecutorManager(context(), settings.resources(), factory, listener);
        this.random = random;
        this.listener = listener;
    }

    @Override
    public void preStart() {
        registerWithMaster();
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case WorkerMessage command when command.worker().equals(settings.id()) -> handleMasterMessage(command);
            case WorkerMessage _ -> {} // It is for another life at this address.
            case SendHeartbeat _ -> sendHeartbeat();
            case RetryRegistration _ -> registerWithMaster();
            case Terminated terminated -> {
                executors.onExecutorStopped(terminated.actor());
                sendHeartbeat();
            }
            default -> unhandled(message);
        }
    }

    private void handleMasterMessage(WorkerMessage command) {
        switch (command) {
            case RegisteredWorker reply -> {
                markRegistered(reply);
                startHeartbeats();
                cancelRegistrationRetry();
            }
            case ReconnectWorker _ -> reregisterWithMaster();
            case RegisterWorkerFailed rejection -> {
                listener.accept(new RegistrationRejected(rejection.reason()));
                context().stop(self());
            }
            case ExecutorAssignment assignment -> {
                if (executors.applyAssignment(assignment)) {
                    sendHeartbeat();
                }
            }
        }
    }

    /** Sends {@link RegisterWorker}. */
    private void registerWithMaster() {
        scheduleRegistrationRetry();
        // TODO 5.3, step 1: The settings have the id, the resources and the heartbeat interval. About 4 lines.
        throw new Todo("5.3", "ask the master to register this worker");
    }

    /** Gives {@link Registered} to {@link #listener}: once for each time that the worker joins, however many answers come. */
    private void markRegistered(RegisteredWorker reply) {
        // TODO 5.3, step 1: You will need a field that says whether it has. About 4 lines.
        throw new Todo("5.3", "announce that the worker has joined");
    }

    /**
     * Called for every answer. From the first on, there is a heartbeat every {@code settings.heartbeat()}: later
     * answers neither add to them nor put them off (rule 7).
     */
    private void startHeartbeats() {
        // TODO 5.3, step 2: Have one timer send this actor SendHeartbeat. About 3 lines.
    }

    /** Sends one {@link Heartbeat}. */
    private void sendHeartbeat() {
        // TODO 5.3, step 2: It carries what is running and what is free now. About 1 line.
        throw new Todo("5.3", "send a heartbeat");
    }

    /**
     * Called for every registration, so that it is sent again after a pause if no answer comes (rule 6). The first
     * pause is {@link #INITIAL_BACKOFF}, and each is twice the one before, up to {@link #MAX_BACKOFF}. The worker really
     * waits a fresh random share of each pause, from half to all of it, so that a crowd of workers does not retry in
     * step.
     */
    private void scheduleRegistrationRetry() {
        // TODO 5.3, step 3: Set a timer for RetryRegistration, and lengthen the pause. About 4 lines.
    }

    /** Called for every answer. If the worker ever has to register again, it starts from the first pause. */
    private void cancelRegistrationRetry() {
        // TODO 5.3, step 3: The master has answered, so stop asking. About 2 lines.
    }

    /**
     * The master does not know this worker. Gives {@link RegistrationLost} to {@link #listener} and registers at once, unless
     * the worker is registering already. The executors keep running: the master will say which it wants.
     */
    private void reregisterWithMaster() {
        // TODO 5.3, step 4: Each heartbeat that was on its way earns a ReconnectWorker of its own. About 5 lines.
        throw new Todo("5.3", "register again");
    }

    /** Sends {@link DeregisterWorker}, joined or not: the master may have registered a worker that never got the answer. */
    @Override
    public void postStop() {
        // TODO 5.3, step 4: Say goodbye. About 1 line.
    }

    /** A restarted executor would have lost its data under the same id, so a failed one is stopped. */
    @Override
    public SupervisorStrategy supervisorStrategy() {
        return SupervisorStrategy.ofDirective(Directive.STOP);
    }
}
