package workbook.kit.net;

/** Receives connection events. Calls for one connection are sequential and must not block. */
public interface FrameListener {
    /** Handles {@code frame}. If this method throws, only the connection {@code from} is closed. */
    void onFrame(Connection from, byte[] frame);

    /** Wraps the delivery of frames that were read together. {@code frames} calls {@link #onFrame} for each. */
    default void onBatch(Runnable frames) {
        frames.run();
    }

    /** Called once, when either side closes the connection or connecting fails. See {@link CloseReasons}. */
    void onClosed(Connection connection, String reason);
}
