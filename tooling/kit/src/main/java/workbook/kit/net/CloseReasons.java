package workbook.kit.net;

import java.util.stream.Stream;

/** Prefixes of the {@code reason} passed to {@link FrameListener#onClosed}. */
public final class CloseReasons {
    /** The two ends have different join tokens, or only one has a token. */
    public static final String WRONG_TOKEN = "wrong token";

    /** The peer does not use the workbook protocol. */
    public static final String NOT_A_NODE = "not a workbook node";

    /** The peer uses another protocol version. */
    public static final String WRONG_VERSION = "wrong protocol version";

    /** The peer appears to use another actor engine. */
    public static final String WRONG_ENGINE = "wrong engine";

    /** The peer rejects this host name, or cannot connect back. Only the Pekko engine reports this. */
    public static final String WRONG_ADDRESS = "wrong address";

    public static final String UNKNOWN_HOST = "unknown host";

    /** The connection was refused, or the host is unreachable. */
    public static final String CANNOT_CONNECT = "cannot connect";

    /** The connection attempt or the handshake timed out. */
    public static final String TIMED_OUT = "no answer";

    public static final String CLOSED_LOCALLY = "closed by this node";
    public static final String CLOSED_BY_PEER = "closed by the peer";

    /** Retryable, because a tunnel whose remote end is not listening yet behaves the same way. */
    public static final String CLOSED_BEFORE_HANDSHAKE =
            CLOSED_BY_PEER + " before the handshake, as a node with --engine pekko does";

    /** A frame exceeded the size limit, or the listener threw an exception for it. */
    public static final String INVALID_FRAME = "bad frame";

    private CloseReasons() {}

    /** Returns whether {@code reason} is a configuration error, which reconnecting cannot resolve. */
    public static boolean isPermanentRejection(String reason) {
        return Stream.of(WRONG_TOKEN, NOT_A_NODE, WRONG_VERSION, WRONG_ENGINE, WRONG_ADDRESS)
                .anyMatch(reason::startsWith);
    }
}
