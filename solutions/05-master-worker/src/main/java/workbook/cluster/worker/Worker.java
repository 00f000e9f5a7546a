package workbook.cluster.worker;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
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
import workbook.cluster.api.protocol.WorkerStatus;
import workbook.cluster.worker.WorkerEvent.Registered;
import workbook.cluster.worker.WorkerEvent.RegistrationLost;
import workbook.cluster.worker.WorkerEvent.RegistrationRejected;

/**
 * Exercise 5.3: the actor that registers with a master and stays registered although messages are lost, duplicated or
 * delayed. Its state is confined to the actor.
 *
 * <p>Send every message to {@link #master}. It is an actor selection, so unlike an {@code ActorRef} it stays valid when
 * the master restarts. Put {@code self()} and a new {@code executors.createStatus()} in each registration and
 * heartbeat.
 */
public final class Worker extends Actor {
    public static final Duration INITIAL_BACKOFF = Duration.ofMillis(250);
    public static final Duration MAX_BACKOFF = Duration.ofSeconds(4);

    // Timer messages.
    private record SendHeartbeat() {}

    private record RetryRegistration() {}

    private final WorkerSettings settings;
    private final Recipient master;
    private final ExecutorManager executors;
    private final RandomGenerator random;
    private final Consumer<WorkerEvent> listener;

    // @drop joined-field 1
    private boolean registered;
    // @end
    // @drop pause-field 3
    private Duration backoff = INITIAL_BACKOFF;
    // @end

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
            case WorkerMessage _ -> {} // Addressed to another incarnation at this address.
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
        // @todo register 1 send a registration to the master
        // @say Read the id, the resources and the heartbeat interval from settings.
        WorkerStatus status = executors.createStatus();
        master.tell(
                new RegisterWorker(settings.id(), self(), settings.resources(), settings.heartbeatInterval(), status),
                self());
        // @end
    }

    /** Passes {@link Registered} to {@link #listener} once per registration, even if {@code reply} is duplicated. */
    private void markRegistered(RegisteredWorker reply) {
        // @todo notify 1 notify the listener of the registration
        // @say Add a field that records whether the worker is registered.
        if (!registered) {
            registered = true;
            listener.accept(new Registered(reply.master()));
        }
        // @end
    }

    /**
     * Starts sending a heartbeat every {@code settings.heartbeatInterval()}. Called for every {@link RegisteredWorker};
     * while the timer is active, a call must neither add a timer nor delay the next heartbeat (rule 7).
     */
    private void startHeartbeats() {
        // @swap start-heartbeats 2
        // @with // TODO 5.3, step 2: Start one periodic timer that sends SendHeartbeat. About 3 lines.
        if (!timers().isTimerActive(SendHeartbeat.class)) {
            timers().startTimerWithFixedDelay(SendHeartbeat.class, new SendHeartbeat(), settings.heartbeatInterval());
        }
        // @end
    }

    /** Sends one {@link Heartbeat}. */
    private void sendHeartbeat() {
        // @todo heartbeat 2 send a heartbeat
        // @say Include the current status of the executors.
        master.tell(new Heartbeat(settings.id(), self(), executors.createStatus()), self());
        // @end
    }

    /**
     * Schedules a retry of the registration that is being sent (rule 6). The backoff starts at {@link #INITIAL_BACKOFF}
     * and doubles with each call, up to {@link #MAX_BACKOFF}. The delay is a new random fraction of the backoff, from
     * 0.5 to 1, drawn from {@link #random}. This jitter prevents many workers from retrying at the same time.
     */
    private void scheduleRegistrationRetry() {
        // @swap retry 3
        // @with // TODO 5.3, step 3: Start a timer for RetryRegistration, and double the backoff. About 4 lines.
        // @part jitter
        Duration delay = Duration.ofNanos((long) (backoff.toNanos() * random.nextDouble(0.5, 1)));
        // @end
        timers().startSingleTimer(RetryRegistration.class, new RetryRegistration(), delay);
        // @part back-off
        backoff = Collections.min(List.of(backoff.multipliedBy(2), MAX_BACKOFF));
        // @end
        // @end
    }

    /** Cancels the retry and resets the backoff to {@link #INITIAL_BACKOFF}. Called for every registration reply. */
    private void cancelRegistrationRetry() {
        // @swap stop-retrying 3
        // @with // TODO 5.3, step 3: Cancel the retry timer, and reset the backoff. About 2 lines.
        timers().cancel(RetryRegistration.class);
        // @part reset-backoff
        backoff = INITIAL_BACKOFF;
        // @end
        // @end
    }

    /**
     * Handles {@link ReconnectWorker}: passes {@link RegistrationLost} to {@link #listener} and then registers
     * immediately. Has no effect while a registration is in progress, including the first. The executors keep running
     * until the master sends a new assignment. Heartbeats may either continue or stop until the reply arrives.
     */
    private void reregisterWithMaster() {
        // @todo rejoin 4 register again
        // @say The master replies to each in-flight heartbeat with a separate ReconnectWorker.
        if (registered) {
            registered = false;
            listener.accept(new RegistrationLost());
            registerWithMaster();
        }
        // @end
    }

    /** Sends {@link DeregisterWorker}, even if no {@link RegisteredWorker} arrived: that reply may have been lost. */
    @Override
    public void postStop() {
        // @swap leave 4
        // @with // TODO 5.3, step 4: Send DeregisterWorker to the master. About 1 line.
        master.tell(new DeregisterWorker(settings.id()));
        // @end
    }

    /** Stops a failed executor, because a restart would keep its id but lose its data. */
    @Override
    public SupervisorStrategy supervisorStrategy() {
        return SupervisorStrategy.ofDirective(Directive.STOP);
    }
}
