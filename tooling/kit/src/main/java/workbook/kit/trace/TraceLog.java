package workbook.kit.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import workbook.kit.time.Clock;

/**
 * Collects the events of several nodes, ordered by one clock. It retains only the latest {@code capacity} events, which
 * bounds its memory use. Thread-safe.
 */
public final class TraceLog {
    public static final int DEFAULT_CAPACITY = 500_000;

    private final Clock clock;
    private final int capacity;
    private final List<TraceEvent> ringBuffer = new ArrayList<>();
    private Consumer<TraceEvent> listeners = event -> {};
    private long eventCount;

    public TraceLog(Clock clock) {
        this(clock, DEFAULT_CAPACITY);
    }

    public TraceLog(Clock clock, int capacity) {
        if (capacity < 1) {
            throw new IllegalArgumentException("capacity must be at least 1, but is " + capacity);
        }
        this.clock = clock;
        this.capacity = capacity;
    }

    /** Returns a trace that records into this log as the node {@code name}. */
    public Trace createTrace(String name) {
        return new Trace() {
            @Override
            public boolean isEnabled() {
                return true;
            }

            @Override
            public void recordEvent(Kind kind, String subject, String text, String... details) {
                addEvent(name, kind, subject, text, details);
            }
        };
    }

    /** Passes each later event to {@code listener}, in order, on the recording thread. The listener must not block. */
    public synchronized void addListener(Consumer<TraceEvent> listener) {
        listeners = listeners.andThen(listener);
    }

    /** Returns the total number of events recorded, including evicted ones. */
    public synchronized long getEventCount() {
        return eventCount;
    }

    /** Returns the retained events, oldest first. */
    public List<TraceEvent> getEvents() {
        return getEventsSince(0);
    }

    /** Returns the retained events recorded after {@link #getEventCount} returned {@code earlierCount}. */
    public synchronized List<TraceEvent> getEventsSince(long earlierCount) {
        List<TraceEvent> events = new ArrayList<>();
        for (long i = Math.max(earlierCount, eventCount - ringBuffer.size()); i < eventCount; i++) {
            events.add(ringBuffer.get((int) (i % capacity)));
        }
        return List.copyOf(events);
    }

    // Reading the clock under the lock keeps the events sorted by time.
    private synchronized void addEvent(String node, Trace.Kind kind, String subject, String text, String[] details) {
        TraceEvent event = TraceEvent.of(clock.now(), node, kind, subject, text, details);
        if (ringBuffer.size() < capacity) {
            ringBuffer.add(event);
        } else {
            ringBuffer.set((int) (eventCount % capacity), event);
        }
        eventCount++;
        listeners.accept(event);
    }
}
