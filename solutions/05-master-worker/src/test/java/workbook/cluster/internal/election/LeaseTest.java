package workbook.cluster.internal.election;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import workbook.kit.time.ManualClock;
import workbook.kit.time.MonotonicTime;

class LeaseTest {
    private final ManualClock clock = new ManualClock();
    private final Lease lease = new Lease(clock, ofSeconds(6), clock.now());

    @Test
    void renewsFromTheRequestTime() {
        clock.advanceBy(ofSeconds(1));
        MonotonicTime requestTime = clock.now();
        clock.advanceBy(ofSeconds(4));
        lease.renew(requestTime);
        lease.renew(MonotonicTime.START);

        clock.advanceBy(ofSeconds(2).minusNanos(1));
        assertThat(lease.isValid()).isTrue();
        clock.advanceBy(ofSeconds(0).plusNanos(1));
        assertThat(lease.isValid()).isFalse();
    }

    @Test
    void doesNotRenewAnExpiredLease() {
        clock.advanceBy(ofSeconds(6));
        lease.renew(clock.now());

        assertThat(lease.isValid()).isFalse();
    }
}
