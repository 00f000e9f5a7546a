package workbook.kit.sim;

import java.time.Duration;

/** An inclusive range of durations, in nanoseconds. */
record TimeRange(long min, long max) {
    TimeRange {
        if (min < 0 || max < min) {
            throw new IllegalArgumentException("Invalid time range: " + min + " ns to " + max + " ns");
        }
    }

    static TimeRange of(Duration min, Duration max) {
        return new TimeRange(min.toNanos(), max.toNanos());
    }

    long sampleNanos(SeededRandom random) {
        return random.nextLong(min, max + 1);
    }
}
