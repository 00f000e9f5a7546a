package workbook.actors;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Terminated;
import workbook.actors.spi.Watchers;

/**
 * Exercise 4.4, step 4. The watchers of one actor. Rule 11: each watcher is notified of the termination once, in
 * registration order. Adding a watcher that is already registered changes nothing, not even that order. After the
 * termination, each {@link #addWatcher} call notifies its watcher immediately, and no watcher is retained. Confined to
 * the actor.
 */
public final class DeathWatch implements Watchers {
    private final Consumer<ActorRef> sendTerminated;
    // @drop watch-state 4
    private final Set<ActorRef> watchers = new LinkedHashSet<>();
    private boolean terminated;
    // @end

    /** {@code sendTerminated} sends {@link Terminated} to the given watcher. It never throws or calls this object. */
    public DeathWatch(Consumer<ActorRef> sendTerminated) {
        this.sendTerminated = sendTerminated;
    }

    @Override
    public void addWatcher(ActorRef watcher) {
        // @todo add-watcher 4 add a watcher
        // @say The request was queued in a mailbox. What may have happened meanwhile?
        if (terminated) {
            sendTerminated.accept(watcher);
        } else {
            watchers.add(watcher);
        }
        // @end
    }

    @Override
    public void removeWatcher(ActorRef watcher) {
        // @todo remove-watcher 4 remove a watcher
        // @say It may never have been added.
        watchers.remove(watcher);
        // @end
    }

    @Override
    public void notifyTerminated() {
        // @todo notify 4 notify the watchers
        // @say Notify each watcher, and record that the actor has terminated.
        terminated = true;
        watchers.forEach(sendTerminated);
        // A ref can outlive its actor, and must not prevent garbage collection of the watchers.
        watchers.clear();
        // @end
    }
}
