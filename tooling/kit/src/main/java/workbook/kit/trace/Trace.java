package workbook.kit.trace;

/** Records the events of one node. Thread-safe. */
public interface Trace {
    /** Records nothing. */
    Trace OFF = new Trace() {
        @Override
        public boolean isEnabled() {
            return false;
        }

        @Override
        public void recordEvent(Kind kind, String subject, String text, String... details) {}
    };

    /** The type of an event. */
    enum Kind {
        /** A message or an event was sent. */
        SEND,
        /** A message or an event was delivered to its handler. */
        DELIVER,
        /** A message or an event was dropped. */
        DROP,
        /** A state machine, an actor or a worker changed state. */
        TRANSITION,
        FAULT,
        /** A span of work or waiting began. */
        BEGIN,
        END,
        /** A metric, such as a queue size, has a new value. */
        GAUGE,
        NOTE
    }

    /** Returns whether events are recorded. Check this on a hot path before building event text. */
    boolean isEnabled();

    /**
     * Records an event at the current time.
     *
     * @param subject the task, state machine, actor or thread that the event concerns
     * @param text a readable description, without file paths or exception messages, which vary between machines
     * @param details alternating keys and values, for the dashboard's views
     */
    void recordEvent(Kind kind, String subject, String text, String... details);
}
