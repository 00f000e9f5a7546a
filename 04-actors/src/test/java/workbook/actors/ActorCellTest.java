package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.ExceptionAssertions.assertThrown;
import static workbook.testkit.ExceptionAssertions.assertThrows;
import static workbook.testkit.ExceptionAssertions.captureThrowable;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorContext;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Directive;
import workbook.actors.api.Props;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.Terminated;
import workbook.actors.api.testing.TestProbe;
import workbook.actors.internal.AbstractActorCell;
import workbook.actors.internal.LocalActorRef;
import workbook.actors.internal.RuntimeComponentFactory;
import workbook.actors.internal.wiring.ActorComponentFactory;
import workbook.actors.spi.Children;
import workbook.actors.spi.Envelope;
import workbook.actors.spi.FailureHandler;
import workbook.kit.time.Clock;
import workbook.testkit.Await;
import workbook.testkit.Cycles;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Reachability;
import workbook.testkit.Step;

@Exercise
@Tag("04")
@Tag("4.3")
public class ActorCellTest extends ActorTestBase {
    /** Replaces the components of later exercises with stubs: children are not tracked, and failures are ignored. */
    @Override
    protected RuntimeComponentFactory createComponentFactory() {
        return new ActorComponentFactory() {
            @Override
            public Children createChildren() {
                return new UntrackedChildren();
            }

            @Override
            public FailureHandler createFailureHandler(FailureHandler.ActorLifecycle actor, Clock clock) {
                return new FailureHandler() {
                    @Override
                    public void onFailure(Failure failure) {}

                    @Override
                    public void onDirective(Directive directive, SupervisorStrategy strategy) {}
                };
            }
        };
    }

    @Nested
    @Step(number = 1, title = "Start and deliver")
    class MessageDelivery {
        @Test
        void runsConstructorAndPreStartBeforeTheFirstMessage() {
            ActorRef a = createActor("a");
            a.tell("one");
            a.tell("two");
            awaitIdle(a);

            assertThat(eventLog)
                    .as("Rule 6: constructor, preStart, then the messages in order")
                    .containsExactly("a constructor", "a preStart", "a one", "a two");
        }

        @Test
        void tellDoesNotWaitForTheHandler() {
            ActorRef a = createActor("a");
            CountDownLatch releaseLatch = blockActor(a, context -> {});
            a.tell("later");
            assertThat(eventLog)
                    .as("tell only enqueues the message; the actor is still busy")
                    .doesNotContain("a later");

            releaseLatch.countDown();
            awaitLogEntry("a later");
        }

        @Test
        void tellThrowsForANullMessage() {
            assertThrows(
                    "tell rejects a null message on the sender's thread",
                    NullPointerException.class,
                    () -> createActor("a").tell(null));
        }

        @Test
        void senderReturnsTheSenderOfTheCurrentMessage() {
            MessageRecorder recorder = MessageRecorder.create(system);
            ActorRef alice = createActor("alice");
            ActorRef bob = createActor("bob");
            recorder.getRef().tell("one", alice);
            recorder.getRef().tell("two", bob);

            assertThat(List.of(recorder.takeNext().sender(), recorder.takeNext().sender()))
                    .as("Rule 7: sender() returns the sender of the current message")
                    .containsExactly(alice, bob);
        }

        @Test
        void publishesAReplyToNoSenderAsADeadLetter() {
            MessageRecorder recorder = MessageRecorder.create(system);
            ActorRef alice = createActor("alice");
            recorder.getRef().tell("with sender", alice);
            recorder.getRef().tell("without sender");
            recorder.takeNext();
            ActorRef defaultSender = recorder.takeNext().sender();

            assertThat(defaultSender)
                    .as("Rule 7: with no sender, sender() is getDeadLetters(), not null or the previous sender")
                    .isNotNull()
                    .isNotEqualTo(alice);
            defaultSender.tell("reply");
            awaitDeadLetter("reply");
        }

