package workbook.kit.time;

import java.time.Duration;

/** A timestamp from a {@link Clock}. It is comparable only with timestamps from the same clock. */
public record MonotonicTime(long nanos) implements Comparable<MonotonicTime> {
    public static final MonotonicTime START = new MonotonicTime(0);

    public Duration durationSince(MonotonicTime earlier) {
        return Duration.ofNanos(nanos - earlier.nanos);
    }

    public MonotonicTime plus(Duration duration) {
        return new MonotonicTime(nanos + duration.toNanos());
    }

    public boolean isAfter(MonotonicTime other) {
        return nanos > other.nanos;
    }

    @Override
    public int compareTo(MonotonicTime other) {
        return Long.compare(nanos, other.nanos);
    }
}
