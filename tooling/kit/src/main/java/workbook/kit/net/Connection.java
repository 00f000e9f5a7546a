package workbook.kit.net;

/** A bidirectional connection between two nodes. Thread-safe and non-blocking. */
public interface Connection {
    int MAX_FRAME_BYTES = 1 << 20;

    /**
     * Queues {@code frame}, even while the connection is being established. Delivery is not guaranteed. The caller must
     * not modify the array afterward.
     *
     * @return false if the frame was dropped because the connection is closed or its outbound queue is full
     * @throws IllegalArgumentException if {@code frame} is larger than {@link #MAX_FRAME_BYTES}
     */
    boolean send(byte[] frame);

    /** Sends the queued frames, then closes the connection. */
    void close();

    /** Throws {@link IllegalArgumentException} if {@code frame} is larger than {@link #MAX_FRAME_BYTES}. */
    static void checkSize(byte[] frame) {
        if (frame.length > MAX_FRAME_BYTES) {
            throw new IllegalArgumentException(
                    "Frame size " + frame.length + " exceeds the maximum of " + MAX_FRAME_BYTES);
        }
    }
}