        @Test
        void propagatesAHandlerExceptionToTheRuntime() {
            ActorRef a = createActor("a");
            IOException thrown = new IOException("disk full");
            sendCommand(a, context -> {
                throw thrown;
            });
            awaitIdle(a);

            assertThat(systemEvents)
                    .as("invoke must propagate the exception, so that the supervisor can handle it")
                    .containsExactly(new SystemEvent.ActorFailed(a.path(), thrown));
        }

        @Test
        @WorkbookEngineOnly
        void getInstanceReturnsTheActor() {
            Optional<Actor> instance =
                    evaluateInActor(createActor("a"), context -> ((AbstractActorCell) context).getInstance());

            assertThat(instance).as("getInstance returns the running instance").containsInstanceOf(ScriptedActor.class);
        }

        @Test
        @WorkbookEngineOnly
        void tellOnlyEnqueuesTheMessage() {
            MessageRecorder owner = MessageRecorder.create(system);
            ActorRef alice = TestProbe.of("alice");
            AbstractActorCell cell = new ActorCell((LocalActorRef) owner.getRef(), Props.of(ScriptedActor::new));
            assertThrows("tell rejects a null message", NullPointerException.class, () -> cell.tell(null, alice));
            cell.tell("early", alice);

            assertThat(owner.drainMessages())
                    .as("tell enqueues every non-null message, even before startInstance: "
                            + "it must not read the cell's fields")
                    .containsExactly("early");
            assertNoSender(cell, "after tell, which must not write the cell's fields");
        }

        @Test
        @WorkbookEngineOnly
        void storesNoInstanceIfTheStartFails() {
            FailureInjector.checkEachCall(injector -> {
                AbstractActorCell cell =
                        createCell((callback, _) -> injector.onCall(callback, getDeclaredTypes(callback)));
                assertThat(cell.getInstance())
                        .as("There is no instance before startInstance")
                        .isEmpty();
                injector.assertPropagates("startInstance propagates the actor's exception", cell::startInstance);

                assertThat(cell.getInstance().isPresent())
                        .as("Rule 6: store the instance, unless its constructor or preStart threw")
                        .isEqualTo(injector.findInjectedFailure().isEmpty());
            });
        }

        @Test
        @WorkbookEngineOnly
        void keepsTheSenderOnlyWhileTheHandlerRuns() {
            FailureInjector.checkEachCall(injector -> {
                ActorRef alice = TestProbe.of("alice");
                AbstractActorCell cell = createCell((callback, context) -> {
                    if (!callback.equals("receive")) {
                        assertNoSender(context, "in " + callback);
                        return;
                    }
                    ((AbstractActorCell) context).tell("other", TestProbe.of("bob"));
                    for (int call = 1; call <= 2; call++) {
                        assertThat(context.sender())
                                .as("Rule 7: neither tell nor an earlier sender() call changes the current sender")
                                .isEqualTo(alice);
                    }
                    injector.onCall(callback, IOException.class);
                });
                cell.startInstance();
                Optional<Actor> instance = cell.getInstance();
                for (String message : List.of("one", "two")) {
                    injector.assertPropagates(
                            "invoke propagates the handler's exception",
                            () -> cell.invoke(new Envelope(message, alice)));
                    assertNoSender(cell, "after the handler has returned or thrown");
                    assertThat(cell.getInstance())
                            .as("invoke keeps the instance, even after a failure: the supervisor may resume it")
                            .isEqualTo(instance);
                }
            });
        }

        @Test
        @WorkbookEngineOnly
        void deliversAnyMessageWithAnySender() throws Exception {
            List<ActorRef> senders = new ArrayList<>();
            AbstractActorCell cell = createCell((callback, context) -> {
                if (callback.equals("receive")) {
                    senders.add(context.sender());
                }
            });
            cell.startInstance();
            for (Object message : createMessages(cell.self())) {
                for (ActorRef sender : List.of(cell.self(), cell.parent(), TestProbe.of("alice"))) {
                    senders.clear();
                    cell.invoke(new Envelope(message, sender));

                    assertThat(senders)
                            .as("Rule 7: %s is delivered once, and sender() returns its sender", message)
                            .containsExactly(sender);
                }
            }
        }
    }

