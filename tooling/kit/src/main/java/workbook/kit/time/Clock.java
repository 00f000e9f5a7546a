package workbook.kit.time;

/** A monotonic clock: unlike wall-clock time, it never decreases. Thread-safe. */
@FunctionalInterface
public interface Clock {
    MonotonicTime now();

    /** Returns a clock based on {@link System#nanoTime} that starts at {@link MonotonicTime#START}. */
    static Clock createSystemClock() {
        long origin = System.nanoTime();
        return () -> new MonotonicTime(System.nanoTime() - origin);
    }
}
