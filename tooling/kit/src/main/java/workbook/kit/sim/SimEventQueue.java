package workbook.kit.sim;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;

/** The simulation's event queue, ordered by due time and then by insertion, and its virtual clock. */
final class SimEventQueue implements Clock {
    /** About 73 years: effectively infinite, but small enough that additions do not overflow. */
    static final long NEVER = Long.MAX_VALUE / 4;

    private static final Comparator<ScheduledEvent> BY_DUE_TIME = (a, b) ->
            a.dueNanos != b.dueNanos ? Long.compare(a.dueNanos, b.dueNanos) : Long.compare(a.sequence, b.sequence);

    private final PriorityQueue<ScheduledEvent> events = new PriorityQueue<>(BY_DUE_TIME);
    private long now;
    private long nextSequence;
    private long firstSequence;

    static long toNanos(Duration duration) {
        return Math.clamp(TimeUnit.NANOSECONDS.convert(duration), 0, NEVER);
    }

    @Override
    public MonotonicTime now() {
        return new MonotonicTime(now);
    }

    long nowNanos() {
        return now;
    }

    ScheduledEvent scheduleAfter(long delay, ScheduledEvent event) {
        event.dueNanos = now + delay;
        event.sequence = nextSequence++;
        events.add(event);
        return event;
    }

    void scheduleAfter(long delay, Runnable action) {
        scheduleAfter(delay, ScheduledEvent.of(action));
    }

    /** Schedules {@code priorityEvents}, in list order, before all other events. */
    void scheduleFirst(List<? extends ScheduledEvent> priorityEvents) {
        firstSequence -= priorityEvents.size();
        long sequence = firstSequence;
        for (ScheduledEvent event : priorityEvents) {
            event.dueNanos = now;
            event.sequence = sequence++;
            events.add(event);
        }
    }

    void moveToFront(ScheduledEvent event) {
        events.remove(event);
        scheduleFirst(List.of(event));
    }

    /** Removes the next event and advances the clock to its due time. Returns null if none is due by the deadline. */
    @Nullable
    ScheduledEvent pollDueEvent(long deadline) {
        for (ScheduledEvent event = events.peek(); event != null && event.dueNanos <= deadline; event = events.peek()) {
            events.remove();
            if (!event.cancelled) {
                now = event.dueNanos;
                return event;
            }
        }
        return null;
    }

    void advanceTo(long time) {
        now = Math.max(now, time);
    }

    Stream<ScheduledEvent> streamPendingEvents() {
        return events.stream().filter(event -> !event.cancelled).sorted(BY_DUE_TIME);
    }
}