    @Nested
    @Step(number = 2, title = "Become and unhandled")
    class BehaviorChange {
        @Test
        void becomeAppliesFromTheNextMessage() {
            ActorRef a = system.actorOf(
                    Props.of(() -> new ScriptedActor() {
                        @Override
                        public void receive(Object message) {
                            logEvent("initial " + message);
                            context().become(next -> {
                                logEvent("swapped " + next);
                                context().become(this);
                            });
                        }
                    }),
                    "a");
            Stream.of("one", "two", "three").forEach(a::tell);
            Await.waitUntil("three messages are handled", () -> eventLog.size() == 5);

            assertThat(eventLog)
                    .as("become applies from the next message")
                    .endsWith("a initial one", "a swapped two", "a initial three");
        }

        @Test
        void allowsBecomeInPreStart() {
            ActorRef a = system.actorOf(
                    Props.of(() -> new ScriptedActor() {
                        @Override
                        public void preStart() {
                            context().become(message -> logEvent("waiting " + message));
                        }
                    }),
                    "a");
            a.tell("one");
            Await.waitUntil("the message is handled", () -> eventLog.size() == 2);

            assertThat(eventLog)
                    .as("startInstance must not undo a become in preStart")
                    .endsWith("a waiting one");
        }

        @Test
        void publishesAnUnhandledMessageAndContinues() {
            ActorRef a = createActor("a");
            sendCommand(a, context -> context.unhandled("unknown"));
            awaitIdle(a);
            Await.waitUntil("a SystemEvent.UnhandledMessage is published", () -> !systemEvents.isEmpty());

            assertThat(systemEvents)
                    .as("unhandled publishes one UnhandledMessage, and is not a failure")
                    .containsExactly(new SystemEvent.UnhandledMessage("unknown", a.path()));
        }

        @Test
        @WorkbookEngineOnly
        void keepsTheLatestBehaviorFromAnyCallback() throws Exception {
            for (String caller : List.of("constructor", "preStart", "receive")) {
                List<Object> received = new ArrayList<>();
                ActorRef alice = TestProbe.of("alice");
                AbstractActorCell cell = createCell((callback, context) -> {
                    if (callback.equals(caller)) {
                        context.become(message -> received.add("the replaced behavior received " + message));
                        context.become(message -> {
                            received.add(message + " from " + context.sender());
                            throw new IOException("disk full");
                        });
                    }
                });
                cell.startInstance();
                if (caller.equals("receive")) {
                    cell.invoke(new Envelope("become", null));
                }
                for (String message : List.of("one", "two", "three")) {
                    Throwable thrown = captureThrowable(() -> cell.invoke(new Envelope(message, alice)));
                    assertThat(received)
                            .as("The last become in %s applies to all later messages, even after a failure", caller)
                            .endsWith(message + " from alice");
                    assertThrown("invoke propagates the behavior's exception", IOException.class, thrown);
                    assertNoSender(cell, "after a behavior has thrown");
                }

                assertThat(received).as("Each message is delivered once").hasSize(3);
                assertThat(cell.getInstance())
                        .as("become does not replace the instance")
                        .containsInstanceOf(CallbackActor.class);
            }
        }

        @Test
        @WorkbookEngineOnly
        void keepsABehaviorThatWasSetBeforeAnyException() throws Exception {
            AbstractActorCell cell = createCell((_, _) -> {});
            cell.startInstance();
            for (Exception failure : List.of(
                    new IOException(),
                    new InterruptedException(),
                    new CompletionException(new IOException()),
                    new InvocationTargetException(new IOException()))) {
                List<Object> received = new ArrayList<>();
                cell.become(_ -> {
                    cell.become(received::add);
                    throw failure;
                });
                assertRethrows(
                        "invoke propagates the handler's exception unchanged",
                        failure,
                        () -> cell.invoke(new Envelope("one", null)));
                Thread.interrupted(); // The cell may restore the flag after an InterruptedException.
                cell.invoke(new Envelope("two", null));

                assertThat(received)
                        .as("become applies to later messages, even if the handler that called it then threw")
                        .containsExactly("two");
            }
        }

