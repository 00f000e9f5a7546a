package workbook.actors;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import workbook.actors.spi.Mailbox;
import workbook.actors.spi.MessageQueue;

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
    // @drop flag 1
    private final AtomicBoolean scheduled = new AtomicBoolean();
    // @end

    public PooledMailbox(MessageQueue<T> messageQueue, MessageHandler<T> handler, Executor executor, int throughput) {
        this.messageQueue = messageQueue;
        this.handler = handler;
        this.executor = executor;
        this.throughput = throughput;
    }

    @Override
    public void enqueue(T message) {
        // @todo post 1 enqueue the message and schedule the mailbox
        // @say Enqueue message, then submit this to executor unless it is scheduled.
        messageQueue.enqueue(message);
        registerForExecution();
        // @end
    }

    /** Processes at most {@code throughput} messages, then releases the executor's thread. */
    @Override
    public void run() {
        // @todo run 2 process the queued messages
        // @say Process a batch. If messages remain, another run must follow.
        try {
            // @part batch
            for (int processed = 0; processed < throughput; processed++) {
                T message = messageQueue.poll();
                if (message == null) {
                    break;
                }
                handler.handle(message);
            }
            // @end
        } finally {
            // @part end-of-run
            // Clear scheduled before checking the queue. A concurrent enqueue() then either wins the compareAndSet or
            // is seen by isEmpty(). The opposite order loses a wake-up.
            scheduled.set(false);
            if (!messageQueue.isEmpty()) {
                registerForExecution();
            }
            // @end
        }
        // @end
    }
    // @drop register-for-execution 1

    private void registerForExecution() {
        // @part set-scheduled
        // get() is an optimization: a busy mailbox is already scheduled, and a failing compareAndSet costs more.
        if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
            executor.execute(this);
        }
        // @end
    }
    // @end
}
