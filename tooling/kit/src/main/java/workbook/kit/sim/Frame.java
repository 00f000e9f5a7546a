package workbook.kit.sim;

import workbook.kit.time.MonotonicTime;

/** A frame in flight between two simulated nodes. */
public final class Frame {
    /** A stage in the lifecycle of a frame. */
    public enum Stage {
        SENT,
        /** The frame was dropped. */
        LOST,
        /** The frame has reached the receiver. A paused node has not read it yet. */
        ARRIVED,
        /** The frame is being passed to the receiver's listener. */
        READ
    }

    /** Observes each stage of each frame. It must not affect the behavior of the nodes. */
    @FunctionalInterface
    public interface Listener {
        void onStage(Stage stage, Frame frame);
    }

    private final long id;
    private final String from;
    private final String to;
    private final MonotonicTime sentAt;
    private final byte[] bytes;
    private final String label;

    Frame(long id, String from, String to, MonotonicTime sentAt, byte[] bytes, String label) {
        this.id = id;
        this.from = from;
        this.to = to;
        this.sentAt = sentAt;
        this.bytes = bytes;
        this.label = label;
    }

    /** Returns an id that is equal in every run of the same seed. */
    public long getId() {
        return id;
    }

    public String getSender() {
        return from;
    }

    public String getReceiver() {
        return to;
    }

    public MonotonicTime getSendTime() {
        return sentAt;
    }

    /** Returns the backing array, which the caller must not modify. */
    public byte[] getBytes() {
        return bytes;
    }

    /** Returns the message name for display. It is set only in traced runs, so invariants must not depend on it. */
    public String getLabel() {
        return label;
    }
}
