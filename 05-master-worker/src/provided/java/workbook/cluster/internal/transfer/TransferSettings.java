package workbook.cluster.internal.transfer;

import java.time.Duration;

/**
 * The settings of a block fetch.
 *
 * @param windowSize the maximum number of chunks that are in flight or waiting to be written
 * @param retryInterval the time without a reply after which a request is resent
 * @param maxRetries the maximum number of consecutive retries before the fetch fails
 */
public record TransferSettings(int chunkBytes, int windowSize, Duration retryInterval, int maxRetries) {
    /** Well below the maximum frame size. */
    public static final int MAX_CHUNK_BYTES = 256 << 10;

    public static final TransferSettings DEFAULT = new TransferSettings(MAX_CHUNK_BYTES, 4, Duration.ofSeconds(1), 15);

    /** The limit for all concurrent fetches together. A connection drops frames at twice this value. */
    private static final int MAX_BYTES_IN_FLIGHT = 8 << 20;

    /** Returns settings with which {@code fetchCount} concurrent fetches stay within {@code MAX_BYTES_IN_FLIGHT}. */
    public TransferSettings withConcurrentFetches(int fetchCount) {
        return new TransferSettings(
                Math.min(chunkBytes, MAX_BYTES_IN_FLIGHT / windowSize / fetchCount),
                windowSize,
                retryInterval,
                maxRetries);
    }
}
