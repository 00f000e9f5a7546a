package workbook.actors;

import java.util.concurrent.Executor;
import workbook.actors.spi.Mailbox;
import workbook.actors.spi.MessageQueue;
import workbook.kit.Todo;

/**
 * Exercise 4.2. A mailbox with no thread of its own: when it has messages, it submits itself to a shared executor. Each
 * resulting call of {@link #run} is a mailbox run.
 *
 * <ul>
 *   <li>Rule 3: at most one run is submitted or executing, so {@code handler} is never called concurrently.
 *   <li>Rule 4: if the queue is not empty, a run is submitted or executing, even after {@code handler} throws. An empty
 *       mailbox submits no run. Only an {@code enqueue} whose message a concurrent run has already taken, or a run
 *       that ends concurrently with another, may submit one that finds the queue empty.
 *   <li>Rule 5: a run ends when the queue is empty or it has processed {@code throughput} messages.
 * </ul>
 *
 * <p>{@link #enqueue} is thread-safe and never waits for {@code handler}, whose exceptions propagate to the executor.
 * Assume that {@code executor.execute} never throws: no mailbox could keep rule 4 if its run were rejected.
 */
public final class PooledMailbox<T> implements Mailbox<T>, Runnable {
    private final MessageQueue<T> messageQueue;
    private final MessageHandler<T> handler;
    private final Executor executor;
    private final int throughput;

    public PooledMailbox(MessageQueue<T> messageQueue, MessageHandler<T> handler, Executor executor, int throughput) {
        this.messageQueue = messageQueue;
        this.handler = handler;
        this.executor = executor;
        this.throughput = throughput;
    }

    @Override
    public void enqueue(T message) {
        // TODO 4.2, step 1: Enqueue message, then submit this to executor unless it is scheduled. About 8 lines.
        throw new Todo("4.2", "enqueue the message and schedule the mailbox");
    }

    /** Processes at most {@code throughput} messages, then releases the executor's thread. */
    @Override
    public void run() {
        // TODO 4.2, step 2: Process a batch. If messages remain, another run must follow. About 14 lines.
        throw new Todo("4.2", "process the queued messages");
    }
}
