package workbook.cluster.detector;

import static java.util.stream.Collectors.averagingDouble;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import workbook.kit.time.MonotonicTime;

/**
 * Exercise 5.9: a failure detector that estimates the distribution of one peer's heartbeat intervals. Phi is
 * {@code -log10} of the probability that a live peer's heartbeat is at least this late: phi 1 means 0.1, and phi 8
 * means 1e-8. The caller supplies the time. Durations are not rounded to whole milliseconds. Not thread-safe.
 */
public final class PhiAccrualDetector {
    private final PhiSettings settings;

    // @drop fields 2
    private final Deque<Double> intervals = new ArrayDeque<>();
    private @Nullable MonotonicTime lastHeartbeatTime;
    // @end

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
        // @todo formula 1 compute phi
        // @say Use StrictMath, whose results are identical on every platform.
        // With a deviation of 0, 0 / 0 would be NaN.
        double y = timeSinceHeartbeat == mean ? 0 : (timeSinceHeartbeat - mean) / deviation;
        return StrictMath.log10(1 + StrictMath.exp(y * (1.5976 + 0.070566 * y * y)));
        // @end
    }

    /**
     * Records a heartbeat at {@code now}, and the interval since the previous one. The first heartbeat adds two
     * estimated intervals instead: 0.75 and 1.25 times {@code settings.expectedInterval()}, in that order. Only the
     * latest {@code settings.maxSampleSize()} intervals are kept.
     */
    public void recordHeartbeat(MonotonicTime now) {
        // @todo heartbeat 2 record a heartbeat
        // @say Add fields for the intervals and the last heartbeat time.
        if (lastHeartbeatTime == null) {
            // @part seed
            intervals.add(0.75 * toMillis(settings.expectedInterval()));
            intervals.add(1.25 * toMillis(settings.expectedInterval()));
            // @end
        } else if (!isEndOfOutage(now)) {
            intervals.add(toMillis(now.durationSince(lastHeartbeatTime)));
        }
        // @part window
        if (intervals.size() > settings.maxSampleSize()) {
            intervals.removeFirst();
        }
        // @end
        lastHeartbeatTime = now;
        // @end
    }

    /**
     * Returns phi for the time from the last heartbeat to {@code now}, or 0 before the first heartbeat. The mean is the
     * mean of the recorded intervals plus {@code settings.acceptablePause()}. The deviation is their population
     * standard deviation (divide by n), and at least {@code settings.minStdDeviation()}.
     */
    public double computePhi(MonotonicTime now) {
        // @todo suspicion 2 compute phi for the current time
        // @say Compute the mean and the standard deviation, and pass them to the method of step 1.
        if (lastHeartbeatTime == null) {
            return 0;
        }
        double mean = intervals.stream().collect(averagingDouble(interval -> interval));
        // @part deviation
        double variance = intervals.stream().collect(averagingDouble(interval -> StrictMath.pow(interval - mean, 2)));
        double deviation = Math.max(StrictMath.sqrt(variance), toMillis(settings.minStdDeviation()));
        // @end
        return computePhi(
                toMillis(now.durationSince(lastHeartbeatTime)), mean + toMillis(settings.acceptablePause()), deviation);
        // @end
    }

    /** Returns whether phi at {@code now} is below {@code settings.threshold()}. */
    public boolean isAvailable(MonotonicTime now) {
        // @todo completion 3 compare phi with the threshold
        // @say If phi equals the threshold, the peer is unavailable.
        return computePhi(now) < settings.threshold();
        // @end
    }

    /**
     * Returns whether a heartbeat at {@code now} comes from an unavailable peer. Such an interval is an outlier, and is
     * not recorded.
     */
    private boolean isEndOfOutage(MonotonicTime now) {
        // @swap outage 3
        // @with // TODO 5.9, step 3: Implement this, and call it from recordHeartbeat. About 2 lines.
        // @with return false;
        return !isAvailable(now);
        // @end
    }

    private static double toMillis(Duration duration) {
        return duration.toNanos() / 1e6;
    }
}
