package workbook.cluster.detector;

import java.time.Duration;
import workbook.kit.Todo;
import workbook.kit.time.MonotonicTime;

/**
 * Exercise 5.9: a failure detector that estimates the distribution of one peer's heartbeat intervals. Phi is
 * {@code -log10} of the probability that a live peer's heartbeat is at least this late: phi 1 means 0.1, and phi 8
 * means 1e-8. The caller supplies the time. Durations are not rounded to whole milliseconds. Not thread-safe.
 */
public final class PhiAccrualDetector {
    private final PhiSettings settings;

    public PhiAccrualDetector(PhiSettings settings) {
        this.settings = settings;
    }

    /**
     * Returns phi, using Pekko's approximation of the normal distribution. All arguments must have the same unit.
     *
     * <pre>
     * y   = (timeSinceHeartbeat - mean) / deviation
     * phi = log10(1 + exp(y * (1.5976 + 0.070566 * y * y)))
     * </pre>
     *
     * The result is never negative and never NaN. It may be infinite for a large {@code timeSinceHeartbeat}.
     * {@code deviation} may be 0, and {@code y} is then still 0 if {@code timeSinceHeartbeat} equals {@code mean}.
     */
    public static double computePhi(double timeSinceHeartbeat, double mean, double deviation) {
        // TODO 5.9, step 1: Use StrictMath, whose results are identical on every platform. About 2 lines.
        throw new Todo("5.9", "compute phi");
    }

    /**
     * Records a heartbeat at {@code now}, and the interval since the previous one. The first heartbeat adds two
     * estimated intervals instead: 0.75 and 1.25 times {@code settings.expectedInterval()}, in that order. Only the
     * latest {@code settings.maxSampleSize()} intervals are kept.
     */
    public void recordHeartbeat(MonotonicTime now) {
        // TODO 5.9, step 2: Add fields for the intervals and the last heartbeat time. About 12 lines.
        throw new Todo("5.9", "record a heartbeat");
    }

    /**
     * Returns phi for the time from the last heartbeat to {@code now}, or 0 before the first heartbeat. The mean is the
     * mean of the recorded intervals plus {@code settings.acceptablePause()}. The deviation is their population
     * standard deviation (divide by n), and at least {@code settings.minStdDeviation()}.
     */
    public double computePhi(MonotonicTime now) {
        // TODO 5.9, step 2: Compute the mean and the standard deviation, and pass them to the method of step 1.
        // About 8 lines.
        throw new Todo("5.9", "compute phi for the current time");
    }

    /** Returns whether phi at {@code now} is below {@code settings.threshold()}. */
    public boolean isAvailable(MonotonicTime now) {
        // TODO 5.9, step 3: If phi equals the threshold, the peer is unavailable. About 1 line.
        throw new Todo("5.9", "compare phi with the threshold");
    }

    /**
     * Returns whether a heartbeat at {@code now} comes from an unavailable peer. Such an interval is an outlier, and is
     * not recorded.
     */
    private boolean isEndOfOutage(MonotonicTime now) {
        // TODO 5.9, step 3: Implement this, and call it from recordHeartbeat. About 2 lines.
        return false;
    }

    private static double toMillis(Duration duration) {
        return duration.toNanos() / 1e6;
    }
}
