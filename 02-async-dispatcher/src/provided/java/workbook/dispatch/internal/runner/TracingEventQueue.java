package workbook.dispatch.internal.runner;

import java.util.concurrent.atomic.AtomicLong;
import workbook.dispatch.Event;
import workbook.dispatch.EventQueue;
import workbook.dispatch.internal.queue.MpscEventQueue;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/** Traces each enqueue and dequeue, and the queue size. Supports a single consumer. */
final class TracingEventQueue implements EventQueue {
    private static final String CONSUMER = "dispatcher";

    /** Static, because ids in a trace must be unique across queues. */
    private static final AtomicLong EVENT_IDS = new AtomicLong();

    private record TracedEvent(long id, String producerThread, Event<?> event) implements Event<Trace.Kind> {
        @Override
        public Trace.Kind type() {
            return Trace.Kind.SEND;
        }
    }

    private final EventQueue delegate = new MpscEventQueue();
    private final Trace trace;

    private TracingEventQueue(Trace trace) {
        this.trace = trace;
    }

    /** Returns an unwrapped queue if {@code trace} is disabled, so that tracing then has no overhead. */
    static EventQueue createQueue(Trace trace) {
        return trace.isEnabled() ? new TracingEventQueue(trace) : new MpscEventQueue();
    }

    @Override
    public void add(Event<?> event) {
        TracedEvent traced = new TracedEvent(
                EVENT_IDS.incrementAndGet(), Thread.currentThread().getName(), event);
        recordEvent(Trace.Kind.SEND, traced.producerThread(), "posts", traced);
        delegate.add(traced);
        recordDepth();
    }

    @Override
    public Event<?> take() throws InterruptedException {
        TracedEvent traced = (TracedEvent) delegate.take();
        recordEvent(Trace.Kind.DELIVER, CONSUMER, "handles", traced);
        recordDepth();
        return traced.event();
    }

    @Override
    public int size() {
        return delegate.size();
    }

    private void recordEvent(Trace.Kind kind, String subject, String verb, TracedEvent traced) {
        String type = traced.event().type().name();
        String[] details = {
            TraceKeys.ID,
            "event-" + traced.id(),
            TraceKeys.FROM,
            traced.producerThread(),
            TraceKeys.TO,
            CONSUMER,
            TraceKeys.MESSAGE,
            type
        };
        trace.recordEvent(kind, subject, verb + " " + type, details);
    }

    // Synchronized, so that the last size in the trace is the last size that was read.
    private synchronized void recordDepth() {
        String depth = String.valueOf(delegate.size());
        trace.recordEvent(Trace.Kind.GAUGE, "queue", "holds " + depth, TraceKeys.VALUE, depth);
    }
}
