package workbook.actors.spi;

import workbook.actors.api.ActorRef;

/** The watchers of one actor. Confined to that actor, whose mailbox still runs after it has terminated. */
public interface Watchers {
    void addWatcher(ActorRef watcher);

    void removeWatcher(ActorRef watcher);

    /** Called when the watched actor has terminated. */
    void notifyTerminated();
}
