package workbook.actors.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSelection;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.Props;
import workbook.actors.api.Recipient;
import workbook.actors.api.SystemEvent;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.SelectionResolver;
import workbook.kit.host.Host;
import workbook.kit.net.Address;

/** An actor system on a {@link Host}, with components from a {@link RuntimeComponentFactory}. Thread-safe. */
public final class LocalActorSystem implements ActorSystem {
    private static final String GUARDIAN_NAME = "user";
    private static final Pattern NAME_PATTERN = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]*");

    private final String name;
    private final Host host;
    private final RuntimeComponentFactory factory;
    private final long incarnation;
    private final ActorTracer tracer;
    private final EventStream eventStream;
    private final AtomicInteger uidCounter = new AtomicInteger();
    private final LocalTempRefRegistry tempRefs = new LocalTempRefRegistry(this);
    private final SelectionResolver.ActorTree tree = new LocalActorTree();
    private final CompletableFuture<Void> terminated = new CompletableFuture<>();
    private final ActorRef deadLetters;
    private final LocalActorRef guardian;
    private volatile RemoteTransport transport = RemoteTransport.NONE;

    private LocalActorSystem(String name, Host host, RuntimeComponentFactory factory) {
        this.name = name;
        this.host = host;
        this.factory = factory;
        this.incarnation = host.random("incarnation").nextLong(1, Long.MAX_VALUE);
        this.tracer = new ActorTracer(host.trace(), () -> transport.getAddress());
        this.eventStream = new EventStream(tracer);
        this.deadLetters = new EmptyLocalActorRef(this, ActorPath.ofLocal(name, "deadLetters"), allocateUid());
        this.guardian = new LocalActorRef(this, null, GUARDIAN_NAME, Props.of(Guardian::new));
    }

    /** Starts a system whose remote transport is created by {@code transportFactory}. */
    public static LocalActorSystem start(
            String name,
            Host host,
            RuntimeComponentFactory factory,
            Function<LocalActorSystem, RemoteTransport> transportFactory) {
        if (!NAME_PATTERN.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "A system name must consist of letters, digits, - and _, but is: " + name);
        }
        LocalActorSystem system = new LocalActorSystem(name, host, factory);
        system.guardian.start();
        system.transport = transportFactory.apply(system);
        return system;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public Optional<Address> getAddress() {
        return transport.getAddress().filter(address -> address.port() != 0);
    }

    @Override
    public ActorRef actorOf(Props props) {
        return guardian.spawnChild(props, null);
    }

    @Override
    public ActorRef actorOf(Props props, String childName) {
        return guardian.spawnChild(props, requireNonNull(childName, "name"));
    }

    @Override
    public ActorSelection actorSelection(ActorPath path) {
        boolean isLocal = path.address().isEmpty() || path.address().equals(transport.getAddress());
        return isLocal ? new LocalActorSelection(this, path) : transport.createSelection(path);
    }

    @Override
    public ActorSelection actorSelection(String path) {
        return createSelection(guardian, path);
    }

    @Override
    public void stop(ActorRef actor) {
        if (!isTerminatedRef(actor)) {
            LocalActorRef.of(actor, this).stop();
        }
    }

    @Override
    public CompletableFuture<Object> ask(Recipient target, Object message, Duration timeout) {
        return factory.createAskSupport(tempRefs, host.scheduler())
                .ask(target, requireNonNull(message, "message"), timeout);
    }

    @Override
    public void addEventListener(Consumer<SystemEvent> listener) {
        eventStream.addListener(listener);
    }

    @Override
    public CompletableFuture<Void> terminate() {
        guardian.stop();
        return terminated.copy();
    }

    /**
     * Returns the local actors that match {@code path}, ignoring its address because a host may have aliases. If there
     * are none, publishes {@code message} as a dead letter.
     */
    public List<ActorRef> resolveRecipients(ActorPath path, Object message, @Nullable ActorRef sender) {
        List<ActorRef> found = resolvePath(path);
        if (found.isEmpty()) {
            publishDeadLetter(message, sender, path, "no actor has this path");
        }
        return found;
    }

    /**
     * Returns the actor with {@code path} and {@code uid}, or an equal {@link EmptyLocalActorRef} if it has stopped.
     */
    public ActorRef resolveRef(ActorPath path, int uid) {
        for (ActorRef found : resolvePath(path)) {
            if (found instanceof InternalActorRef ref && ref.getUid() == uid) {
                return ref;
            }
        }
        return new EmptyLocalActorRef(this, new ActorPath(path.system(), Optional.empty(), path.names()), uid);
    }

    public void publishDeadLetter(Object message, @Nullable ActorRef sender, ActorPath recipient, String reason) {
        tracer.recordDrop(requireNonNull(message, "message"), sender, recipient);
        eventStream.publish(new SystemEvent.DeadLetter(message, recipient, reason));
    }

    /** See {@link InternalActorRef#getIncarnation}. */
    public long getIncarnation() {
        return incarnation;
    }

    public Host getHost() {
        return host;
    }

    public EventStream getEventStream() {
        return eventStream;
    }

    public ActorTracer getTracer() {
        return tracer;
    }

    ActorSelection createSelection(ActorRef base, String path) {
        return actorSelection(
                path.contains("://")
                        ? factory.createPathParser().parse(path)
                        : base.path().resolve(path));
    }

    private List<ActorRef> resolvePath(ActorPath path) {
        List<String> names = path.names();
        if (!path.system().equals(name) || names.isEmpty()) {
            return List.of();
        }
        if (names.size() == 2 && names.get(0).equals(LocalTempRefRegistry.PATH_ELEMENT)) {
            return tempRefs.findRef(names.get(1)).stream().toList();
        }
        return names.get(0).equals(GUARDIAN_NAME)
                ? factory.createResolver().resolve(tree, guardian, names.subList(1, names.size()))
                : List.of();
    }

    /** Returns whether {@code actor} is a local ref that was deserialized after its actor had stopped. */
    boolean isTerminatedRef(ActorRef actor) {
        return actor instanceof EmptyLocalActorRef dead && dead.getIncarnation() == incarnation;
    }

    void onGuardianStopped() {
        transport.close();
        terminated.complete(null);
    }

    int allocateUid() {
        return uidCounter.getAndIncrement();
    }

    public RuntimeComponentFactory getFactory() {
        return factory;
    }

    ActorRef getDeadLetters() {
        return deadLetters;
    }

    /** The actor at {@code /user}: the parent of all top-level actors. */
    private static final class Guardian extends Actor {
        @Override
        public void receive(Object message) {
            unhandled(message);
        }
    }

    private final class LocalActorTree implements SelectionResolver.ActorTree {
        @Override
        public Optional<ActorRef> findChild(ActorRef parent, String childName) {
            return LocalActorRef.of(parent, LocalActorSystem.this).findChild(childName);
        }

        @Override
        public List<ActorRef> getChildren(ActorRef parent) {
            return LocalActorRef.of(parent, LocalActorSystem.this).getChildren();
        }
    }
}
