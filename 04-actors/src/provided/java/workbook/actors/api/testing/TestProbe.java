package workbook.actors.api.testing;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSelection;

/** A test double for an actor that records the messages it receives. Sending to it is thread-safe. */
public final class TestProbe implements ActorRef, ActorSelection {
    public record ReceivedMessage(Object message, @Nullable ActorRef sender) {}

    private final ActorPath path;
    private final Queue<ReceivedMessage> receivedMessages = new ConcurrentLinkedQueue<>();

    public TestProbe(ActorPath path) {
        this.path = path;
    }

    /** Returns a probe with the path {@code /user/name}. */
    public static TestProbe of(String name) {
        return new TestProbe(ActorPath.ofLocal(TestActorContext.SYSTEM_NAME, "user", name));
    }

    @Override
    public ActorPath path() {
        return path;
    }

    @Override
    public void tell(Object message, @Nullable ActorRef sender) {
        receivedMessages.add(new ReceivedMessage(requireNonNull(message, "message"), sender));
    }

    public boolean hasMessages() {
        return !receivedMessages.isEmpty();
    }

    /** Removes and returns the oldest message with its sender. Fails the test if there is none. */
    public ReceivedMessage takeMessage() {
        ReceivedMessage next = receivedMessages.poll();
        if (next == null) {
            throw new AssertionError(path.name() + " expected a message, but received none");
        }
        return next;
    }

    /** Removes and returns the oldest message. Fails the test unless it is an instance of {@code type}. */
    public <T> T expectMessage(Class<T> type) {
        ReceivedMessage next = receivedMessages.poll();
        if (next == null || !type.isInstance(next.message())) {
            throw new AssertionError("%s expected a message of type %s, but received %s"
                    .formatted(path.name(), type.getSimpleName(), next == null ? "nothing" : next.message()));
        }
        return type.cast(next.message());
    }

    /** Removes and returns all messages, in arrival order. */
    public List<Object> drainMessages() {
        List<Object> messages = new ArrayList<>();
        while (hasMessages()) {
            messages.add(takeMessage().message());
        }
        return messages;
    }

    /** Removes all messages and returns those that are instances of {@code type}. */
    public <T> List<T> drainMessages(Class<T> type) {
        return drainMessages().stream().filter(type::isInstance).map(type::cast).toList();
    }

    @Override
    public String toString() {
        return path.name();
    }
}
