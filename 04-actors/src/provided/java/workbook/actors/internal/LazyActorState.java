package workbook.actors.internal;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorRef;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.Terminated;
import workbook.actors.api.TimerScheduler;
import workbook.actors.spi.CancellableMessage;
import workbook.actors.spi.Children;
import workbook.actors.spi.Watchers;

/**
 * The optional state of an actor: children, timers, watches, subscriptions and failure handling. It is allocated on
 * first use, to keep an idle actor small. The owner's lock guards the children; the rest is confined to the actor.
 */
final class LazyActorState {
    private final LocalActorRef owner;
    private final LocalActorSystem system;
    private final Children children;
    private final Set<ActorRef> watching = new LinkedHashSet<>();
    private final Set<Class<? extends SystemEvent>> subscriptions = new LinkedHashSet<>();
    private @Nullable TimerScheduler timers;
    private @Nullable Watchers watchers;
    private @Nullable LocalActorLifecycle lifecycle;

    LazyActorState(LocalActorRef owner) {
        this.owner = owner;
        this.system = owner.getSystem();
        this.children = system.getFactory().createChildren();
    }

    Children getChildren() {
        return children;
    }

    TimerScheduler getTimers() {
        if (timers == null) {
            timers = system.getFactory().createTimers(system.getHost().scheduler(), owner::enqueue);
        }
        return timers;
    }

    void cancelTimers() {
        if (timers != null) {
            timers.cancelAll();
        }
    }

    LocalActorLifecycle getLifecycle() {
        if (lifecycle == null) {
            lifecycle = new LocalActorLifecycle(owner);
        }
        return lifecycle;
    }

    void subscribe(Class<? extends SystemEvent> eventType) {
        subscriptions.add(eventType);
        system.getEventStream().subscribe(owner, eventType);
    }

    void watch(ActorRef actor) {
        if (system.isTerminatedRef(actor)) {
            enqueueTerminated(actor);
        } else {
            LocalActorRef other = LocalActorRef.of(actor, system);
            other.sendSystemMessage(() -> other.getLazyState().getWatchers().addWatcher(owner));
        }
        watching.add(actor);
    }

    void unwatch(ActorRef actor) {
        if (watching.remove(actor) && actor instanceof LocalActorRef other) {
            other.sendSystemMessage(() -> other.getLazyState().getWatchers().removeWatcher(owner));
        }
    }

    /** Unwatches the children, so that the next instance receives no {@link Terminated} for them, even if queued. */
    void unwatchChildren() {
        for (ActorRef actor : List.copyOf(watching)) {
            if (actor instanceof LocalActorRef other && other.getParent().equals(owner)) {
                unwatch(other);
            }
        }
    }

    /** Releases timers, subscriptions and watches, and notifies the watchers. Called when the owner has terminated. */
    void release() {
        cancelTimers();
        subscriptions.forEach(eventType -> system.getEventStream().unsubscribe(owner, eventType));
        List.copyOf(watching).forEach(this::unwatch);
        if (watchers != null) {
            watchers.notifyTerminated();
        }
    }

    private Watchers getWatchers() {
        if (watchers == null) {
            watchers = system.getFactory()
                    .createWatchers(watcher ->
                            LocalActorRef.of(watcher, system).getLazyState().enqueueTerminated(owner));
            if (owner.isTerminated()) {
                watchers.notifyTerminated();
            }
        }
        return watchers;
    }

    /**
     * Enqueues a {@link Terminated} behind the last messages from {@code terminated}. It is discarded on delivery if
     * the watch has been cancelled. Thread-safe.
     */
    private void enqueueTerminated(ActorRef terminated) {
        CancellableMessage notification =
                () -> watching.remove(terminated) ? Optional.of(new Terminated(terminated)) : Optional.empty();
        owner.enqueue(notification);
    }
}
