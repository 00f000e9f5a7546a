package workbook.actors.api;

import workbook.kit.net.Address;

/** An error event that the system publishes to subscribed actors and to listeners. */
public sealed interface SystemEvent {
    /** A message cannot be delivered. Not published for a message that is lost on the network. */
    record DeadLetter(Object message, ActorPath recipient, String reason) implements SystemEvent {}

    /** An actor called {@code unhandled} for {@code message}. */
    record UnhandledMessage(Object message, ActorPath recipient) implements SystemEvent {}

    /** An actor's constructor, lifecycle callback or handler threw {@code cause}. */
    record ActorFailed(ActorPath actor, Throwable cause) implements SystemEvent {}

    /**
     * The connection to another system closed or could not be opened. The next message to that system reconnects.
     *
     * @param address the address in that system's refs; each alias that was used to connect gets its own event
     * @param reason a human-readable description
     */
    record Disassociated(Address address, String reason) implements SystemEvent {}

    /**
     * Returns whether this event wraps another. Only listeners receive those, since a subscriber could loop forever.
     */
    default boolean isAboutSystemEvent() {
        return switch (this) {
            case DeadLetter deadLetter -> deadLetter.message() instanceof SystemEvent;
            case UnhandledMessage unhandled -> unhandled.message() instanceof SystemEvent;
            case ActorFailed _, Disassociated _ -> false;
        };
    }
}
