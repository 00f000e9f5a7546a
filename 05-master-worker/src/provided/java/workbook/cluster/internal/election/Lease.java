package workbook.cluster.internal.election;

import java.time.Duration;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;

/**
 * The interval during which no other leader can be elected. A leader that resumes after a pause detects expiry from its
 * own {@code clock}, before it receives any notification. Thread-safe.
 */
public final class Lease {
    private final Clock clock;
    private final Duration duration;
    private MonotonicTime expiryTime;
    private boolean revoked;

    /** The lease starts at {@code requestTime}, because the reply may have been delayed for any length of time. */
    public Lease(Clock clock, Duration duration, MonotonicTime requestTime) {
        this.clock = clock;
        this.duration = duration;
        this.expiryTime = requestTime.plus(duration);
    }

    /** Returns whether the lease is neither expired nor revoked. An invalid lease never becomes valid again. */
    public boolean isValid() {
        return !getRemainingTime().isZero();
    }

    public synchronized Duration getRemainingTime() {
        Duration remaining = expiryTime.durationSince(clock.now());
        return revoked || remaining.isNegative() ? Duration.ZERO : remaining;
    }

    /** Extends a valid lease to {@code duration} after {@code requestTime}, when the confirmed request was sent. */
    public synchronized void renew(MonotonicTime requestTime) {
        if (isValid() && requestTime.plus(duration).isAfter(expiryTime)) {
            expiryTime = requestTime.plus(duration);
        }
    }

    public synchronized void revoke() {
        revoked = true;
    }
}
