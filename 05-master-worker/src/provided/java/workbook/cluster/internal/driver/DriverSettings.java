package workbook.cluster.internal.driver;

import java.time.Duration;
import java.util.List;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.kit.net.Address;

/**
 * The configuration of a driver.
 *
 * @param masters the address of a single master, or of several masters that elect a leader
 * @param minExecutors the number of executors that must register before the first task starts
 */
public record DriverSettings(List<Address> masters, AppId app, int minExecutors, TransferSettings transferSettings) {
    public static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

    /**
     * An executor is marked as lost after this many consecutive polls without a reply. Counting polls instead of
     * elapsed time means that a driver pause removes no executor. The value is less than
     * {@link TransferSettings#maxRetries}, so a dead executor is removed before a failed fetch can count as a failure
     * of its tasks.
     */
    public static final int MAX_MISSED_POLLS = 10;

    /** An application fails after this many polls in which it has only executors that may not run its code. */
    public static final int MAX_REJECTED_POLLS = 3;

    /** An action fails when a failed fetch has ended this many of its jobs, like Spark's stage attempt limit. */
    public static final int MAX_FAILED_FETCH_PLANS = 4;

    public static final Duration FIRST_REPLY_TIMEOUT = Duration.ofSeconds(10);

    /** Replaces {@link #FIRST_REPLY_TIMEOUT} once a standby replies. A ZooKeeper session can take 40 s to expire. */
    public static final Duration ELECTION_TIMEOUT = Duration.ofMinutes(1);

    /** How long a job without executors waits for an unresponsive master. */
    public static final Duration MASTER_RECONNECT_TIMEOUT = Duration.ofMinutes(2);

    /** Used only for the master's resource accounting, because executors share their worker's heap. */
    public static final int EXECUTOR_MEMORY_MIB = 16;

    /** A reducer's {@code LaunchTask} lists one block per split, and must fit in one frame. */
    public static final int MAX_SPLITS = 10_000;
}
