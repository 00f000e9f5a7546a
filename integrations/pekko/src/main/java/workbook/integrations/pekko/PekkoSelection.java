package workbook.integrations.pekko;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSelection;

/** Wraps a Pekko {@code ActorSelection}. Thread-safe. */
record PekkoSelection(ActorPath path, org.apache.pekko.actor.ActorSelection selection, AdapterContext adapterContext)
        implements ActorSelection {
    @Override
    public void tell(Object message, @Nullable ActorRef sender) {
        selection.tell(requireNonNull(message, "message"), PekkoRef.unwrapSender(sender));
        path.address().ifPresent(adapterContext.onSend());
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
