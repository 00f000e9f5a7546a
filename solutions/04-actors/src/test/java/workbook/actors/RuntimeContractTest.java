package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Directive;
import workbook.actors.api.Props;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.testing.TestProbe;
import workbook.kit.InvalidInputException;
import workbook.testkit.Await;
import workbook.testkit.Interleavings;

/** Tests the API guarantees that span several exercises, on the provided runtime with the reference components. */
public class RuntimeContractTest extends ActorTestBase {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    @Test
    void rejectsDirectInstantiation() {
        assertThatIllegalStateException().isThrownBy(ScriptedActor::new).withMessageContaining("actorOf");
    }

    @Test
    void preservesPerSenderOrderWithoutConcurrentHandling() throws InterruptedException {
        int senders = 4;
        int messagesPerSender = 5_000;
        int[] next = new int[senders];
        ActorRef actor = createActor("a");
        Interleavings.runInParallel(IntStream.range(0, senders)
                .<Executable>mapToObj(sender -> () -> IntStream.range(0, messagesPerSender)
                        .forEach(i -> sendCommand(actor, context -> next[sender] += next[sender] == i ? 1 : 0)))
                .toArray(Executable[]::new));

        awaitIdle(actor);
        assertThat(next).containsOnly(messagesPerSender);
    }

    @Test
    void askReturnsTheFirstReplyAndDeadLettersTheSecond() throws Exception {
        ActorCommand replyTwice = context -> Stream.of("first", "second").forEach(context.sender()::tell);

        assertThat(system.ask(createActor("a"), replyTwice, TIMEOUT).get()).isEqualTo("first");
        awaitDeadLetter("second");
    }

