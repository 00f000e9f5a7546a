package workbook.actors.api.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.actors.api.Actor;
import workbook.actors.api.Props;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.Terminated;
import workbook.kit.net.Address;

class TestActorContextTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final List<Object> receivedMessages = new ArrayList<>();
    private final Props props = Props.of(() -> new Actor() {
        @Override
        public void receive(Object message) {
            if (message instanceof Runnable action) {
                action.run();
            } else {
                receivedMessages.add(message);
            }
        }

        @Override
        public void postStop() {
            receivedMessages.add("postStop");
        }
    });
    private final TestActorContext context = new TestActorContext().start(props);

    @Test
    void defersAMessageToSelfUntilTheHandlerReturns() {
        runInHandler(() -> {
            context.self().tell("second");
            receivedMessages.add("first");
        });

        assertThat(receivedMessages).containsExactly("first", "second");
    }

    @Test
    void propagatesAnActorExceptionAndContinues() {
        assertThatIllegalStateException()
                .isThrownBy(() -> runInHandler(() -> {
                    throw new IllegalStateException();
                }));
        context.tell("next");

        assertThat(receivedMessages).containsExactly("next");
    }

    @Test
    void firesTimersOnTheManualClock() {
        context.timers().startTimerWithFixedDelay("a", "tick", SECOND);
        context.timers().startSingleTimer("b", "replaced", SECOND);
        context.timers().startSingleTimer("b", "once", Duration.ofMillis(1500));
        context.getTime().advanceBy(SECOND.multipliedBy(2));
        context.getTime().simulatePause(SECOND.multipliedBy(10));

        assertThat(receivedMessages).containsExactly("tick", "once", "tick", "tick");
        assertThat(context.timers().isTimerActive("b")).isFalse();
    }

    @Test
    void stopCancelsTimersStopsChildrenAndDeadLettersMessages() {
        context.timers().startTimerWithFixedDelay("a", "tick", SECOND);
        context.actorOf(props, "child");
        runInHandler(() -> {
            context.stop(context.self());
            context.tell("late");
        });

        assertThat(receivedMessages).containsExactly("postStop");
        assertThat(context.getChildren()).isEmpty();
        assertThat(context.getTime().getPendingTaskCount()).isZero();
        assertThat(context.getDeadLetters().drainMessages()).containsExactly("late");
    }

    @Test
    void restartResetsTheBehaviorAndReleasesChildNames() {
        context.become(message -> receivedMessages.add("old behavior"));
        context.watch(context.actorOf(props, "child"));
        assertThatIllegalArgumentException().isThrownBy(() -> context.actorOf(props, "child"));
        context.restart(props);
        context.actorOf(props, "child");
        context.tell("fresh");

        assertThat(receivedMessages).containsExactly("postStop", "fresh");
    }

    @Test
    void deliversTerminatedOnlyForAWatchedProbe() {
        TestProbe watched = context.actorOf(props);
        TestProbe unwatched = context.actorOf(props);
        List.of(watched, unwatched).forEach(context::watch);
        context.unwatch(unwatched);
        List.of(watched, unwatched).forEach(context::stop);

        assertThat(receivedMessages).containsExactly(new Terminated(watched));
    }

    @Test
    void deliversBlockingResultsAndSystemEventsOnDemand() {
        SystemEvent closed = new SystemEvent.Disassociated(new Address("h", 1), "gone");
        context.publish(closed);
        context.runBlocking(() -> "read", failure -> failure);
        assertThat(receivedMessages).isEmpty();
        context.runPendingBlockingCalls();
        context.subscribe(SystemEvent.Disassociated.class);
        context.publish(closed);

        assertThat(receivedMessages).containsExactly("read", closed);
    }

    @Test
    void expectMessageReportsTheActualMessage() {
        context.actorSelection("../b").tell(7);

        assertThatThrownBy(() -> context.actorSelection("/user/parent/b").expectMessage(String.class))
                .hasMessage("b expected a message of type String, but received 7");
    }

    private void runInHandler(Runnable action) {
        context.tell(action);
    }
}