        @Test
        @WorkbookEngineOnly
        void publishesEveryUnhandledMessageAndChangesNothingElse() throws Exception {
            AbstractActorCell cell = createCell((_, _) -> {});
            ActorRef alice = TestProbe.of("alice");
            cell.startInstance();
            cell.become(message -> {
                cell.unhandled(message);
                assertThat(cell.sender())
                        .as("Rule 7: unhandled does not change the current sender")
                        .isEqualTo(alice);
            });
            for (Object message : createMessages(alice)) {
                systemEvents.clear();
                cell.invoke(new Envelope(message, alice));

                assertThat(systemEvents)
                        .as("The behavior passes every message to unhandled, which publishes one event for each")
                        .containsExactly(new SystemEvent.UnhandledMessage(
                                message, cell.self().path()));
            }
        }
    }

    @Nested
    @Step(number = 3, title = "Stop, and dead letters")
    class Stopping {
        @Test
        void stopCompletesOnlyTheCurrentMessage() {
            ActorRef a = createActor("a");
            CountDownLatch releaseLatch = blockActor(a, context -> eventLog.add("a finishes"));
            a.tell("queued");
            system.stop(a);
            releaseLatch.countDown();
            awaitLogEntry("a postStop");
            awaitHandledOrDeadLetter("queued");

            assertThat(eventLog)
                    .as("Rule 8: the instance receives no message after postStop")
                    .containsExactly("a constructor", "a preStart", "a finishes", "a postStop");
            awaitDeadLetter("queued");
        }

        @Test
        void publishesAMessageToAStoppedActorAsADeadLetter() {
            ActorRef a = createActor("a");
            system.stop(a);
            awaitLogEntry("a postStop");
            a.tell("late");
            awaitDeadLetter("late");

            assertThat(systemEvents)
                    .as("Rule 8: publish one DeadLetter, whose recipient is the actor's path")
                    .singleElement()
                    .extracting(systemEvent -> ((SystemEvent.DeadLetter) systemEvent).recipient())
                    .isEqualTo(a.path());
        }

        @Test
        void skipsMessagesAndPostStopIfPreStartFails() {
            ActorRef a = system.actorOf(
                    Props.of(() -> new ScriptedActor() {
                        @Override
                        public void preStart() throws IOException {
                            throw new IOException("no disk");
                        }
                    }),
                    "a");
            a.tell("early");
            awaitHandledOrDeadLetter("early");

            assertThat(eventLog)
                    .as("Rule 6: if preStart threw, the instance receives no message and no postStop")
                    .containsExactly("a constructor");
        }

        @Test
        void clearsTheSenderBeforePostStopEvenAfterAFailure() {
            ActorRef alice = createActor("alice");
            ActorRef a = system.actorOf(
                    Props.of(() -> new ScriptedActor() {
                        @Override
                        public void receive(Object message) throws IOException {
                            context().stop(self());
                            throw new IOException("disk full");
                        }

                        @Override
                        public void postStop() {
                            eventLog.add("last sender " + sender().path().name());
                            logEvent("postStop");
                        }
                    }),
                    "a");
            a.tell("one", alice);
            awaitLogEntry("a postStop");

            assertThat(eventLog)
                    .as("Rule 7: clear the sender when the handler returns or throws")
                    .contains("last sender deadLetters");
        }