    @Test
    void askTimesOutEvenIfTheHandlerThrew() {
        ActorCommand fail = context -> {
            throw new IOException();
        };

        assertThatThrownBy(system.ask(createActor("a"), fail, Duration.ofMillis(20))::get)
                .hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void repeatsAPeriodicTimer() {
        MessageRecorder actor = MessageRecorder.create(
                system, context -> context.timers().startTimerWithFixedDelay("k", "tick", Duration.ofMillis(1)));

        assertThat(actor.takeNext(3)).containsOnly("tick");
    }

    @Test
    void discardsADueTimerThatWasCancelledOrReplaced() {
        ActorRef a = createActor("a");
        sendCommand(a, context -> {
            context.timers().startSingleTimer("cancelled", "cancelled", Duration.ZERO);
            context.timers().startSingleTimer("replaced", "old", Duration.ZERO);
            MessageRecorder.create(system, later -> later.timers().startSingleTimer("k", "due", Duration.ofMillis(1)))
                    .takeNext();
            context.timers().cancel("cancelled");
            context.timers().startSingleTimer("replaced", "new", Duration.ZERO);
        });
        awaitLogEntry("a new");

        assertThat(eventLog).containsExactly("a constructor", "a preStart", "a new");
    }

    @Test
    void publishesAReplyAfterTheTimeoutAsADeadLetter() {
        MessageRecorder slow = MessageRecorder.create(system);
        assertThatThrownBy(system.ask(slow.getRef(), "question", Duration.ofMillis(1))::get)
                .hasCauseInstanceOf(TimeoutException.class);

        slow.takeNext().sender().tell("late");

        awaitDeadLetter("late");
    }

    @Test
    void deliversAWildcardSelectionToEveryChildAtItsLevel() {
        ActorRef team = createActor("team");
        List<ActorRef> members = List.of(createChild(team, "ann"), createChild(team, "bob"));
        ActorRef deeper = createChild(members.get(0), "cy");

        system.actorSelection("workbook://test/user/team/*").tell("all");

        Stream.concat(members.stream(), Stream.of(team, deeper)).forEach(ActorTestBase::awaitIdle);
        assertThat(eventLog)
                .filteredOn(entry -> entry.endsWith(" all"))
                .containsExactlyInAnyOrder("ann all", "bob all");
    }

    @Test
    void rejectsAMalformedPath() {
        for (String path : List.of("workbook://", "workbook://test@there/user", "akka://test/user", "../../a")) {
            assertThatIllegalArgumentException().as(path).isThrownBy(() -> system.actorSelection(path));
        }
    }

    @Test
    void allowsResumeButNoRestartWithALimitOfZero() {
        SupervisorStrategy strategy = SupervisorStrategy.ofDecider(
                        cause -> cause instanceof IOException ? Directive.RESUME : Directive.RESTART)
                .withLimit(0, TIMEOUT);
        ActorRef child = createChild(createParent(strategy), "child");

        failActor(child, new IOException());
        child.tell("resumed");
        failActor(child, new IllegalStateException());
        child.tell("never");

        awaitDeadLetter("never");
        assertThat(eventLog).containsOnlyOnce("child constructor", "child resumed");
    }

    @Test
    void runBlockingDeliversItsResultAsAMessage() {
        CompletableFuture<String> disk = new CompletableFuture<>();
        MessageRecorder actor =
                MessageRecorder.create(system, context -> context.runBlocking(disk::get, failure -> "failed"));
        assertThat(actor.drainMessages()).isEmpty();
        disk.complete("read");

        assertThat(actor.takeNext().message()).isEqualTo("read");
    }

    @Test
    void runBlockingReportsAnExceptionOrNullAsAFailure() {
        MessageRecorder actor = MessageRecorder.create(system, context -> {
            context.runBlocking(() -> null, Object::getClass);
            context.runBlocking(
                    () -> {
                        throw new OutOfMemoryError();
                    },
                    Object::getClass);
        });

        assertThat(actor.takeNext(2)).containsExactlyInAnyOrder(NullPointerException.class, OutOfMemoryError.class);
    }

    @Test
    void pipeToSelfUnwrapsAFailure() {
        MessageRecorder actor = MessageRecorder.create(
                system,
                context -> context.pipeToSelf(
                        CompletableFuture.failedFuture(new IOException()).thenApply(String::valueOf),
                        Object::getClass));

        assertThat(actor.takeNext().message()).isEqualTo(IOException.class);
    }

    @Test
    void doesNotRepublishAnUnhandledSystemEvent() {
        ActorRef subscriber = system.actorOf(Props.of(() -> new ScriptedActor() {
            @Override
            public void receive(Object message) throws Exception {
                if (message instanceof ActorCommand) {
                    super.receive(message);
                } else {
                    unhandled(message);
                }
            }
        }));
        sendCommand(subscriber, context -> context.subscribe(SystemEvent.class));
        sendCommand(subscriber, context -> context.subscribe(SystemEvent.UnhandledMessage.class));
        subscriber.tell("what?");
        Await.waitUntil("the subscriber's UnhandledMessage is published", () -> systemEvents.size() >= 2);
        IntStream.range(0, 3).forEach(round -> awaitIdle(subscriber));

        assertThat(systemEvents).hasSize(2);
    }

    @Test
    void unsubscribesAStoppedActor() {
        ActorRef a = createActor("a");
        sendCommand(a, context -> context.subscribe(SystemEvent.DeadLetter.class));
        awaitIdle(a);
        MessageRecorder watcher = MessageRecorder.create(system, context -> context.watch(a));
        system.stop(a);
        watcher.takeNext();
        a.tell("one");
        awaitDeadLetter("one");
        a.tell("two");
        awaitDeadLetter("two");

        assertThat(systemEvents).hasSize(2);
    }

    @Test
    void stopsTheChildWhenTheDeciderThrows() {
        ActorRef parent = createParent(SupervisorStrategy.ofDecider(cause -> {
            throw new IllegalStateException("cannot decide");
        }));
        failActor(createChild(parent, "child"), new IOException());

        awaitLogEntry("child postStop");
        assertThat(systemEvents)
                .last()
                .extracting(systemEvent -> ((SystemEvent.ActorFailed) systemEvent).actor())
                .isEqualTo(parent.path());
    }

    @Test
    void stopOverridesAPendingRestart() {
        ActorRef a = createActor("a");
        ActorRef child = createChild(a, "child");
        CountDownLatch slowToStop = blockActor(child, context -> {});
        failActor(a, new IOException());
        Await.waitUntil("the failure is published", () -> !systemEvents.isEmpty());
        system.stop(a);
        a.tell("never");
        slowToStop.countDown();
        awaitDeadLetter("never");

        assertThat(eventLog).endsWith("child postStop", "a postStop").containsOnlyOnce("a constructor");
    }

    @Test
    void rejectsWatchAndStopOfAForeignRef() {
        TestProbe foreignRef = TestProbe.of("foreign");

        assertThatIllegalArgumentException().isThrownBy(() -> system.stop(foreignRef));
        Throwable rejection =
                evaluateInActor(createActor("a"), context -> catchThrowable(() -> context.watch(foreignRef)));
        assertThat(rejection).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void actorOfThrowsAfterTermination() {
        system.terminate().join();

        assertThatIllegalStateException().isThrownBy(() -> createActor("late"));
    }

    @Test
    void listsKnownEnginesForAnUnknownName() {
        assertThatThrownBy(() -> ActorEngine.forName("akka"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("akka", ActorEngine.WORKBOOK);
    }

    private ActorRef createParent(SupervisorStrategy strategy) {
        return system.actorOf(Props.of(() -> new ScriptedActor() {
            @Override
            public SupervisorStrategy supervisorStrategy() {
                return strategy;
            }
        }));
    }

    private static void failActor(ActorRef target, Exception cause) {
        sendCommand(target, context -> {
            throw cause;
        });
    }
}
