package workbook.actors.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import workbook.actors.PooledMailbox;
import workbook.actors.internal.wiring.ActorComponentFactory;
import workbook.testkit.Interleavings;

class ActorMessageQueueTest {
    /** Static, because Lincheck treats an object as shared only if it is reachable from a static field. */
    private static volatile Mailbox<MailboxEntry> sharedMailbox;

    private final ActorMessageQueue messageQueue = new ActorMessageQueue();
    private final Envelope message = new Envelope("message", null);
    private final SystemMessage first = () -> {};
    private final SystemMessage second = () -> {};

    @Test
    void dequeuesSystemMessagesFirstAndInOrder() {
        Stream.of(message, first, second).forEach(messageQueue::enqueue);

        assertThat(Stream.generate(messageQueue::poll).limit(4).toList()).containsExactly(first, second, message, null);
    }

    @Test
    void preservesOrderOfMessagesAndTicksAcrossBatches() {
        CancellableMessage tick = Optional::empty;
        Envelope late = new Envelope("late", null);
        Stream.of(message, tick).forEach(messageQueue::enqueue);
        assertThat(messageQueue.poll()).isSameAs(message);
        assertThat(messageQueue.isEmpty()).isFalse();
        Stream.of(late, tick, first).forEach(messageQueue::enqueue);

        assertThat(Stream.generate(messageQueue::poll).limit(5).toList())
                .containsExactly(first, tick, late, tick, null);
        assertThat(messageQueue.isEmpty()).isTrue();
    }

    @Test
    void preservesOrderOfConcurrentSendersWithoutLoss() {
        Interleavings.checkInvariant("A partly consumed batch keeps the queue non-empty.", 100, () -> {
            Queue<Runnable> submittedRuns = new ConcurrentLinkedQueue<>();
            List<Object> handled = new ArrayList<>();
            sharedMailbox = new PooledMailbox<>(
                    new ActorMessageQueue(), entry -> handled.add(((Envelope) entry).message()), submittedRuns::add, 1);
            sharedMailbox.enqueue(new Envelope("a1", null));
            sharedMailbox.enqueue(new Envelope("a2", null));
            Interleavings.runInParallel(
                    submittedRuns.remove()::run,
                    () -> sharedMailbox.enqueue(new Envelope("a3", null)),
                    () -> sharedMailbox.enqueue(new Envelope("b", null)));
            while (!submittedRuns.isEmpty()) {
                submittedRuns.remove().run();
            }
            Interleavings.assertTrue(
                    handled.remove("b") && handled.equals(List.of("a1", "a2", "a3")),
                    "a message was lost or out of order");
        });
    }

    @Test
    void returnsOnlySystemMessagesWhileSuspended() {
        messageQueue.setSuspended(true);
        messageQueue.enqueue(message);
        assertThat(messageQueue.isEmpty()).isTrue();
        assertThat(messageQueue.poll()).isNull();
        messageQueue.enqueue(first);
        assertThat(messageQueue.isEmpty()).isFalse();
        assertThat(messageQueue.poll()).isSameAs(first);

        messageQueue.setSuspended(false);
        assertThat(messageQueue.poll()).isSameAs(message);
    }

    @Test
    void losesNoMessageAcrossSuspendAndResume() {
        Interleavings.checkInvariant("User and system messages both schedule the mailbox.", 60, () -> {
            ActorMessageQueue suspendableQueue = new ActorMessageQueue();
            Queue<Runnable> submittedRuns = new ConcurrentLinkedQueue<>();
            List<MailboxEntry> handled = new ArrayList<>();
            sharedMailbox = new ActorComponentFactory()
                    .createMailbox(
                            suspendableQueue,
                            entry -> {
                                handled.add(entry);
                                if (entry instanceof SystemMessage systemMessage) {
                                    systemMessage.run();
                                }
                            },
                            submittedRuns::add);
            sharedMailbox.enqueue((SystemMessage) () -> suspendableQueue.setSuspended(true));
            Interleavings.runInParallel(submittedRuns.remove()::run, () -> {
                sharedMailbox.enqueue(new Envelope("message", null));
                sharedMailbox.enqueue((SystemMessage) () -> suspendableQueue.setSuspended(false));
            });
            while (!submittedRuns.isEmpty()) {
                submittedRuns.remove().run();
            }
            Interleavings.assertTrue(
                    handled.size() == 3 && handled.get(2) instanceof Envelope, "the message was lost or early");
        });
    }
}
