package workbook.actors.spi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * An actor's message queue. System messages have priority, and delivery of other messages can be suspended.
 *
 * <p>Senders push onto a lock-free stack. The consumer takes the whole stack and reverses it, so it writes the shared
 * field once per batch. The system message queue is allocated on demand, to keep an idle actor small.
 */
public final class ActorMessageQueue implements MessageQueue<MailboxEntry> {
    private static final AtomicReferenceFieldUpdater<ActorMessageQueue, @Nullable QueueNode> INCOMING =
            AtomicReferenceFieldUpdater.newUpdater(ActorMessageQueue.class, QueueNode.class, "incoming");

    /** The stack that senders push onto, newest first. */
    private volatile @Nullable QueueNode incoming;

    /** The current batch, oldest first. Only a mailbox run writes it, and that run reads it again when it ends. */
    private @Nullable QueueNode outgoing;

    private volatile @Nullable Queue<MailboxEntry> systemMessages;
    private volatile boolean suspended;

    @Override
    public void enqueue(MailboxEntry entry) {
        switch (entry) {
            case Envelope envelope -> pushNode(envelope);
            case SystemMessage _ -> enqueueSystemMessage(entry);
            case CancellableMessage _ -> pushNode(new EntryNode(entry));
        }
    }

    @Override
    public @Nullable MailboxEntry poll() {
        if (systemMessages != null) {
            return dequeueSystemMessage();
        }
        if (suspended) {
            return null;
        }
        QueueNode oldest =
                outgoing == null && incoming != null ? reverseList(INCOMING.getAndSet(this, null)) : outgoing;
        if (oldest == null) {
            return null;
        }
        outgoing = oldest.next;
        return oldest.getEntry();
    }

    @Override
    public boolean isEmpty() {
        return systemMessages == null && (suspended || (incoming == null && outgoing == null));
    }

    /** Confined to the actor: the mailbox run checks the queue again when it ends, so no wake-up is lost. */
    public void setSuspended(boolean suspended) {
        this.suspended = suspended;
    }

    private void pushNode(QueueNode newest) {
        do {
            newest.next = incoming;
        } while (!INCOMING.compareAndSet(this, newest.next, newest));
    }

    private static @Nullable QueueNode reverseList(@Nullable QueueNode head) {
        QueueNode reversed = null;
        while (head != null) {
            QueueNode first = head;
            head = first.next;
            first.next = reversed;
            reversed = first;
        }
        return reversed;
    }

    private synchronized void enqueueSystemMessage(MailboxEntry systemMessage) {
        Queue<MailboxEntry> queue = Objects.requireNonNullElseGet(systemMessages, () -> new ArrayDeque<>(2));
        queue.add(systemMessage);
        systemMessages = queue;
    }

    private synchronized MailboxEntry dequeueSystemMessage() {
        Queue<MailboxEntry> queue = requireNonNull(systemMessages);
        MailboxEntry systemMessage = queue.remove();
        if (queue.isEmpty()) {
            systemMessages = null;
        }
        return systemMessage;
    }

    private static final class EntryNode extends QueueNode {
        private final MailboxEntry entry;

        EntryNode(MailboxEntry entry) {
            this.entry = entry;
        }

        @Override
        MailboxEntry getEntry() {
            return entry;
        }
    }
}
