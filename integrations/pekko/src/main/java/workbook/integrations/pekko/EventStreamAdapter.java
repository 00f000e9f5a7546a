package workbook.integrations.pekko;

import java.util.List;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.DeadLetter;
import org.apache.pekko.actor.Dropped;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UnhandledMessage;
import org.apache.pekko.actor.UntypedAbstractActor;
import org.apache.pekko.actor.WrappedMessage;
import workbook.actors.api.SystemEvent;

/** Converts the events on Pekko's event stream to {@link SystemEvent}s. Confined to the actor. */
final class EventStreamAdapter extends UntypedAbstractActor {
    private final SystemEventListeners listeners;

    private EventStreamAdapter(SystemEventListeners listeners) {
        this.listeners = listeners;
    }

    /** Starts the adapter, and publishes system events on Pekko's event stream, where actors subscribe to them. */
    static void start(ExtendedActorSystem system, SystemEventListeners listeners) {
        ActorRef adapter = system.systemActorOf(
                Props.create(EventStreamAdapter.class, () -> new EventStreamAdapter(listeners)), "system-events");
        for (Class<?> event : List.of(DeadLetter.class, Dropped.class, UnhandledMessage.class)) {
            system.getEventStream().subscribe(adapter, event);
        }
        listeners.addListener(systemEvent -> {
            if (!systemEvent.isAboutSystemEvent()) {
                system.getEventStream().publish(systemEvent);
            }
        });
    }

    @Override
    public void onReceive(Object event) {
        switch (event) {
            case DeadLetter deadLetter ->
                publishDeadLetter(deadLetter.message(), deadLetter.recipient(), "undeliverable on Pekko");
            case Dropped dropped -> publishDeadLetter(dropped.message(), dropped.recipient(), dropped.reason());
            case UnhandledMessage unhandled
            when !isPekkoInternal(unhandled.message()) ->
                listeners.publishEvent(new SystemEvent.UnhandledMessage(
                        unhandled.message(),
                        PekkoPaths.fromPekko(unhandled.recipient().path())));
            default -> {}
        }
    }

    private void publishDeadLetter(Object wrapped, ActorRef recipient, String reason) {
        Object message = WrappedMessage.unwrap(wrapped);
        if (!isPekkoInternal(message)) {
            listeners.publishEvent(new SystemEvent.DeadLetter(message, PekkoPaths.fromPekko(recipient.path()), reason));
        }
    }

    /** Pekko's internal messages become dead letters whenever a stream or connection closes, and are not reported. */
    private static boolean isPekkoInternal(Object message) {
        return message.getClass().getName().startsWith("org.apache.pekko.");
    }
}
