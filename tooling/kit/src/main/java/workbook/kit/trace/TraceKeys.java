package workbook.kit.trace;

/** The detail keys that the dashboard's views interpret. An event may have other keys too. */
public final class TraceKeys {
    /**
     * Correlates a SEND with its DELIVER or DROP, and a BEGIN with its END. Unique within a trace. A DELIVER without it
     * matches the oldest unmatched SEND with the same {@link #FROM}, {@link #TO} and {@link #MESSAGE}.
     */
    public static final String ID = "id";

    /** The sender of a message, or the state that a TRANSITION leaves. */
    public static final String FROM = "from";

    /** The receiver of a message, or the state that a TRANSITION enters. */
    public static final String TO = "to";

    /** The type of the message or event that is sent, is delivered or causes a TRANSITION. */
    public static final String MESSAGE = "message";

    /** The numeric value of a GAUGE. */
    public static final String VALUE = "value";

    /** The frame id, on the events that the simulator records for a frame. */
    public static final String FRAME = "frame";

    /** The fault kind, on the events that start and end a simulated fault. */
    public static final String FAULT = "fault";

    /** The invariant's statement, on the event that reports its violation. */
    public static final String RULE = "rule";

    /** Data for the controls of a live run. Recordings omit it, because it may reveal an exercise's answer. */
    public static final String LIVE = "live";

    private TraceKeys() {}
}
