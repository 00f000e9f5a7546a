package workbook.actors;

import java.util.function.Consumer;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Terminated;
import workbook.actors.spi.Watchers;
import workbook.kit.Todo;

/**
 * Exercise 4.4, step 4. The watchers of one actor. Rule 11: each watcher is notified of the termination once, in
 * registration order. Adding a watcher that is already registered changes nothing, not even that order. After the
 * termination, each {@link #addWatcher} call notifies its watcher immediately, and no watcher is retained. Confined to
 * the actor.
 */
public final class DeathWatch implements Watchers {
    private final Consumer<ActorRef> sendTerminated;

    /** {@code sendTerminated} sends {@link Terminated} to the given watcher. It never throws or calls this object. */
    public DeathWatch(Consumer<ActorRef> sendTerminated) {
        this.sendTerminated = sendTerminated;
    }

    @Override
    public void addWatcher(ActorRef watcher) {
        // TODO 4.4, step 4: The request was queued in a mailbox. What may have happened meanwhile? About 7 lines.
        throw new Todo("4.4", "add a watcher");
    }

    @Override
    public void removeWatcher(ActorRef watcher) {
        // TODO 4.4, step 4: It may never have been added. About 1 line.
        throw new Todo("4.4", "remove a watcher");
    }

    @Override
    public void notifyTerminated() {
        // TODO 4.4, step 4: Notify each watcher, and record that the actor has terminated. About 3 lines.
        throw new Todo("4.4", "notify the watchers");
    }
}
