package workbook.actors;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorContext;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.Props;
import workbook.actors.api.SystemEvent;
import workbook.actors.internal.LocalActorSystem;
import workbook.actors.internal.RemoteTransport;
import workbook.actors.internal.RuntimeComponentFactory;
import workbook.actors.internal.wiring.ActorComponentFactory;
import workbook.kit.host.Host;
import workbook.kit.host.RealHost;
import workbook.testkit.Await;

/**
 * Base class for tests that run actors on real threads through the public API. To run them on another engine, override
 * {@link #createSystem} and exclude the tests marked {@link WorkbookEngineOnly}.
 */
public abstract class ActorTestBase {
    /** A message that a {@link ScriptedActor} executes in its handler. */
    @FunctionalInterface
    protected interface ActorCommand {
        void execute(ActorContext context) throws Exception;
    }

    /** The events of all {@link ScriptedActor}s, in order. */
    protected final List<String> eventLog = new CopyOnWriteArrayList<>();

    protected final List<SystemEvent> systemEvents = new CopyOnWriteArrayList<>();
    protected ActorSystem system;
    private RealHost host;

    /** Starts a system named {@code test}. */
    protected ActorSystem createSystem(Host systemHost) {
        return LocalActorSystem.start("test", systemHost, createComponentFactory(), local -> RemoteTransport.NONE);
    }

    protected RuntimeComponentFactory createComponentFactory() {
        return new ActorComponentFactory();
    }

    @BeforeEach
    final void startSystem() {
        host = RealHost.builder("test").threadCount(3).start();
        system = createSystem(host);
        system.addEventListener(systemEvents::add);
    }

    @AfterEach
    final void closeHost() {
        host.close();
    }

    /** Executes each {@link ActorCommand}, and logs its lifecycle callbacks and other messages to {@code eventLog}. */
    protected class ScriptedActor extends Actor {
        private final String name = self().path().name();

        public ScriptedActor() {
            logEvent("constructor");
        }

        @Override
        public void preStart() throws Exception {
            logEvent("preStart");
        }

        @Override
        public void receive(Object message) throws Exception {
            if (message instanceof ActorCommand command) {
                command.execute(context());
            } else {
                logEvent(message);
            }
        }

        @Override
        public void postStop() throws Exception {
            logEvent("postStop");
        }

        protected final void logEvent(Object event) {
            eventLog.add(name + " " + event);
        }
    }

    protected final ActorRef createActor(String name) {
        return system.actorOf(Props.of(ScriptedActor::new), name);
    }

    protected final ActorRef createChild(ActorRef parent, String name) {
        return evaluateInActor(parent, context -> context.actorOf(Props.of(ScriptedActor::new), name));
    }

    protected static void sendCommand(ActorRef actor, ActorCommand command) {
        actor.tell(command);
    }

    /** Evaluates {@code query} in the handler of {@code actor}, and waits for the result. */
    protected static <T> T evaluateInActor(ActorRef actor, Function<ActorContext, T> query) {
        CompletableFuture<T> result = new CompletableFuture<>();
        sendCommand(actor, context -> {
            try {
                result.complete(query.apply(context));
            } catch (RuntimeException failure) {
                result.completeExceptionally(failure);
            }
        });
        Await.waitUntil(actor.path().name() + " handles the next message in its mailbox", result::isDone);
        return result.join();
    }

    /** Waits until {@code actor} has handled all messages sent to it so far. */
    protected static void awaitIdle(ActorRef actor) {
        evaluateInActor(actor, ActorContext::self);
    }

    /** Blocks {@code actor} in a handler until the returned latch is released, then executes {@code nextCommand}. */
    protected static CountDownLatch blockActor(ActorRef actor, ActorCommand nextCommand) {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        sendCommand(actor, context -> {
            entered.countDown();
            try {
                release.await();
            } catch (InterruptedException interrupted) {
                return;
            }
            nextCommand.execute(context);
        });
        Await.waitForLatch(entered, actor.path().name() + " begins to handle a message");
        return release;
    }

    protected final void awaitLogEntry(String entry) {
        Await.waitUntil("the event log contains '" + entry + "'", () -> eventLog.contains(entry));
    }

    protected final void awaitDeadLetter(Object message) {
        Await.waitUntil(
                "'" + message + "' is published as a dead letter",
                () -> systemEvents.stream()
                        .anyMatch(systemEvent -> systemEvent instanceof SystemEvent.DeadLetter deadLetter
                                && deadLetter.message().equals(message)));
    }
}
