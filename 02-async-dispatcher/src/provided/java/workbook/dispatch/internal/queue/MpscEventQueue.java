package workbook.dispatch.internal.queue;

import static java.util.Objects.requireNonNull;

import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;
import org.jspecify.annotations.Nullable;
import workbook.dispatch.Event;
import workbook.dispatch.EventQueue;

/**
 * A lock-free, multi-producer, single-consumer queue. {@link #add} costs one compare-and-set, plus a wake-up only if
 * the consumer has set {@code consumerWaiting}. It costs neither when the consumer adds to an empty queue, as a handler
 * often does.
 */
public final class MpscEventQueue implements EventQueue {
    private static final int CHUNK_SIZE = 1024;

    /** A wake-up takes microseconds, so the consumer spins for about that long before it parks. */
    private static final int DEFAULT_SPIN_COUNT = Runtime.getRuntime().availableProcessors() > 1 ? 64 : 0;

    private final Queue<Event<?>> events = new MpscUnboundedAtomicArrayQueue<>(CHUNK_SIZE);
    private final AtomicBoolean consumerWaiting = new AtomicBoolean();
    private final WaitStrategy waitStrategy;
    private final int spinCount;

    /** An event that the consumer added while the queue was empty, and that is therefore the head of the queue. */
    private final AtomicReference<@Nullable Event<?>> consumerLocalEvent = new AtomicReference<>();

    /** Read without synchronization: a producer that reads a stale value never reads its own thread. */
    private @Nullable Thread consumer;

    public MpscEventQueue() {
        this.waitStrategy = new ParkingWaitStrategy();
        this.spinCount = DEFAULT_SPIN_COUNT;
    }

    /** Creates a queue that never spins, and blocks with {@code waitStrategy}. */
    public MpscEventQueue(WaitStrategy waitStrategy) {
        this.waitStrategy = waitStrategy;
        this.spinCount = 0;
    }

    @Override
    public void add(Event<?> event) {
        if (Thread.currentThread().equals(consumer) && consumerLocalEvent.getPlain() == null && events.isEmpty()) {
            consumerLocalEvent.setRelease(requireNonNull(event));
            return;
        }
        events.add(event);
        if (consumerWaiting.get() && consumerWaiting.compareAndSet(true, false)) {
            waitStrategy.signal();
        }
    }

    @Override
    public Event<?> take() throws InterruptedException {
        Event<?> event = consumerLocalEvent.getPlain();
        if (event != null) {
            consumerLocalEvent.setRelease(null);
            return event;
        }
        if (!Thread.currentThread().equals(consumer)) {
            consumer = Thread.currentThread();
        }
        event = events.poll();
        while (event == null) {
            awaitEvent();
            event = events.poll();
        }
        return event;
    }

    @Override
    public int size() {
        return events.size() + (consumerLocalEvent.get() == null ? 0 : 1);
    }

    private void awaitEvent() throws InterruptedException {
        for (int spin = 0; spin < spinCount; spin++) {
            Thread.onSpinWait();
            if (!events.isEmpty()) {
                return;
            }
        }
        // The consumer sets the flag and then checks the queue; a producer adds and then checks the flag. So at least
        // one of them sees the other's write, and no wake-up is lost.
        consumerWaiting.set(true);
        try {
            if (events.isEmpty()) {
                waitStrategy.await();
            }
        } finally {
            consumerWaiting.set(false);
        }
    }
}
