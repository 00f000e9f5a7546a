package workbook.actors.api.testing;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorContext;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Behavior;
import workbook.actors.api.BlockingCalls;
import workbook.actors.api.Props;
import workbook.actors.api.Recipient;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.Terminated;
import workbook.actors.api.TimerScheduler;
import workbook.actors.api.testing.TestProbe.ReceivedMessage;
import workbook.kit.time.Clock;
import workbook.kit.time.ManualClock;
import workbook.kit.trace.Trace;

/**
 * Runs one actor synchronously, with no supervisor. Its parent, children and selections are {@link TestProbe}s. When
 * {@link #tell} returns, the actor has handled the message and all messages that it sent to itself. Its exceptions
 * propagate to the test. Not thread-safe.
 */
public final class TestActorContext implements ActorContext {
    static final String SYSTEM_NAME = "test";

    private final ManualClock time = new ManualClock();
    private final TimerScheduler timers;
    private final ActorRef self = new SelfRef();
    private final TestProbe parent = TestProbe.of("parent");
    private final TestProbe deadLetters = TestProbe.of("dead letters");
    private final Map<String, TestProbe> children = new LinkedHashMap<>();
    private final Map<ActorPath, TestProbe> selections = new LinkedHashMap<>();
    private final Set<ActorRef> watched = new LinkedHashSet<>();
    private final Set<ActorRef> stopped = new LinkedHashSet<>();
    private final Set<Class<? extends SystemEvent>> subscriptions = new LinkedHashSet<>();
    private final List<Object> unhandled = new ArrayList<>();
    private final Queue<Runnable> blockingCalls = new ArrayDeque<>();
    private final Queue<ReceivedMessage> pendingMessages = new ArrayDeque<>();
    private @Nullable Actor actor;
    private Behavior behavior = deadLetters::tell;
    private ActorRef sender = deadLetters;
    private boolean busy;

    public TestActorContext() {
        this(ManualTimerScheduler::new);
    }

    /** {@code timersFactory} creates the actor's timers from the scheduler and a callback that delivers a message. */
    public TestActorContext(BiFunction<ManualClock, Consumer<Object>, TimerScheduler> timersFactory) {
        this.timers = timersFactory.apply(time, this::tell);
    }

    /** Creates the actor and calls its {@code preStart}. */
    public TestActorContext start(Props props) {
        runInActor(() -> {
            behavior = message -> requireNonNull(actor).receive(message);
            actor = props.newActor(this);
            actor.preStart();
            return null;
        });
        return this;
    }

    /** Simulates a restart: stops the instance, its timers and its children, then starts a new instance. */
    public void restart(Props props) {
        stop(self);
        stopped.remove(self);
        start(props);
    }

    public void tell(Object message) {
        self.tell(message);
    }

    public void tell(Object message, ActorRef from) {
        self.tell(message, from);
    }

    /** Runs {@code action} as if the actor were handling a message: messages are queued until it returns. */
    public void runWhileBusy(Runnable action) {
        runInActor(Executors.callable(action));
    }

    /** Returns the actor's clock. Advancing it fires the actor's timers. */
    public ManualClock getTime() {
        return time;
    }

    /** Returns the children that have not been stopped, in creation order. */
    public List<TestProbe> getChildren() {
        return children.values().stream().filter(child -> !isStopped(child)).toList();
    }

    /** Returns the probe that receives replies to no sender, and messages to the stopped actor. */
    public TestProbe getDeadLetters() {
        return deadLetters;
    }

    public List<Object> getUnhandledMessages() {
        return List.copyOf(unhandled);
    }

    public boolean isStopped(ActorRef ref) {
        return stopped.contains(ref);
    }

    /** Sends {@code event} to the actor if it has subscribed to the event's type. */
    public void publish(SystemEvent event) {
        if (subscriptions.stream().anyMatch(eventType -> eventType.isInstance(event))) {
            tell(event);
        }
    }

    /** Returns the number of {@link #runBlocking} operations that have not run yet. */
    public int getPendingBlockingCallCount() {
        return blockingCalls.size();
    }

    /** Runs the pending {@link #runBlocking} operations, including any that are submitted meanwhile. */
    public void runPendingBlockingCalls() {
        while (!blockingCalls.isEmpty()) {
            blockingCalls.remove().run();
        }
    }

