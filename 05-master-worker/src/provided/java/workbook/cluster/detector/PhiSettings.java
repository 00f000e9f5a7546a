package workbook.cluster.detector;

import java.time.Duration;

/**
 * The settings of a phi-accrual failure detector.
 *
 * @param threshold the phi at which the peer is considered unavailable
 * @param maxSampleSize the number of recent intervals to keep; at least 2
 * @param expectedInterval the initial estimate of the heartbeat interval
 * @param minStdDeviation a lower bound for the standard deviation, so that a small delay does not make a regular peer
 *     unavailable
 * @param acceptablePause added to the mean interval, to tolerate GC pauses and similar delays
 */
public record PhiSettings(
        double threshold,
        int maxSampleSize,
        Duration expectedInterval,
        Duration minStdDeviation,
        Duration acceptablePause) {
    /** The defaults of Apache Pekko's cluster. */
    public static final PhiSettings PEKKO_CLUSTER =
            new PhiSettings(8, 1000, Duration.ofSeconds(1), Duration.ofMillis(100), Duration.ofSeconds(3));

    public PhiSettings {
        if (!(threshold > 0) || maxSampleSize < 2 || minStdDeviation.toMillis() <= 0) {
            throw new IllegalArgumentException(
                    "threshold must be positive, maxSampleSize at least 2, and minStdDeviation at least 1 ms");
        }
    }
}
