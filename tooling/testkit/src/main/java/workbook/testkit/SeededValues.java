package workbook.testkit;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Durations and sizes that expose truncation and overflow: boundaries, and random values from {@link Seeds}. */
public final class SeededValues {
    private static final Duration MIN_DURATION = Duration.ofNanos(2);

    /** More milliseconds than an {@code int} holds, and more nanoseconds than a {@code double} represents exactly. */
    private static final Duration MAX_DURATION = Duration.ofDays(400).plusNanos(1);

    private static final List<Long> NANOS_BOUNDARIES =
            List.of(1_000_000L, 1_000_000_000L, 60_000_000_000L, 1L << 31, (1L << 31) * 1_000_000);
    private static final List<Long> SIZE_BOUNDARIES = List.of(2L, 16L, 128L, 1024L, 65_536L);

    private SeededValues() {}

    /** Runs {@code check} with about 25 durations from 2 ns to 400 days. */
    public static void checkDurations(String parameterName, ThrowingConsumer<Duration> check) {
        checkDurations(parameterName, MIN_DURATION, MAX_DURATION, check);
    }

    public static void checkDurations(
            String parameterName, Duration min, Duration max, ThrowingConsumer<Duration> check) {
        for (Duration value : generateDurations(min, max)) {
            runCase(parameterName, formatDuration(value), () -> check.accept(value));
        }
    }

    public static void checkSizes(String parameterName, int min, int max, ThrowingConsumer<Integer> check) {
        for (int value : generateSizes(min, max)) {
            runCase(parameterName, String.valueOf(value), () -> check.accept(value));
        }
    }

    /** Returns ascending durations from {@code min} to {@code max}, both included. */
    public static List<Duration> generateDurations(Duration min, Duration max) {
        return generateValues(min.toNanos(), max.toNanos(), NANOS_BOUNDARIES, 100)
                .mapToObj(Duration::ofNanos)
                .toList();
    }

    /** Returns ascending sizes from {@code min} to {@code max}, both included. */
    public static List<Integer> generateSizes(int min, int max) {
        return generateValues(min, max, SIZE_BOUNDARIES, 4)
                .mapToObj(Math::toIntExact)
                .toList();
    }

    /** Formats {@code duration} in seconds with no rounding, such as "1.000000001 s". */
    public static String formatDuration(Duration duration) {
        return BigDecimal.valueOf(duration.toNanos(), 9).stripTrailingZeros().toPlainString() + " s";
    }

    /** Has one random value in each interval whose upper bound is {@code ratio} times its lower bound. */
    private static LongStream generateValues(long min, long max, List<Long> boundaries, int ratio) {
        if (min < 0 || min > max) {
            throw new IllegalArgumentException("Expected 0 <= min <= max, but min is " + min + " and max is " + max);
        }
        LongStream.Builder values = LongStream.builder().add(min).add(min + 1).add(max);
        boundaries.forEach(boundary -> values.add(boundary - 1).add(boundary).add(boundary + 1));
        SplittableRandom random = new SplittableRandom(Seeds.getFirstSeed());
        long lower = Math.max(1, min);
        while (lower < max) {
            long upper = lower > max / ratio ? max : lower * ratio;
            values.add(random.nextLong(lower, upper) | 1);
            lower = upper;
        }
        return values.build()
                .filter(value -> min <= value && value <= max)
                .distinct()
                .sorted();
    }

    private static void runCase(String parameterName, String value, Executable check) {
        FailureContext.runCase(
                () -> "With " + parameterName + " = " + value + " (seed " + Seeds.getFirstSeed() + "):", check);
    }
}
