package workbook.kit.net;

import java.time.Duration;

/**
 * Bounds the resources that peers can consume on a node.
 *
 * @param connectTimeout the timeout for connecting and, separately, for the handshake
 * @param lingerTimeout how long a closing connection waits for its peer to read the remaining frames
 * @param maxPendingHandshakes the maximum number of inbound handshakes; another one evicts the oldest
 * @param maxInboundConnections the maximum number of open inbound connections; another one is rejected
 * @param maxQueuedBytes the capacity of each connection's outbound queue
 */
record ConnectionLimits(
        Duration connectTimeout,
        Duration lingerTimeout,
        int maxPendingHandshakes,
        int maxInboundConnections,
        int maxQueuedBytes) {
    static final ConnectionLimits DEFAULT =
            new ConnectionLimits(Duration.ofSeconds(10), Duration.ofSeconds(5), 1024, 8192, 16 << 20);
}