        @Test
        @WorkbookEngineOnly
        void stopInstanceDiscardsTheInstanceAndItsBehavior() {
            ActorRef a = system.actorOf(
                    Props.of(() -> new ScriptedActor() {
                        @Override
                        public void postStop() throws IOException {
                            logEvent("postStop");
                            throw new IOException("cannot close");
                        }
                    }),
                    "a");
            sendCommand(a, context -> {
                AbstractActorCell cell = (AbstractActorCell) context;
                cell.become(message -> eventLog.add("a fresh, but in the old behavior"));
                eventLog.add("stopInstance threw " + (captureThrowable(cell::stopInstance) != null));
                eventLog.add("instance left " + cell.getInstance().isPresent());
                eventLog.add("second stopInstance threw " + (captureThrowable(cell::stopInstance) != null));
                cell.startInstance();
            });
            a.tell("fresh");
            Await.waitUntil("the message is handled", () -> eventLog.toString().contains("fresh"));

            assertThat(eventLog.subList(2, eventLog.size()))
                    .as("stopInstance calls postStop once and discards the instance and its behavior, even on failure")
                    .containsExactly(
                            "a postStop",
                            "stopInstance threw true",
                            "instance left false",
                            "second stopInstance threw false",
                            "a constructor",
                            "a preStart",
                            "a fresh");
        }

        @Test
        @WorkbookEngineOnly
        void usesNoLocksAndStartsNoThreads() {
            DesignRules.of(ActorCell.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidLocks()
                    .forbidThreadCreation();
        }

        @Test
        @WorkbookEngineOnly
        void startsEachInstanceWithNoEarlierState() {
            FailureInjector.checkEachCall(injector -> {
                List<String> callbacks = new ArrayList<>();
                AbstractActorCell cell = createCell((callback, context) -> {
                    callbacks.add(callback);
                    if (callback.equals("receive") || callback.equals("postStop")) {
                        context.become(_ -> callbacks.add("the behavior that was set in " + callback));
                    }
                    if (callback.equals("postStop")) {
                        assertNoSender(context, "in postStop");
                        injector.onCall(callback, IOException.class);
                    }
                });
                Cycles.checkCycles("restart", _ -> {
                    callbacks.clear();
                    systemEvents.clear();
                    cell.startInstance();
                    Actor instance = cell.getInstance().orElse(null);
                    cell.invoke(new Envelope("one", TestProbe.of("alice")));
                    injector.assertPropagates("stopInstance propagates the exception of postStop", cell::stopInstance);
                    assertStopped(cell);

                    assertThat(callbacks)
                            .as("Each instance starts with its own receive, and gets one postStop")
                            .containsExactly("constructor", "preStart", "receive", "postStop");
                    Reachability.of(cell, cell.self())
                            .assertNoneMatch(
                                    "stopInstance discards the instance", reachable -> reachable.equals(instance));
                });
            });
        }

        @Test
        @WorkbookEngineOnly
        void publishesDeadLettersAfterAnyFailedStart() {
            FailureInjector.checkEachCall(injector -> {
                List<String> callbacks = new ArrayList<>();
                AbstractActorCell cell = createCell((callback, context) -> {
                    callbacks.add(callback);
                    context.become(_ -> callbacks.add("receive"));
                    injector.onCall(callback, getDeclaredTypes(callback));
                });
                if (captureThrowable(cell::startInstance) != null) {
                    assertStopped(cell);
                    assertThat(callbacks)
                            .as("Rule 6: an instance that failed to start gets no message "
                                    + "and no postStop, even after become")
                            .doesNotContain("receive", "postStop");
                }
            });
        }

        @Test
        @WorkbookEngineOnly
        void sharesNoFieldWithSenders() {
            DataRaces.of(ActorCell.class)
                    .calledByAnyThread("tell")
                    .calledByOneThread("startInstance", "invoke", "become", "sender", "stopInstance")
                    .assertNone("tell runs on the sender's thread, so it must not access the actor's state.");
        }

        @Test
        @WorkbookEngineOnly
        void appliesBecomeToEveryNewInstance() {
            for (String caller : List.of("constructor", "preStart")) {
                List<String> callbacks = new ArrayList<>();
                AbstractActorCell cell = createCell((callback, context) -> {
                    callbacks.add(callback);
                    if (callback.equals(caller)) {
                        context.become(_ -> callbacks.add("behavior"));
                    }
                });
                Cycles.checkCycles("restart", _ -> {
                    callbacks.clear();
                    cell.startInstance();
                    cell.invoke(new Envelope("one", null));
                    cell.stopInstance();
                    assertStopped(cell);

                    assertThat(callbacks)
                            .as("Each instance calls become in its %s, and no dead letter is delivered later", caller)
                            .containsExactly("constructor", "preStart", "behavior", "postStop");
                });
            }
        }

        private void assertStopped(AbstractActorCell cell) throws Exception {
            assertThat(cell.getInstance())
                    .as("The cell must have no instance now")
                    .isEmpty();
            for (Object message : createMessages(cell.self())) {
                systemEvents.clear();
                cell.invoke(new Envelope(message, TestProbe.of("alice")));
                assertThat(systemEvents)
                        .as("Rule 8: with no instance, invoke publishes one DeadLetter "
                                + "with the message and self().path()")
                        .map(event -> event instanceof SystemEvent.DeadLetter deadLetter
                                ? deadLetter.message() + " to " + deadLetter.recipient()
                                : event.toString())
                        .containsExactly(message + " to " + cell.self().path());
                assertNoSender(cell, "after a dead letter");
                assertDoesNotThrow("With no instance, stopInstance does nothing", cell::stopInstance);
            }
        }

        private void awaitHandledOrDeadLetter(String message) {
            Await.waitUntil(
                    "'" + message + "' is published as a dead letter",
                    () -> eventLog.contains("a " + message)
                            || systemEvents.stream().anyMatch(SystemEvent.DeadLetter.class::isInstance));
        }
    }

