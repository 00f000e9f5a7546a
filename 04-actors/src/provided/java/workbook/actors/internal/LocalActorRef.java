package workbook.actors.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.actors.api.SystemEvent;
import workbook.actors.spi.ActorMessageQueue;
import workbook.actors.spi.CancellableMessage;
import workbook.actors.spi.Children;
import workbook.actors.spi.Envelope;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.Mailbox;
import workbook.actors.spi.MailboxEntry;
import workbook.actors.spi.SystemMessage;

/**
 * A local actor: its ref, its node in the hierarchy and its lifecycle. Sending messages is thread-safe, and this
 * object's lock guards the children. All other state is confined to the actor.
 */
public final class LocalActorRef extends InternalActorRef implements Mailbox.MessageHandler<MailboxEntry> {
    private enum LifecyclePhase {
        ALIVE,
        STOPPING,
        TERMINATED
    }

    private final LocalActorSystem system;
    private final @Nullable LocalActorRef parent;
    private final String name;
    private final ActorMessageQueue messageQueue = new ActorMessageQueue();
    private final Mailbox<MailboxEntry> mailbox;
    private final AbstractActorCell cell;
    private @Nullable LazyActorState lazyState;
    private LifecyclePhase phase = LifecyclePhase.ALIVE;

    LocalActorRef(LocalActorSystem system, @Nullable LocalActorRef parent, String name, Props props) {
        super(system.allocateUid());
        this.system = system;
        this.parent = parent;
        this.name = name;
        this.mailbox = system.getFactory()
                .createMailbox(messageQueue, this, system.getHost().executor());
        this.cell = system.getFactory().createCell(this, props);
    }

    /** Casts {@code ref}, or throws {@link IllegalArgumentException} if it is not an actor of {@code system}. */
    static LocalActorRef of(ActorRef ref, LocalActorSystem system) {
        if (ref instanceof LocalActorRef actor && actor.system == system) {
            return actor;
        }
        throw new IllegalArgumentException(ref + " is not an actor of this system");
    }

    @Override
    public long getIncarnation() {
        return system.getIncarnation();
    }

    @Override
    public ActorPath path() {
        Deque<String> names = new ArrayDeque<>();
        for (LocalActorRef actor = this; actor != null; actor = actor.parent) {
            names.addFirst(actor.name);
        }
        return new ActorPath(system.getName(), Optional.empty(), List.copyOf(names));
    }

    @Override
    public void tell(Object message, @Nullable ActorRef sender) {
        cell.tell(message, sender);
    }

    @Override
    public void deliverInbound(Object message, @Nullable ActorRef sender) {
        mailbox.enqueue(new Envelope(message, sender));
    }

    @Override
    public void handle(MailboxEntry entry) {
        try {
            switch (entry) {
                case Envelope envelope -> invoke(envelope);
                case SystemMessage systemMessage -> systemMessage.run();
                case CancellableMessage cancellable ->
                    cancellable.takeMessage().ifPresent(message -> {
                        system.getTracer().recordSend(message, null, this);
                        invoke(new Envelope(message, null));
                    });
            }
        } catch (Error fatal) {
            // A restart cannot fix a JVM error or a Todo, so stop the actor and rethrow to the executor.
            reportFailure(fatal);
            stop();
            throw fatal;
        }
    }

    private void invoke(Envelope envelope) {
        if (phase == LifecyclePhase.ALIVE) {
            system.getTracer().recordDelivery(envelope.message(), envelope.sender(), this);
        } else {
            system.getTracer().recordDrop(envelope.message(), envelope.sender(), path());
        }
        try {
            cell.invoke(envelope);
        } catch (Exception cause) {
            reportFailure(cause);
            getLazyState().getLifecycle().handleFailure(envelope.message(), cause);
        }
    }

    void enqueue(MailboxEntry entry) {
        if (entry instanceof Envelope envelope) {
            system.getTracer().recordSend(envelope.message(), envelope.sender(), this);
        }
        mailbox.enqueue(entry);
    }

    void sendSystemMessage(SystemMessage systemMessage) {
        mailbox.enqueue(systemMessage);
    }

    /** Creates and starts a child under the lock, so that no lookup can send to it before its start is enqueued. */
    synchronized ActorRef spawnChild(Props props, @Nullable String childName) {
        if (phase != LifecyclePhase.ALIVE) {
            throw new IllegalStateException(this + " is stopping and cannot create children");
        }
        Children children = getLazyState().getChildren();
        Function<String, ActorRef> factory = assignedName -> new LocalActorRef(system, this, assignedName, props);
        ActorRef child =
                childName == null ? children.addAnonymousChild(factory) : children.addNamedChild(childName, factory);
        of(child, system).start();
        return child;
    }

    synchronized Optional<ActorRef> findChild(String childName) {
        return lazyState == null ? Optional.empty() : lazyState.getChildren().findChild(childName);
    }

    synchronized List<ActorRef> getChildren() {
        return lazyState == null ? List.of() : lazyState.getChildren().getChildren();
    }

    private synchronized void removeChild(String childName) {
        getLazyState().getChildren().removeChild(childName);
    }

    void start() {
        sendSystemMessage(() -> startInstance("started"));
    }

    void startInstance(String state) {
        system.getTracer().recordTransition(this, state);
        try {
            cell.startInstance();
        } catch (Exception cause) {
            reportFailure(cause);
            beginStop();
        }
    }

    void stop() {
        sendSystemMessage(this::beginStop);
    }

    void beginStop() {
        if (phase == LifecyclePhase.ALIVE) {
            setPhase(LifecyclePhase.STOPPING);
            messageQueue.setSuspended(true);
            stopChildren(this::finishStop);
        }
    }

    /** Stops the children, then enqueues {@code onAllStopped}, because the last child may stop on any thread. */
    synchronized void stopChildren(SystemMessage onAllStopped) {
        if (lazyState == null) {
            sendSystemMessage(onAllStopped);
        } else {
            lazyState.getChildren().stopChildren(system::stop, () -> sendSystemMessage(onAllStopped));
        }
    }

    private void finishStop() {
        try {
            stopInstance();
        } finally {
            setPhase(LifecyclePhase.TERMINATED);
            system.getTracer().recordTransition(this, "stopped");
            // Resume the mailbox, which still publishes dead letters and processes late watch requests.
            messageQueue.setSuspended(false);
            if (parent == null) {
                system.onGuardianStopped();
            } else {
                parent.removeChild(name);
            }
            if (lazyState != null) {
                lazyState.release();
            }
        }
    }

    void stopInstance() {
        try {
            cell.stopInstance();
        } catch (Exception cause) {
            reportFailure(cause);
        }
    }

    private synchronized void setPhase(LifecyclePhase next) {
        phase = next;
    }

    void reportFailure(Throwable cause) {
        system.getEventStream().publish(new SystemEvent.ActorFailed(path(), cause));
    }

    void setSuspended(boolean suspended) {
        messageQueue.setSuspended(suspended);
    }

    boolean isAlive() {
        return phase == LifecyclePhase.ALIVE;
    }

    boolean isTerminated() {
        return phase == LifecyclePhase.TERMINATED;
    }

    Optional<Actor> getInstance() {
        return cell.getInstance();
    }

    LocalActorSystem getSystem() {
        return system;
    }

    /** Returns the parent, or this ref for the guardian. */
    LocalActorRef getParent() {
        return parent == null ? this : parent;
    }

    synchronized LazyActorState getLazyState() {
        if (lazyState == null) {
            lazyState = new LazyActorState(this);
        }
        return lazyState;
    }
}
