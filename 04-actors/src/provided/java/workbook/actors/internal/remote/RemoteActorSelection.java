package workbook.actors.internal.remote;

import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSelection;
import workbook.actors.spi.remote.UniqueAddress;

/** A path that the remote system resolves for each message. Thread-safe. */
record RemoteActorSelection(Remoting remoting, ActorPath path) implements ActorSelection {
    @Override
    public void tell(Object message, @Nullable ActorRef sender) {
        remoting.sendMessage(UniqueAddress.ofAnyIncarnation(path.address().orElseThrow()), this, message, sender);
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
