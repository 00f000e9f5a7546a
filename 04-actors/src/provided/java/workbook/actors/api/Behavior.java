package workbook.actors.api;

/** The message handler of an actor. */
@FunctionalInterface
public interface Behavior {
    /** Handles one message. An exception goes to the parent's {@link SupervisorStrategy}, not to the sender. */
    void receive(Object message) throws Exception;
}