    @Override
    public ActorRef self() {
        return self;
    }

    @Override
    public ActorRef sender() {
        return sender;
    }

    @Override
    public TestProbe parent() {
        return parent;
    }

    @Override
    public TimerScheduler timers() {
        return timers;
    }

    @Override
    public Clock getClock() {
        return time;
    }

    @Override
    public Trace getTrace() {
        return Trace.OFF;
    }

    @Override
    public void become(Behavior next) {
        behavior = next;
    }

    @Override
    public void unhandled(Object message) {
        unhandled.add(message);
    }

    @Override
    public void watch(ActorRef other) {
        if (isStopped(other)) {
            tell(new Terminated(other));
        } else {
            watched.add(other);
        }
    }

    @Override
    public void unwatch(ActorRef other) {
        watched.remove(other);
        pendingMessages.removeIf(pending -> pending.message().equals(new Terminated(other)));
    }

    @Override
    public void subscribe(Class<? extends SystemEvent> eventType) {
        subscriptions.add(eventType);
    }

    @Override
    public void runBlocking(Callable<?> operation, Function<Throwable, ?> onFailure) {
        blockingCalls.add(() -> tell(BlockingCalls.callForMessage(operation, onFailure)));
    }

    @Override
    public TestProbe actorOf(Props props) {
        return actorOf(props, "$" + children.size());
    }

    @Override
    public TestProbe actorOf(Props props, String name) {
        if (getChildren().contains(children.getOrDefault(name, parent))) {
            throw new IllegalArgumentException("There is already a child named " + name);
        }
        TestProbe child = new TestProbe(self.path().resolve(name));
        children.put(name, child);
        return child;
    }

    /** Returns the same probe for equal paths, so that a test can inspect the messages sent to {@code path}. */
    @Override
    public TestProbe actorSelection(ActorPath path) {
        return selections.computeIfAbsent(path, TestProbe::new);
    }

    @Override
    public TestProbe actorSelection(String path) {
        return selections.computeIfAbsent(self.path().resolve(path), TestProbe::new);
    }

    /** Stops {@code ref}. A test may call this to stop the actor or a probe that it watches. */
    @Override
    public void stop(ActorRef ref) {
        if (stopped.add(ref) && watched.remove(ref)) {
            tell(new Terminated(ref));
        } else {
            runInActor(() -> null);
        }
    }

    @Override
    public CompletableFuture<Object> ask(Recipient target, Object message, Duration timeout) {
        throw new UnsupportedOperationException(
                "TestActorContext does not support ask: call tell(message, self()) and start a timer for the timeout");
    }

    /** Runs {@code code}, then delivers the pending messages. A reentrant call does nothing. */
    private void runInActor(Callable<?> code) {
        if (busy) {
            return;
        }
        busy = true;
        try {
            code.call();
            while (!pendingMessages.isEmpty() && !isStopped(self)) {
                ReceivedMessage next = pendingMessages.remove();
                sender = Objects.requireNonNullElse(next.sender(), deadLetters);
                behavior.receive(next.message());
                sender = deadLetters;
            }
            if (isStopped(self)) {
                finishTermination();
            }
        } catch (RuntimeException unchecked) {
            throw unchecked;
        } catch (Exception checked) {
            throw new AssertionError("The actor threw " + checked, checked);
        } finally {
            sender = deadLetters;
            busy = false;
        }
    }

    private void finishTermination() throws Exception {
        Actor last = actor;
        actor = null;
        stopped.addAll(children.values());
        if (last != null) {
            last.postStop();
        }
        timers.cancelAll();
        pendingMessages.forEach(pending -> deadLetters.tell(pending.message(), pending.sender()));
        pendingMessages.clear();
    }

    private final class SelfRef implements ActorRef {
        @Override
        public ActorPath path() {
            return ActorPath.ofLocal(SYSTEM_NAME, "user", "parent", "actor");
        }

        @Override
        public void tell(Object message, @Nullable ActorRef from) {
            pendingMessages.add(new ReceivedMessage(requireNonNull(message, "message"), from));
            runInActor(() -> null);
        }

        @Override
        public String toString() {
            return "the actor under test";
        }
    }
}
