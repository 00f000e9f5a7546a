package workbook.actors.internal;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import workbook.actors.api.ActorRef;
import workbook.actors.api.SystemEvent;

/** Publishes each event to the trace, the listeners and the subscribed actors. Thread-safe. */
public final class EventStream {
    private record Subscription(ActorRef actor, Class<? extends SystemEvent> eventType) {}

    private final ActorTracer tracer;
    private final List<Consumer<SystemEvent>> listeners = new CopyOnWriteArrayList<>();
    private final Set<Subscription> subscriptions = new LinkedHashSet<>();

    EventStream(ActorTracer tracer) {
        this.tracer = tracer;
    }

    public void publish(SystemEvent event) {
        tracer.recordSystemEvent(event);
        listeners.forEach(listener -> listener.accept(event));
        if (!event.isAboutSystemEvent()) {
            findSubscribers(event).forEach(actor -> actor.tell(event));
        }
    }

    void addListener(Consumer<SystemEvent> listener) {
        listeners.add(listener);
    }

    synchronized void subscribe(ActorRef actor, Class<? extends SystemEvent> eventType) {
        subscriptions.add(new Subscription(actor, eventType));
    }

    synchronized void unsubscribe(ActorRef actor, Class<? extends SystemEvent> eventType) {
        subscriptions.remove(new Subscription(actor, eventType));
    }

    private synchronized Set<ActorRef> findSubscribers(SystemEvent event) {
        Set<ActorRef> actors = new LinkedHashSet<>();
        for (Subscription subscription : subscriptions) {
            if (subscription.eventType().isInstance(event)) {
                actors.add(subscription.actor());
            }
        }
        return actors;
    }
}