    /** Creates a cell that only the test calls. Its actor passes the name of each callback to {@code onCallback}. */
    private AbstractActorCell createCell(BiConsumer<String, ActorContext> onCallback) {
        ActorRef owner = system.actorOf(Props.of(() -> new CallbackActor((_, _) -> {})));
        return new ActorCell((LocalActorRef) owner, Props.of(() -> new CallbackActor(onCallback)));
    }

    /** Returns a repeated message, and messages of types that a cell might treat specially. */
    private static List<Object> createMessages(ActorRef ref) {
        return List.of(
                "one",
                "one",
                "",
                Optional.empty(),
                new IOException("a message"),
                new Terminated(ref),
                new SystemEvent.DeadLetter("inner", ref.path(), "test"));
    }

    private static Class<?>[] getDeclaredTypes(String callback) {
        return callback.equals("constructor") ? new Class<?>[0] : new Class<?>[] {IOException.class};
    }

    private static void assertNoSender(ActorContext context, String when) {
        assertThat(context.sender())
                .as("Rule 7: sender() returns getDeadLetters() %s", when)
                .hasToString("workbook://test/deadLetters");
    }

    private static final class CallbackActor extends Actor {
        private final BiConsumer<String, ActorContext> onCallback;

        CallbackActor(BiConsumer<String, ActorContext> onCallback) {
            this.onCallback = onCallback;
            onCallback.accept("constructor", context());
        }

        @Override
        public void preStart() {
            onCallback.accept("preStart", context());
        }

        @Override
        public void receive(Object message) {
            onCallback.accept("receive", context());
        }

        @Override
        public void postStop() {
            onCallback.accept("postStop", context());
        }
    }

    private static final class UntrackedChildren implements Children {
        @Override
        public ActorRef addNamedChild(String name, Function<String, ActorRef> factory) {
            return factory.apply(name);
        }

        @Override
        public ActorRef addAnonymousChild(Function<String, ActorRef> factory) {
            return factory.apply("unnamed");
        }

        @Override
        public Optional<ActorRef> findChild(String name) {
            return Optional.empty();
        }

        @Override
        public List<ActorRef> getChildren() {
            return List.of();
        }

        @Override
        public void removeChild(String name) {}

        @Override
        public void stopChildren(Consumer<ActorRef> stop, Runnable onAllStopped) {
            onAllStopped.run();
        }
    }
}
