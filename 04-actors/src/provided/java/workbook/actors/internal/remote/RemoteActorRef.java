package workbook.actors.internal.remote;

import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.remote.UniqueAddress;

/** A ref to an actor in another system. Thread-safe. */
final class RemoteActorRef extends InternalActorRef {
    private final Remoting remoting;
    private final ActorPath path;
    private final UniqueAddress uniqueAddress;

    RemoteActorRef(Remoting remoting, ActorPath path, long incarnation, int uid) {
        super(uid);
        this.remoting = remoting;
        this.path = path;
        this.uniqueAddress = new UniqueAddress(
                path.address().orElseThrow(() -> new IllegalArgumentException("remote ref has no address")),
                incarnation);
    }

    UniqueAddress getUniqueAddress() {
        return uniqueAddress;
    }

    @Override
    public long getIncarnation() {
        return uniqueAddress.incarnation();
    }

    @Override
    public ActorPath path() {
        return path;
    }

    @Override
    public void tell(Object message, @Nullable ActorRef sender) {
        remoting.sendMessage(uniqueAddress, this, message, sender);
    }

    @Override
    public void deliverInbound(Object message, @Nullable ActorRef sender) {
        remoting.rejectMisaddressed(message, sender, path);
    }
}
