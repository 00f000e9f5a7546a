package workbook.actors;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorContext;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.Props;
import workbook.testkit.Await;

/** Runs a real actor that records its messages for the test's thread. */
public final class MessageRecorder {
    public record RecordedMessage(Object message, ActorRef sender) {}

    private final Queue<RecordedMessage> receivedMessages = new ConcurrentLinkedQueue<>();
    private final ActorRef ref;

    private MessageRecorder(ActorSystem system, Consumer<ActorContext> onStart) {
        CountDownLatch started = new CountDownLatch(1);
        ref = system.actorOf(Props.of(() -> new Actor() {
            @Override
            public void preStart() {
                onStart.accept(context());
                started.countDown();
            }

            @Override
            public void receive(Object message) {
                receivedMessages.add(new RecordedMessage(message, sender()));
            }
        }));
        Await.waitForLatch(started, "a new actor's preStart runs");
    }

    public static MessageRecorder create(ActorSystem system) {
        return create(system, context -> {});
    }

    /** Creates a recorder that runs {@code onStart} in {@code preStart}, for example to watch another actor. */
    public static MessageRecorder create(ActorSystem system, Consumer<ActorContext> onStart) {
        return new MessageRecorder(system, onStart);
    }

    public ActorRef getRef() {
        return ref;
    }

    /** Waits for the next message. */
    public RecordedMessage takeNext() {
        return takeNext("the recorder receives a message");
    }

    /** Waits for the next message. {@code description} names the expected event in the timeout message. */
    public RecordedMessage takeNext(String description) {
        if (receivedMessages.isEmpty()) {
            Await.waitUntil(description, () -> !receivedMessages.isEmpty());
        }
        return receivedMessages.remove();
    }

    public List<Object> takeNext(int count) {
        return Stream.generate(() -> takeNext().message()).limit(count).toList();
    }

    /** Removes and returns all messages sent before this call. A marker message identifies the end. */
    public List<Object> drainMessages() {
        Object marker = new Object();
        ref.tell(marker);
        return Stream.generate(() -> takeNext().message())
                .takeWhile(message -> !message.equals(marker))
                .toList();
    }
}
