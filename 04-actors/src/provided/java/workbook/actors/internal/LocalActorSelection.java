package workbook.actors.internal;

import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSelection;

/** A local path that is resolved for each message. Thread-safe. */
record LocalActorSelection(LocalActorSystem system, ActorPath path) implements ActorSelection {
    @Override
    public void tell(Object message, @Nullable ActorRef sender) {
        system.resolveRecipients(path, message, sender).forEach(actor -> actor.tell(message, sender));
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
